"""States, tables and observed values in our notation, a statement to a line.

Grade in {A, B, C}                    a node that does not say has the states true and false
p(Rain) = 0.2, 0.8                    a number for each state; the last may be left out
p(Wet | Rain=true) = 0.9, 0.1         one row, which holds whatever any other parent is
p(Wet | Hose, Rain) = .99 | .9 | .8 | 0      every row, the last parent changing fastest
p(Grade=A | Hard=true) = 1/20         one number
p(Wet | Rain, ¬Hose) = 0.8            in a text with ¬, a parent without a state is true
given Wet=true, Rain                  observed, at a known value or at any

`gaussians.py` and `q_factors.py` read the other two kinds of statement. With plates, a statement
about o_n is about every copy, and what the copies share is written so.
"""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, product
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import quote as percent_encoded
from urllib.parse import unquote

from graphs import tables
from graphs.compact import CompactTable, TableBlock, Tables
from graphs.document import Document, Table
from graphs.formats import gaussians, q_factors
from graphs.gaussians import is_real
from graphs.plates import Diagram, RolledFamily
from graphs.question import ask, known, name_meant
from graphs.support.errors import GraphError, at_line, quote
from graphs.support.limits import check_tables, check_tokens
from graphs.support.names import BARE_NAME, BRACED_INDEX, as_typed, by_name, unquoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MOST_ROWS_APART = 8  # a longer table is written on one line

_QUOTED = r'"(?:[^"\\\n]|\\.){0,400}+"'
_SKIPPED = r'"(?:[^"\\\n]|\\.)*+"?'  # also if it is never closed, so that it is scanned once
_NAME = rf'(?:{_QUOTED}|(?:{BRACED_INDEX}|[^\s"{{}}()=,;|#>∈]){{1,400}}+)'
_INSIDE = rf'(?:{_QUOTED}|{BRACED_INDEX}|[^"(){{}}\n;]){{1,9999}}+'
_STATES = rf"(?P<node>{_NAME})(?: ++in| *+∈) *+\{{(?P<states>{_INSIDE})\}}"
_TABLE = rf"[pP]r? *+\((?P<head>{_INSIDE})\) *+= *+(?P<rows>[-−\d.?](?:[^\n;#/]|/(?!/))*+)"
_NODE = rf"(?:{_QUOTED}|\\?{BARE_NAME})"
_GIVEN = (
    rf"given ++(?P<values>(?:{_NODE} *+, *+|(?!).)*+"
    rf'(?:{_NAME} *+=(?!=*>)(?:{_QUOTED}|[^"\n;#])*+|{_NODE} *+(?=[\n;#]|//|\Z)))'
)
_SIGN_OF_ANY = re.compile(r"\) *+= *+[-−\d.?]|(?: in|∈) *+\{|given |[~∼]|\\sim|N\}? *+\(|q[_φϕ (]")
_GAUSSIAN_AHEAD = r"[^\n;(]{1,99}?(?:[~∼]|\\sim)| *+[pP]\([^\n;()]{1,99}\) *+= *+[N𝒩\\]"
_STATEMENT = re.compile(
    rf"(?:(?<![^\n;])|(?<=\),)(?={_GAUSSIAN_AHEAD}))[ \t]*+"
    rf"(?P<statement>{_STATES}|{_TABLE}|{_GIVEN}|{gaussians.PATTERN}|{q_factors.PATTERN})"
    rf"|{_SKIPPED}|(?:#|//)[^\n]*+"
)
_NOT = re.compile(r"(?:[¬~!]|\\(?:neg|lnot)\b|not ) *+")
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])0,\d++(?![.,/])")


class Statement(NamedTuple):
    parts: re.Match[str]
    line: int | None


def split(text: str, with_q: bool = True) -> tuple[str, list[Statement]]:
    """The text without its statements about numbers, on the same lines, and those statements."""
    if not _SIGN_OF_ANY.search(text):
        return text, []
    rest, statements, end, line = [], [], 0, 1
    for match in _STATEMENT.finditer(text):
        if match["statement"] and (with_q or not match["q"]):
            rest.append(text[end : match.start()])
            end, line = match.end(), line + rest[-1].count("\n")
            statements.append(Statement(match, line))
            check_tokens(5 * len(statements), line)
    return "".join(rest) + text[end:], statements


def read(document: Document, statements: Sequence[Statement]) -> Document:
    """The document with these numbers. The order of the statements does not matter."""
    if not statements:
        return document
    document = gaussians.read(document, [each for each in statements if each.parts["normal"]])
    document = q_factors.read(document, [each for each in statements if each.parts["q"]])
    statements = [each for each in statements if not (each.parts["normal"] or each.parts["q"])]
    heads = (each.parts["head"] or "" for each in statements)
    if any(_NOT.match(event) for head in heads for event in _pieces(head, "|∣,")):
        statements = list(map(_without_negation, statements))
    if diagram := document.diagram:
        dormant = {s: s.parts["statement"].strip() for s in statements if _is_dormant(diagram, s)}
        document = replace(document, dormant=(*document.dormant, *dormant.values()))
        statements = list(_for_each_copy(diagram, (s for s in statements if s not in dormant)))
    states = dict(document.states)
    for parts, line in statements:
        if parts["states"]:
            with at_line(line):
                node = _node_with_states(document, parts["node"])
                listed = tuple(map(_state, _pieces(parts["states"], ",")))
                tables.check_states(node, listed)
                if states.setdefault(node, listed) != listed:
                    raise GraphError(f"The states of {quote(node)} are listed twice.")
    document = replace(document, states=states)
    values: dict[str, str] = {}
    asked, count = document.question, 0
    given = set(asked.given)
    for parts, line in statements:
        if parts["values"]:
            with at_line(line):
                observed = _observations(parts["values"], document)
                check_tokens(count := count + len(observed))
                given.update(observed)
                values |= {node: value for node, value in observed.items() if value is not None}
    question = ask(document.dag, asked.a, asked.b, given)
    rows = [statement for statement in statements if statement.parts["head"]]
    found = Tables(_read_tables(document, rows) if rows else {})
    return replace(document, tables=found, values=values, question=question)


def _without_negation(statement: Statement) -> Statement:
    """A textbook's p(C | A, ¬B) = 0.8 is our p(C | A=true, B=false) = 0.8."""
    parts, line = statement
    if not parts["head"]:
        return statement

    def event(typed: str, is_true: bool) -> str:
        if len(_pieces(typed, "=")) > 1:
            return typed
        if sign := _NOT.match(typed):
            return f"{typed[sign.end() :]}=false"
        return f"{typed}=true" if is_true else typed

    own, *conditions = _pieces(parts["head"], "|∣")
    is_one_row = "|" not in parts["rows"]
    given = [",".join(event(each, is_one_row) for each in _pieces(c, ",")) for c in conditions]
    text = f"p({'|'.join([event(own, False), *given])}) = {parts['rows']}"
    return Statement(_STATEMENT.match(text) or parts, line)


def _is_dormant(diagram: Diagram, statement: Statement) -> bool:
    """Whether it names a parent that a larger plate would give some copy, and none has yet."""
    dag, head = diagram.unrolled, statement.parts["head"]
    if statement.parts["normal"]:
        node, *names = gaussians.names_in(statement.parts, dag)
    elif head:
        typed = (_pieces(each, "=")[0] for each in _pieces(head, "|∣,"))
        node, *names = (name_meant(each, dag) for each in typed)
    else:
        return False
    return diagram.awaits(node, names)


def _for_each_copy(diagram: Diagram, statements: Iterable[Statement]) -> Iterator[Statement]:
    """p(o_n | s_n) = … holds for each copy that has those parents."""
    dag, written = diagram.unrolled, 0
    for parts, line in statements:
        subject = parts["node"] or parts["head"] or ""
        words = re.split(f"((?:= *+)?{_NAME})", subject)  # a state comes with its =
        meant = {typed: name_meant(typed, dag) for typed in words[1::2] if typed[0] != "="}
        names = {t: n for t, n in meant.items() if diagram.is_rolled_name(n)}
        start, end = parts.span("node" if parts["node"] else "head")
        before = parts.string[parts.start("statement") : start]
        after = parts.string[end : parts.end("statement")]
        found = []
        for setting in diagram.settings(*names.values()) if names else ():
            copies = {typed: diagram.at(name, setting) for typed, name in names.items()}
            check_tokens(
                written := written + 5 + len(after) // 4 + sum(map(len, copies.values())), line
            )
            if all(_exist(diagram, each) for each in copies.values()):
                listed = {typed: ",".join(map(as_typed, each)) for typed, each in copies.items()}
                middle = "".join(listed.get(p, p) for p in words)
                found.append(_STATEMENT.match(before + middle + after))
        yield from [Statement(match, line) for match in found if match] or [Statement(parts, line)]


def _exist(diagram: Diagram, copies: Sequence[str]) -> bool:
    return bool(copies) and all(copy in diagram.unrolled for copy in copies)


def read_evidence(text: str, document: Document) -> dict[str, str]:
    """A list such as `J=true, M=false`, typed in a graph, in a link or on the command line."""
    evidence = {}
    for node, value in _observations(text, document).items():
        if value is None:
            one = "1.5" if node in document.gaussians else as_typed(document.states_of(node)[0])
            which = "value" if node in document.gaussians else "state"
            raise GraphError(
                f"Say which {which} of {quote(node)} you mean, as in {as_typed(node)}={one}."
            )
        evidence[node] = value
    return evidence


def _observations(text: str, document: Document) -> dict[str, str | None]:
    """Each node in the list, with its value if it has one. o_n is all its copies."""
    found: dict[str, str | None] = {}
    count = 0
    for piece in filter(None, _pieces(text, ",")):
        typed, *sides = _pieces(piece, "=")
        name = name_meant(typed, document.dag)
        copies = document.diagram.copies(name) if document.diagram else []
        check_tokens(count := count + 5 * max(len(copies), 1))
        for node in copies or known(document.dag, name):
            value = _value(document, node, _state("=".join(sides))) if sides else found.get(node)
            if found.get(node) not in (None, value):
                raise GraphError(f"{quote(node)} is observed in two different states.")
            found[node] = value
    return found


def _value(document: Document, node: str, typed: str) -> str:
    if is_real(typed) and not (node in document.gaussians or node in document.states):
        raise GraphError(
            f"{quote(node)} has no state {quote(typed)}, only true and false. To give it numbers "
            f"for values, make it Gaussian, as in {as_typed(node)} ~ N(0, 1)."
        )
    return tables.value_meant(document, node, typed)


def subject(document: Document, statement: Statement) -> str | None:
    """The node whose states, table or Gaussian it gives."""
    if statement.parts["normal"]:
        return gaussians.names_in(statement.parts, document.dag)[0]
    typed = statement.parts["node"] or _without_negation(statement).parts["head"]
    return typed and name_meant(_pieces(typed, "|∣=")[0], document.dag)


def write_evidence(evidence: Mapping[str, str]) -> str:
    typed = {n: v if is_real(v) and v == v.strip() else as_typed(v) for n, v in evidence.items()}
    return ",".join(f"{as_typed(node)}={typed[node]}" for node in by_name(evidence))


def _pieces(text: str, sign: str) -> list[str]:
    """The text between these signs, where they stand outside quotes and subscripts."""
    marks = re.finditer(rf"{_SKIPPED}|{BRACED_INDEX}|([{sign}])", text)
    cuts = [-1, *(mark.start() for mark in marks if mark[1]), len(text)]
    return [text[cuts[i] + 1 : cuts[i + 1]].strip() for i in range(len(cuts) - 1)]


def _node(document: Document, typed: str) -> str:
    (node,) = known(document.dag, name_meant(typed, document.dag))
    return node


def _node_with_states(document: Document, typed: str) -> str:
    node = _node(document, typed)
    tables.check_has_states(document, node)
    return node


def _state(typed: str) -> str:
    return unquoted(typed) if re.fullmatch(_QUOTED, typed) else typed


def _event(document: Document, typed: str) -> tuple[str, int | None]:
    """`Rain=true` as the node and its state's index; `Rain` alone has no index."""
    name, *state = _pieces(typed, "=")
    node = _node(document, name)
    if not state:
        return node, None
    return node, tables.state_index(document.states_of(node), node, _state("=".join(state)))


def _read_tables(document: Document, statements: Sequence[Statement]) -> dict[str, CompactTable]:
    import numpy as np

    found: dict[str, Table] = {}
    lines: dict[str, NDArray[np.int32]] = {}  # which line gave each number, or 0
    entries = 0
    for parts, line in statements:
        with at_line(line):
            node, place, numbers = _block(document, parts["head"], parts["rows"])
            if node not in found:
                shape = tables.shape_of(document, node)
                entries += math.prod(shape)
                check_tables(entries, len(shape) - 1)
                found[node], lines[node] = np.full(shape, np.nan), np.zeros(shape, np.int32)
            if earlier := lines[node][place].max():
                raise GraphError(f"Line {earlier} has already given these numbers.")
            found[node][place], lines[node][place] = numbers, line or 1
    finished = {}
    for node, table in found.items():
        typed = CompactTable.of(table)
        blocks = tuple(_finished(document, node, block, lines[node]) for block in typed.blocks)
        finished[node] = CompactTable.of(typed._replace(blocks=blocks).expanded())
    return {node: table for node, table in finished.items() if not table.is_empty}


def _finished(
    document: Document, node: str, block: TableBlock, lines: "NDArray[np.int32]"
) -> TableBlock:
    """Complete or refuse each row, taking each different one once: one line can give many."""
    import numpy as np

    rows = block.numbers.reshape(-1, block.shape[-1]).copy()
    which = np.flatnonzero(~(abs(rows.sum(-1) - 1) <= tables.ROUNDING) & (rows >= 0).any(-1))
    if not len(which):
        return block
    marked = np.nan_to_num(rows[which], nan=-1)
    whole_rows = marked.view(f"V{marked.strides[0]}").ravel()
    _, firsts, kinds = np.unique(whole_rows, return_index=True, return_inverse=True)
    finished = []
    for row in which[firsts].tolist():
        try:
            finished.append(tables.completed(rows[row].tolist(), ""))
        except GraphError:  # again with its name and line, which are slow to find
            within = np.unravel_index(row, block.shape[:-1] or (1,))
            setting = tuple(int(i or j) for i, j in zip(block.at, within, strict=False))
            number = int(np.ravel_multi_index(setting, lines.shape[:-1])) if setting else 0
            with at_line(int(lines[setting].max())):
                tables.completed(rows[row].tolist(), tables.row_name(document, node, number))
    rows[which] = np.array(finished)[kinds]
    return block._replace(data=rows.tobytes())


def _block(document: Document, head: str, typed: str) -> tuple[str, tuple[slice, ...], Table]:
    """What `p(head) = typed` says: whose table, which part of it, and the numbers there."""
    import numpy as np

    own, *conditions = _pieces(head, "|∣")
    if len(_pieces(own, ",")) > 1:
        raise GraphError("A table is for one node given its parents, as in p(C | A, B).")
    _node_with_states(document, _pieces(own, "=")[0])
    node, own_state = _event(document, own)
    events = [_event(document, each) for part in conditions for each in _pieces(part, ",")]
    parents, at = document.dag.parents(node), dict(events)
    if len(at) < len(events):
        raise GraphError(f"A parent of {quote(node)} is listed twice.")
    if stranger := next((each for each in at if each not in parents), None):
        edge = f"{as_typed(stranger)} -> {as_typed(node)}"
        raise GraphError(
            f"{quote(stranger)} is not a parent of {quote(node)}. Add the edge {edge}, "
            "or take it out of this table."
        )
    check_tables(0, len(parents))
    running = [parent for parent, state in events if state is None]
    sizes = [len(document.states_of(parent)) for parent in running]
    width = len(document.states_of(node)) if own_state is None else 1
    rows = _rows(typed, math.prod(sizes), width, node)
    order = [running.index(parent) for parent in parents if parent in running]
    numbers = np.reshape(rows, (*sizes, width)).transpose(*order, -1)
    others = [axis for axis, parent in enumerate(parents) if parent not in running]
    states = (*map(at.get, parents), own_state)
    place = tuple(slice(None) if i is None else slice(i, i + 1) for i in states)
    return node, place, np.expand_dims(numbers, others)


def restated(document: Document, statement: Statement) -> str:
    """A table's statement in its own words, but with the document's numbers if it is of one row."""
    import numpy as np

    parts = statement.parts
    node, place, typed = _block(document, parts["head"], parts["rows"])
    now = document.tables[node][place] if node in document.tables else typed
    if "|" in parts["rows"] or not (abs(now - typed) > 1e-12).any():
        return parts["statement"]
    row = now.reshape(-1, now.shape[-1])[0][: np.count_nonzero(typed >= 0)]
    head = parts.string[parts.start("statement") : parts.start("rows")]
    spaces = parts["rows"][len(parts["rows"].rstrip()) :]
    return head + ", ".join(map(tables.write_number, row.tolist())) + spaces


def _rows(typed: str, count: int, width: int, node: str) -> list[list[float]]:
    if comma := _DECIMAL_COMMA.search(typed):
        raise GraphError(
            f"Is {quote(comma[0])} one number or two? Write decimals with a point, and put a "
            "space after a comma between numbers."
        )
    if typed.count("|") + 1 != count:
        raise GraphError(
            f"This needs {count:,} row{'s' * (count > 1)}, one for each setting of the parents "
            f"that it lists without a state, and has {typed.count('|') + 1:,}. Put | between rows."
        )
    check_tables(count * width, 0)
    rows = []
    for row in typed.split("|"):
        words = row.replace(",", " ").split()
        if words == ["?"]:
            words *= width
        if not words or not width - 1 <= len(words) <= width:
            raise GraphError(
                f"Expected {width} number{'s' * (width > 1)} here, not {quote(row.strip())}. "
                f"To give {quote(node)} other states, write {as_typed(node)} in {{a, b, c}}."
            )
        rows.append([*map(tables.read_number, words), *[math.nan] * (width - len(words))])
    return rows


def write(document: Document, nodes: Iterable[str], compact: bool = False) -> list[str]:
    """The statements about these nodes. Compact ones are for a link."""
    wanted, evidence = dict.fromkeys(nodes), document.evidence
    shared = [each for each in for_all_copies(document, compact) if wanted.keys() >= each.copies]
    said = {(each.kind, copy) for each in shared for copy in each.copies}
    lines = [line for each in shared if each.kind == "states" for line in each.lines]
    lines += [line for each in shared if each.kind == "p" for line in each.lines]
    for node in wanted:
        if node in document.states and ("states", node) not in said:
            lines.append(_states_line(node, document.states[node]))
        if node in document.tables and ("p", node) not in said:
            lines += _table_lines(document, node, compact)
        if node in document.gaussians and ("p", node) not in said:
            lines.append(gaussians.write(node, document.gaussians[node]))
        if node in evidence:
            lines.append(f"given {write_evidence({node: evidence[node]})}")
    factors = [line for each in shared if each.kind == "q" for line in each.lines]
    unsaid = (node for node in wanted if node in document.q and ("q", node) not in said)
    factors += [q_factors.write(node, document.q[node]) for node in unsaid]
    return lines + factors


class SharedStatement(NamedTuple):
    """What is said once, in a diagram's names, of all these copies."""

    kind: Literal["states", "p", "q"]
    copies: set[str]
    lines: list[str]


def for_all_copies(document: Document, compact: bool = False) -> Iterator[SharedStatement]:
    if not ((diagram := document.diagram) and document.has_numbers):
        return
    for variable in (node for node in diagram.rolled.order if node in diagram.variables):
        copies, written = diagram.copies(variable), diagram.written_parents[variable]
        listed = {document.states.get(copy) for copy in copies}
        if diagram.plates_of(variable) and len(listed) == 1 and (states := listed.pop()):
            yield SharedStatement("states", set(copies), [_states_line(variable, states)])
        whole = (copy for copy in copies if set(diagram.families[copy].parents) == written)
        if any(map(diagram.is_rolled_name, [variable, *written])) and (one := next(whole, None)):
            if one in document.tables:
                yield from _shared_table(document, diagram, one, compact)
            elif one in document.gaussians and (found := gaussians.shared(document, diagram, one)):
                yield SharedStatement("p", *found)
        if (parents := q_factors.shared(document, diagram, variable)) is not None:
            yield SharedStatement("q", set(copies), [q_factors.write(variable, parents)])
    asleep = (each for line in document.dormant for each in split(line)[1])
    lines = [each.parts["statement"] for each in asleep if _is_dormant(diagram, each)]
    if lines:
        yield SharedStatement("p", set(), lines)


def _states_line(node: str, states: Iterable[str]) -> str:
    return f"{as_typed(node)} in {{{', '.join(map(as_typed, states))}}}"


def _shared_table(
    document: Document, diagram: Diagram, node: str, compact: bool
) -> Iterator[SharedStatement]:
    """The table of this copy, if every copy that the statement would reach has it too.

    It names a parent such as s_{t-1} even if that makes no difference, so as not to reach s_1.
    """
    family, held = diagram.families[node], document.compact_tables.compact
    used = (name for name, used in zip(family.parents, held[node].used, strict=True) if used)
    named = {*used, *(name for name in family.parents if diagram.refers(name) and ":" not in name)}
    copies = diagram.copies(family.variable)
    reached = {
        copy
        for copy in copies
        if all(_exist(diagram, diagram.at(name, diagram.copy_settings[copy])) for name in named)
    }

    def likeness(copy: str) -> object:
        states = [document.states_of(each) for each in (*document.dag.parents(copy), copy)]
        return diagram.families[copy], held.get(copy), states

    runs = [name for name, _ in groupby(family.parents)]
    fits = len(runs) == len(set(runs)) and not (len(held[node].blocks) > 1 and _has_range(named))
    if fits and reached and all(likeness(copy) == likeness(node) for copy in reached):
        yield SharedStatement("p", reached, _table_lines(document, node, compact, family, named))


def _has_range(names: Iterable[str]) -> bool:
    return any(":" in name for name in names)


def _table_lines(
    document: Document,
    node: str,
    compact: bool,
    family: RolledFamily | None = None,
    named: Collection[str] = (),
) -> list[str]:
    """A line a block or row. A parent that makes no difference is left out, unless `named`."""
    import numpy as np

    table, parents = document.compact_tables.compact[node], document.dag.parents(node)
    own, names = family or (node, parents)
    spelt = list(map(as_typed, names))
    states = [document.states_of(parent) for parent in parents]

    def line(at: Mapping[int, int], running: Iterable[int], numbers: str) -> str:
        fixed = [f"{spelt[axis]}={as_typed(states[axis][at[axis]])}" for axis in sorted(at)]
        conditions = ", ".join([*fixed, *dict.fromkeys(spelt[axis] for axis in running)])
        return f"p({' | '.join(filter(None, [as_typed(own), conditions]))}) = {numbers}"

    lines = []
    for block in table.blocks:
        at = {axis: state for axis, state in enumerate(block.at) if state is not None}
        free = (axis for axis in range(len(parents)) if axis not in at)
        running = [axis for axis in free if block.shape[axis] > 1 or names[axis] in named]
        shape = [size if i in running else block.shape[i] for i, size in enumerate(table.shape)]
        numbers = np.broadcast_to(block.numbers, shape).reshape(-1, shape[-1])
        rows = [_row_words(row, compact) for row in numbers.tolist()]
        if all(row == ["?"] for row in rows):
            continue
        if compact or at or len(rows) > MOST_ROWS_APART or _has_range(named):
            lines.append(line(at, running, ("|" if compact else " | ").join(map(" ".join, rows))))
            continue
        settings = product(*(range(shape[axis]) for axis in running))
        lines += [
            line(dict(zip(running, setting, strict=True)), (), ", ".join(row))
            for setting, row in zip(settings, rows, strict=True)
            if row != ["?"]
        ]
    return lines


def _row_words(row: Sequence[float], compact: bool) -> list[str]:
    words = list(map(tables.write_number, row))
    if set(words) == {"?"}:
        return ["?"]
    if not compact:
        return words
    implied = len(row) > 1 and tables.write_number(round(1 - sum(row[:-1]), 15)) == words[-1]
    return [word[1:] if word[:2] == "0." else word for word in words[: -1 if implied else None]]


def attribute(document: Document, node: str) -> str:
    """The node's statements as the value of `numbers` in DOT or DAGitty code."""
    unrolled = replace(document, diagram=None)
    return percent_encoded("; ".join(write(unrolled, [node])), safe=" (){}|=,;/?+")


def from_attribute(value: str, line: int | None) -> list[Statement]:
    return [Statement(parts, line) for parts, _ in split(unquote(value))[1]]

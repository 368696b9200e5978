"""States, tables and observed values in our notation, a statement to a line.

Grade in {A, B, C}                    a node that does not say has the states true and false
p(Rain) = 0.2, 0.8                    a number for each state; the last may be left out
p(Wet | Rain=true) = 0.9, 0.1         one row, which holds whatever any other parent is
p(Wet | Hose, Rain) = .99 | .9 | .8 | 0      every row, the last parent changing fastest
p(Grade=A | Hard=true) = 1/20         one number
given Wet=true
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote as percent_encoded
from urllib.parse import unquote

from graphs import tables
from graphs.document import Document, Table
from graphs.plates import Diagram
from graphs.question import ask, known, name_meant
from graphs.support.errors import GraphError, at_line, quote
from graphs.support.limits import check_tables, check_tokens
from graphs.support.names import BRACED_INDEX, as_typed, by_name, unquoted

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
_GIVEN = rf'given ++(?P<values>{_NAME} *+=(?!=*>)(?:{_QUOTED}|[^"\n;#])*+)'
_SIGN_OF_ANY = re.compile(r"\) *+= *+[-−\d.?]|(?: in|∈) *+\{|given ")
_STATEMENT = re.compile(
    rf"(?<![^\n;])[ \t]*+(?P<statement>{_STATES}|{_TABLE}|{_GIVEN})|{_SKIPPED}|(?:#|//)[^\n]*+"
)
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])0,\d++(?![.,/])")


class Statement(NamedTuple):
    parts: re.Match[str]
    line: int | None


def split(text: str) -> tuple[str, list[Statement]]:
    """The text without its statements about numbers, on the same lines, and those statements."""
    if not _SIGN_OF_ANY.search(text):
        return text, []
    rest, statements, end, line = [], [], 0, 1
    for match in _STATEMENT.finditer(text):
        if match["statement"]:
            rest.append(text[end : match.start()])
            end, line = match.end(), line + rest[-1].count("\n")
            statements.append(Statement(match, line))
            check_tokens(5 * len(statements), line)
    return "".join(rest) + text[end:], statements


def read(document: Document, statements: Sequence[Statement]) -> Document:
    """The document with these numbers. The order of the statements does not matter."""
    if not statements:
        return document
    if document.diagram:
        statements = list(_for_each_copy(document.diagram, statements))
    states: dict[str, tuple[str, ...]] = {}
    for parts, line in statements:
        if parts["states"]:
            with at_line(line):
                node = _node(document, parts["node"])
                listed = tuple(map(_state, _pieces(parts["states"], ",")))
                tables.check_states(node, listed)
                if states.setdefault(node, listed) != listed:
                    raise GraphError(f"The states of {quote(node)} are listed twice.")
    document = replace(document, states=states)
    values: dict[str, str] = {}
    for parts, line in statements:
        if parts["values"]:
            with at_line(line):
                values |= read_evidence(parts["values"], document)
    asked = document.question
    question = ask(document.dag, asked.a, asked.b, asked.given.union(values))
    rows = [statement for statement in statements if statement.parts["head"]]
    found = _read_tables(document, rows) if rows else {}
    return replace(document, tables=found, values=values, question=question)


def _for_each_copy(diagram: Diagram, statements: Iterable[Statement]) -> Iterator[Statement]:
    """p(o_n | s_n) = … holds for each copy that has those parents."""
    dag, written = diagram.unrolled, 0
    for parts, line in statements:
        subject = parts["node"] or parts["head"] or ""
        meant = {typed: name_meant(typed, dag) for typed in re.findall(_NAME, subject)}
        names = {t: n for t, n in meant.items() if diagram.plates_of(n) or diagram.refers(n)}
        start, end = parts.span("node" if parts["node"] else "head")
        before = parts.string[parts.start("statement") : start]
        after = parts.string[end : parts.end("statement")]
        found = []
        for setting in diagram.settings(*names.values()) if names else ():
            copies = {typed: diagram.at(name, setting) for typed, name in names.items()}
            check_tokens(
                written := written + 5 + len(after) // 4 + sum(map(len, copies.values())), line
            )
            if all(copy in dag for each in copies.values() for copy in each):
                listed = {typed: ",".join(map(as_typed, each)) for typed, each in copies.items()}
                middle = "".join(listed.get(p, p) for p in re.split(f"({_NAME})", subject))
                found.append(_STATEMENT.match(before + middle + after))
        yield from [Statement(match, line) for match in found if match] or [Statement(parts, line)]


def read_evidence(text: str, document: Document) -> dict[str, str]:
    """A list such as `J=true, M=false`, typed in a graph, in a link or on the command line."""
    evidence: dict[str, str] = {}
    for piece in filter(None, _pieces(text, ",")):
        node, index = _event(document, piece)
        if index is None:
            example = f"{as_typed(node)}={as_typed(document.states_of(node)[0])}"
            raise GraphError(f"Say which state of {quote(node)} you mean, as in {example}.")
        state = document.states_of(node)[index]
        if evidence.setdefault(node, state) != state:
            raise GraphError(f"{quote(node)} is observed in two different states.")
    return evidence


def subject(document: Document, statement: Statement) -> str | None:
    """The node whose states or table it gives."""
    typed = statement.parts["node"] or statement.parts["head"]
    return typed and _node(document, _pieces(typed, "|∣=")[0])


def write_evidence(evidence: Mapping[str, str]) -> str:
    return ",".join(f"{as_typed(n)}={as_typed(evidence[n])}" for n in by_name(evidence))


def _pieces(text: str, sign: str) -> list[str]:
    """The text between these signs, where they stand outside quotes and subscripts."""
    marks = re.finditer(rf"{_SKIPPED}|{BRACED_INDEX}|([{sign}])", text)
    cuts = [-1, *(mark.start() for mark in marks if mark[1]), len(text)]
    return [text[cuts[i] + 1 : cuts[i + 1]].strip() for i in range(len(cuts) - 1)]


def _node(document: Document, typed: str) -> str:
    (node,) = known(document.dag, name_meant(typed, document.dag))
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


def _read_tables(document: Document, statements: Sequence[Statement]) -> dict[str, Table]:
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
    for node, table in found.items():
        _finish(document, node, table, lines[node])
    return {node: table for node, table in found.items() if (table >= 0).any()}


def _finish(document: Document, node: str, table: Table, lines: "NDArray[np.int32]") -> None:
    """Complete or refuse each row, taking each different one once: one line can give many."""
    import numpy as np

    rows, lines = table.reshape(-1, table.shape[-1]), lines.reshape(-1, table.shape[-1])
    which = np.flatnonzero(~(abs(rows.sum(-1) - 1) <= tables.ROUNDING) & (rows >= 0).any(-1))
    if not len(which):
        return
    marked = np.nan_to_num(rows[which], nan=-1)
    whole_rows = marked.view(f"V{marked.strides[0]}").ravel()
    _, firsts, kinds = np.unique(whole_rows, return_index=True, return_inverse=True)
    finished = []
    for row in which[firsts].tolist():
        with at_line(int(lines[row].max())):
            name = tables.row_name(document, node, row)
            finished.append(tables.completed(rows[row].tolist(), name))
    rows[which] = np.array(finished)[kinds]


def _block(document: Document, head: str, typed: str) -> tuple[str, tuple[slice, ...], Table]:
    """What `p(head) = typed` says: whose table, which part of it, and the numbers there."""
    import numpy as np

    own, *conditions = _pieces(head, "|∣")
    if len(_pieces(own, ",")) > 1:
        raise GraphError("A table is for one node given its parents, as in p(C | A, B).")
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
    lines, evidence = [], document.evidence
    for node in nodes:
        if node in document.states:
            listed = ", ".join(map(as_typed, document.states[node]))
            lines.append(f"{as_typed(node)} in {{{listed}}}")
        if node in document.tables:
            lines += _table_lines(document, node, compact)
        if node in evidence:
            lines.append(f"given {write_evidence({node: evidence[node]})}")
    return lines


def _table_lines(document: Document, node: str, compact: bool) -> list[str]:
    """A parent that makes no difference is left out."""
    idle, every = tables.idle_parents(document, node), document.dag.parents(node)
    table = document.tables[node][tuple(slice(1 if each in idle else None) for each in every)]
    parents = [parent for parent in every if parent not in idle]
    rows = [_row_words(row, compact) for row in table.reshape(-1, table.shape[-1]).tolist()]

    def head(conditions: Iterable[str]) -> str:
        return f"p({' | '.join(filter(None, [as_typed(node), ', '.join(conditions)]))})"

    if compact or len(rows) > MOST_ROWS_APART:
        between = "|" if compact else " | "
        return [f"{head(map(as_typed, parents))} = {between.join(map(' '.join, rows))}"]
    return [
        head(f"{as_typed(p)}={as_typed(s)}" for p, s in zip(parents, setting, strict=True))
        + f" = {', '.join(row)}"
        for setting, row in zip(tables.settings(document, parents), rows, strict=True)
        if row != ["?"]
    ]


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
    return percent_encoded("; ".join(write(document, [node])), safe=" (){}|=,;/?")


def from_attribute(value: str, line: int | None) -> list[Statement]:
    return [Statement(parts, line) for parts, _ in split(unquote(value))[1]]

"""Edits to a document's states and tables, each keeping whatever numbers still apply.

No number is ever made up here: one that is not known is NaN. NumPy is imported only where there
is a table, so that a graph without any loads none. On a rolled diagram, an edit of one copy's
states or rows is made to the other copies too.
"""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from graphs.compact import CompactTable, Tables
from graphs.dag import Dag
from graphs.document import Document, Table
from graphs.gaussians import read_real, write_real
from graphs.question import Question, known
from graphs.support.errors import GraphError, quote
from graphs.support.limits import MAX_STATES, check_tables
from graphs.support.names import by_name, check_name

ROUNDING = 1e-6  # how far from 1 a row may sum

Value = TypeVar("Value")
_NUMBER = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:/(0*[1-9]\d*)|(%))?", re.ASCII)


def read_number(text: str) -> float:
    """A probability typed as 0.25, 1/4 or 25%. A question mark is one that is not known yet."""
    if text == "?":
        return math.nan
    if match := len(text) < 100 and _NUMBER.fullmatch(text):
        number = float(match[1]) / (100 if match[3] else int(match[2] or 1))
        if number <= 1:
            return number
    raise GraphError(f"{quote(text)} is not a probability. Write one from 0 to 1, as 0.25 or 1/4.")


def write_number(number: float) -> str:
    if math.isnan(number):
        return "?"
    text = f"{number:.12g}"
    if len(text) > 12 and number > 0.001:
        fraction = Fraction(number).limit_denominator(100)
        return str(fraction) if abs(fraction - number) < 1e-14 else text
    return text


def completed(row: Sequence[float], name: str) -> list[float]:
    """The row called `name`. If it lacks just one number, that is what the others leave of 1."""
    given = [number for number in row if not math.isnan(number)]
    if not all(0 <= number <= 1 for number in given):
        raise GraphError(f"The row {name} has a number that is not from 0 to 1.")
    total = math.fsum(given)
    if total > 1 + ROUNDING or (len(given) == len(row) and total < 1 - ROUNDING):
        hint = " A third can be written 1/3." if 0.33 <= min(given) <= 1 / 3 else ""
        raise GraphError(f"The row {name} sums to {total:.7g}, and it has to sum to 1.{hint}")
    rest = max(0.0, round(1 - total, 15)) if len(given) == len(row) - 1 else math.nan
    return [rest if math.isnan(number) else number for number in row]


def shape_of(document: Document, node: str) -> tuple[int, ...]:
    return tuple(len(document.states_of(each)) for each in (*document.dag.parents(node), node))


def settings(document: Document, nodes: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Every combination of the nodes' states, the last changing fastest: a table's rows."""
    return itertools.product(*map(document.states_of, nodes))


def row_of(document: Document, node: str, row: int) -> list[float]:
    *sizes, width = shape_of(document, node)
    if node not in document.tables:
        return [math.nan] * width
    setting: list[int] = []
    for size in reversed(sizes):
        row, state = divmod(row, size)
        setting.insert(0, state)
    return document.compact_tables.compact[node].row(setting)


def row_name(document: Document, node: str, row: int) -> str:
    """Such as p(Wet | Hose=off, Rain=true)."""
    given = []
    for parent in reversed(document.dag.parents(node)):
        row, state = divmod(row, len(document.states_of(parent)))
        given.append(f"{parent}={document.states_of(parent)[state]}")
    return f"p({node} | {', '.join(reversed(given))})" if given else f"p({node})"


def state_index(states: Sequence[str], node: str, state: str) -> int:
    """Capitals do not matter, unless they tell two states apart."""
    if state in states:
        return states.index(state)
    alike = [i for i, each in enumerate(states) if each.casefold() == state.casefold()]
    if len(alike) == 1:
        return alike[0]
    listed = ", ".join(map(quote, states[:12])) + " …" * (len(states) > 12)
    raise GraphError(f"{quote(node)} has no state {quote(state)}. Its states are {listed}.")


def is_complete(document: Document, node: str) -> bool:
    table = document.compact_tables.compact.get(node)
    return table is not None and not any(math.isnan(b.numbers.sum()) for b in table.blocks)


def idle_parents(document: Document, node: str) -> list[str]:
    """The parents whose state makes no difference to the node's table."""
    used = document.compact_tables.compact[node].used
    return [p for p, is_used in zip(document.dag.parents(node), used, strict=True) if not is_used]


def with_row(document: Document, node: str, row: int, numbers: Sequence[float]) -> Document:
    import numpy as np

    check_has_states(document, node)
    shape, held = shape_of(document, node), document.compact_tables.compact
    if not 0 <= row < math.prod(shape[:-1]) or len(numbers) != shape[-1]:
        raise GraphError(f"The table of {quote(node)} has no such row.")
    copies = [
        copy
        for copy in _copies_with_its_states(document, node)
        if document.has_parents_like(node, copy) and shape_of(document, copy) == shape
    ]
    _check_size(document, {*document.tables, *copies})
    edited = {}
    for before in {held.get(copy) for copy in copies}:
        table = before.expanded().copy() if before else np.full(shape, np.nan)
        table.reshape(-1, shape[-1])[row] = completed(numbers, row_name(document, node, row))
        edited[before] = CompactTable.of(table)
    return _with_tables(document, {copy: edited[held.get(copy)] for copy in copies})


def with_states(document: Document, node: str, states: Sequence[str]) -> Document:
    """Rows and columns go with their states. A new state has probability 0 wherever the others
    take up all of 1, and no rows yet in the children's tables.

    A row that gave some probability to a state that is gone no longer applies.
    """
    check_has_states(document, node)
    check_states(node, states)
    old, copies = document.states_of(node), dict.fromkeys(_copies_with_its_states(document, node))
    lost = {n for n in copies if document.values.get(n) not in (None, *states)}
    after = replace(
        document,
        states={**document.states, **dict.fromkeys(copies, tuple(states))},
        values={n: value for n, value in document.values.items() if n not in lost},
        question=replace(document.question, given=document.question.given - lost),
    )
    _check_size(after, document.tables)
    taken = [old.index(state) if state in old else 0 for state in states]
    new = [i for i, state in enumerate(states) if state not in old]
    changed: dict[str, Table] = {}
    for each in document.tables:
        for axis, member in enumerate((*document.dag.parents(each), each)):
            if member in copies:
                before = changed[each] if each in changed else document.tables[each]
                changed[each] = table = before.take(taken, axis)
                table.swapaxes(axis, 0)[new] = math.nan
                if member == each:
                    _mend_rows(table.reshape(-1, len(states)), before, new)
    return _with_tables(after, {each: CompactTable.of(table) for each, table in changed.items()})


def check_has_states(document: Document, node: str) -> None:
    if known(document.dag, node) & document.gaussians.keys():
        raise GraphError(f"{quote(node)} is Gaussian, so it has neither states nor a table.")


def _copies_with_its_states(document: Document, node: str) -> list[str]:
    copies = (copy for copy in document.copies_of(node) if copy not in document.gaussians)
    return [copy for copy in copies if document.states_of(copy) == document.states_of(node)]


def _mend_rows(rows: Table, before: Table, new: list[int]) -> None:
    import numpy as np

    whole = abs(np.nansum(rows, -1) - 1) <= ROUNDING
    rows[np.ix_(whole, new)] = 0
    was_whole = ~np.isnan(before.sum(-1)).ravel()
    rows[~whole & (was_whole | ~np.isnan(rows.sum(-1)))] = math.nan
    gaps = np.isnan(rows)
    last = gaps & (gaps.sum(-1, keepdims=True) == 1)  # as in `completed`
    rows[last] = (1 - np.nansum(rows[last.any(-1)], -1)).round(15)


def with_state_renamed(document: Document, node: str, old: str, new: str) -> Document:
    check_has_states(document, node)
    states = list(document.states_of(node))
    states[state_index(states, node, old)] = new
    check_states(node, states)
    copies = _copies_with_its_states(document, node)
    return replace(
        document,
        states={**document.states, **dict.fromkeys(copies, tuple(states))},
        values={**document.values, **{n: new for n in copies if document.values.get(n) == old}},
    )


def check_states(node: str, states: Sequence[str]) -> None:
    if not 1 <= len(states) <= MAX_STATES:
        raise GraphError(f"{quote(node)} needs from 1 to {MAX_STATES:,} states.")
    if len(set(states)) < len(states) or not all(map(str.strip, states)):
        raise GraphError(f"Each state of {quote(node)} needs a name of its own.")
    for state in states:
        check_name(state)


def value_meant(document: Document, node: str, typed: str) -> str:
    """One of the node's states or, for a Gaussian node, a number."""
    if node in document.gaussians:
        return write_real(read_real(typed))
    states = document.states_of(node)
    return states[state_index(states, node, typed)]


def observing(document: Document, node: str, state: str | None) -> Document:
    """With the node in the observed set at this state or, for None, out of that set."""
    chosen, asked = known(document.dag, node), document.question
    values = {each: value for each, value in document.values.items() if each != node}
    if state is None:
        return replace(document, values=values, question=replace(asked, given=asked.given - chosen))
    values[node] = value_meant(document, node, state)
    question = Question(asked.a - chosen, asked.b - chosen, asked.given | chosen)
    return replace(document, values=values, question=question)


def with_dag(document: Document, dag: Dag) -> Document:
    """With other nodes or edges. A row holds for every state of a new parent.

    When a parent goes, a row stays only if that parent made no difference to it. A Gaussian
    node gives a new parent the weight 1.
    """
    held = document.compact_tables.compact
    after = replace(
        document,
        dag=dag,
        states={node: states for node, states in document.states.items() if node in dag},
        values={node: value for node, value in document.values.items() if node in dag},
        tables=Tables({node: table for node, table in held.items() if node in dag}),
        gaussians={
            n: each.on(dag.parents(n)) for n, each in document.gaussians.items() if n in dag
        },
        q={
            n: tuple(p for p in parents if p in dag)
            for n, parents in document.q.items()
            if n in dag
        },
        dimensions={node: size for node, size in document.dimensions.items() if node in dag},
    )
    _check_size(after, after.tables)
    changed = {}
    for node in after.tables:
        if (old := document.dag.parents(node)) != (new := dag.parents(node)):
            table = _refitted(after.tables[node], old, new, shape_of(after, node))
            changed[node] = CompactTable.of(table)
    return _with_tables(after, changed)


def _refitted(table: Table, old: Sequence[str], new: Sequence[str], shape: Sequence[int]) -> Table:
    import numpy as np

    gone = tuple(axis for axis, parent in enumerate(old) if parent not in new)
    low, high = np.fmin.reduce(table, gone), np.fmax.reduce(table, gone)  # both pass over NaN
    kept = np.where((low < high).any(-1, keepdims=True), np.nan, low)
    kept[np.isnan(table.sum(-1)).all(gone) & bool(gone)] = np.nan  # parts of rows make no row
    added = [axis for axis, parent in enumerate(new) if parent not in old]
    return np.broadcast_to(np.expand_dims(kept, added), shape)


def with_node_renamed(document: Document, old: str, new: str) -> Document:
    """The graph and its numbers under the new name, which may change the order of parents."""
    dag = document.dag.renamed(old, new)

    def swap(mapping: Mapping[str, Value]) -> dict[str, Value]:
        return {new if node == old else node: value for node, value in mapping.items()}

    tables = swap(document.compact_tables.compact)
    for child in tables.keys() & dag.children(new):
        before = [new if parent == old else parent for parent in document.dag.parents(child)]
        table = tables[child].expanded().transpose(*map(before.index, dag.parents(child)), -1)
        tables[child] = CompactTable.of(table)
    return replace(
        document,
        dag=dag,
        states=swap(document.states),
        values=swap(document.values),
        tables=Tables(tables),
        gaussians={
            n: each.renamed({old: new}).on(dag.parents(n))
            for n, each in swap(document.gaussians).items()
        },
        q={n: by_name(swap(dict.fromkeys(parents))) for n, parents in swap(document.q).items()},
        dimensions=swap(document.dimensions),
    )


def _with_tables(document: Document, changed: Mapping[str, CompactTable]) -> Document:
    """A table that is left without a single number is dropped."""
    tables = {**document.compact_tables.compact, **changed}
    kept = {n: table for n, table in tables.items() if n not in changed or not table.is_empty}
    return replace(document, tables=Tables(kept))


def _check_size(document: Document, nodes: Iterable[str]) -> None:
    shapes = [shape_of(document, node) for node in nodes]
    check_tables(sum(map(math.prod, shapes)), max(map(len, shapes), default=1) - 1)

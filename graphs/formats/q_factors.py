"""q's factors in our notation, beside any graph. They add no node, and no edge to p.

q(s|o) q(u|s)
q(s_t | s_{t-1}, o_{t:T})     for each copy, with those parents that exist
q(s_t | o_{<t})               the same as o_{1:t-1}
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from graphs.dag import Dag
from graphs.document import Document
from graphs.plates import Diagram, Plate
from graphs.question import known, name_meant, split_names
from graphs.support import subscripts
from graphs.support.errors import GraphError, at_line, quote
from graphs.support.limits import MAX_EDGES
from graphs.support.names import RANGE, as_typed, by_name
from graphs.variational.rolling import rolled_parents

if TYPE_CHECKING:
    from graphs.formats.numbers import Statement

_QUOTED = r'"(?:[^"\\\n]|\\.){0,400}+"'
_SCRIPT = r"(?:\{[^{}\n]{1,40}\}|\\?\w++)"
_INSIDE = rf'(?:{_QUOTED}|\{{[^{{}}\n]{{1,40}}\}}|[^"(){{}}\n;]|(?!).)++'
_Q = rf"q(?:_{_SCRIPT}|[φϕ])? *+"
_BETWEEN = rf"(?:[ \t*·×,$]|\\[,;]|\\cdot|(?:\\prod|[∏Π])(?:[_^]{_SCRIPT}|[ₐ-ₜᵢⱼ])*+|(?!).)*+"
PATTERN = (
    rf"\$*+(?:{_Q}\({_INSIDE}\) *+=)?(?P<q>{_BETWEEN}(?:{_Q}\({_INSIDE}\){_BETWEEN}|(?!).)++)"
    r"(?=[\n;#]|//|\Z)"
)
_FACTOR = re.compile(rf"{_Q}\(({_INSIDE})\)")
_BAR = re.compile(rf"{_QUOTED}|([|∣]|\\mid\b)")
_SLICE = re.compile(r"(.+)_\{ *+(<=|>=|[<>≤≥]|\\[lg]eq?) *+(\w++) *+\}")


def read(document: Document, statements: Sequence["Statement"]) -> Document:
    """A factor for one copy takes the place of the factor for them all."""
    dag, written, edges = document.dag, {}, 0
    found: dict[bool, dict[str, tuple[str, ...]]] = {True: {}, False: {}}
    for parts, line in statements:
        with at_line(line):
            for factor in _FACTOR.finditer(parts["q"]):
                name, typed = _sides(factor[1], dag)
                if name in written:
                    raise GraphError(f"q has two factors for {quote(name)}.")
                diagram = document.diagram or _numbered(dag, name)
                written[name] = tuple(_as_range(diagram, name, each) for each in typed)
                for node, parents in unrolled(dag, diagram, name, written[name]).items():
                    if node in found[name in dag]:
                        raise GraphError(f"q has two factors for {quote(node)}.")
                    found[name in dag][node] = parents
                    _check_size(edges := edges + len(parents))
    q = found[False] | found[True]
    return replace(document, q=q, q_as_written=written) if statements else document


def subjects(typed: str, dag: Dag) -> list[str]:
    """The name that each factor of a statement is for."""
    return [_sides(factor[1], dag)[0] for factor in _FACTOR.finditer(typed)]


def _sides(inside: str, dag: Dag) -> tuple[str, list[str]]:
    bar = next((match for match in _BAR.finditer(inside) if match[1]), None)
    sides = (inside[: bar.start()], inside[bar.end() :]) if bar else (inside, "")
    own, parents = ([name_meant(each, dag) for each in split_names(side)] for side in sides)
    if len(own) != 1 or (own[0] not in dag and ":" in own[0]):
        raise GraphError("A factor of q is for one node given its parents, as in q(s|o) q(u|s,o).")
    return own[0], parents


def _numbered(dag: Dag, name: str) -> Diagram:
    """Without plates, s_t is each of s_1, s_2, …, and T is the last number."""
    stem, _, index = name.rpartition("_")
    if name in dag or not re.fullmatch("[a-z]", index):
        return Diagram(Dag(), ())
    found = (re.fullmatch(rf"{re.escape(stem)}_([0-9]{{1,4}})", node) for node in dag.nodes)
    ns = [int(match[1]) for match in found if match] or [1]
    return Diagram(Dag(), (Plate(index, index.upper(), min(ns)),), {index.upper(): max(ns)})


def _as_range(diagram: Diagram, node: str, name: str) -> str:
    """o_{<t} as o_{1:t-1}, and o_n as o_{1:N} for a node outside that plate."""
    match = _SLICE.fullmatch(name)
    if match and (plate := diagram.indices.get(match[3])):
        stem, sign, t = match.groups()
        if sign[0] in "<≤" or "l" in sign:
            return f"{stem}_{{{plate.first}:{t}{'-1' * (sign == '<')}}}"
        return f"{stem}_{{{t}{'+1' * (sign == '>')}:{plate.last}}}"
    return diagram.all_of(name, but=next(diagram.settings(node), {}))


def unrolled(
    dag: Dag, diagram: Diagram, name: str, parents: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    """The parents in q of each node that `name` stands for."""
    rolled = {n for n in (name, *parents) if n not in dag and diagram.is_rolled_name(n)}
    known(dag, {name, *parents} - rolled)
    found, edges, missing = {}, 0, dict.fromkeys(rolled, "")
    for setting in diagram.settings(name) if name in rolled else [{}]:
        named = {n: diagram.at(n, setting) if n in rolled else [n] for n in (name, *parents)}
        _check_size(edges := edges + sum(max(len(named[n]), 1) for n in parents))
        missing = {
            n: next(iter(named[n]), "") for n in missing if not any(c in dag for c in named[n])
        }
        for node in (node for node in named[name] if node in dag):
            found[node] = by_name({p for n in parents for p in named[n] if p in dag})
    if missing:  # as s_{t-1} is at T = 1; but it has to be like a node that exists
        shapes = {_shape(node) for node in dag.nodes}
        known(dag, (n for n, copy in missing.items() if copy and _shape(copy) not in shapes))
    if not (found or name in diagram.rolled):
        known(dag, name)
    return found


def _shape(name: str) -> str:
    return subscripts.rewritten(name, (), lambda term: "0" if term.lstrip("-").isdigit() else term)


def _check_size(edges: int) -> None:
    if edges > MAX_EDGES:
        raise GraphError(f"This q is too large: it would have over {MAX_EDGES:,} edges.")


def write(node: str, parents: Iterable[str]) -> str:
    listed = ", ".join(each if RANGE.fullmatch(each) else as_typed(each) for each in parents)
    return f"q({as_typed(node)}{' | ' * bool(listed)}{listed})"


def shared(document: Document, diagram: Diagram, variable: str) -> tuple[str, ...] | None:
    """The parents of all its copies in the diagram's names: as they were written, if still true."""
    copies = diagram.copies(variable)
    if not (copies and document.q.keys() >= set(copies)):
        return None
    if (written := document.q_as_written.get(variable)) is not None:
        with suppress(GraphError):
            meant = unrolled(document.dag, diagram, variable, written)
            if all(set(meant[copy]) == set(document.q[copy]) for copy in copies):
                return written
    if variable not in copies and document.q_as_written.keys() >= set(copies):
        return None  # each was said apart, so a rule that fits them at this size is chance
    return rolled_parents(diagram, variable, document.q.__getitem__)

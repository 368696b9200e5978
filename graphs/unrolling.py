"""Between a diagram with plates and its document, whose `dag` is always the unrolled graph."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from graphs import tables
from graphs.compact import Tables
from graphs.dag import Dag
from graphs.document import Document
from graphs.formats import numbers
from graphs.plates import Diagram
from graphs.question import Question, ask, name_meant, parse_names, split_names
from graphs.support import subscripts
from graphs.support.errors import GraphError
from graphs.support.names import by_name

Value = TypeVar("Value")


def unroll(document: Document, size: int) -> Document:
    """A document without plates, in which every symbolic size was this."""
    sized = resized(document, size)
    return replace(sized, diagram=None, positions={} if sized.rolled_up else sized.positions)


def resized(document: Document, size: int) -> Document:
    if not (diagram := document.diagram):
        return document
    return redrawn(document, diagram.resized(dict.fromkeys(diagram.all_sizes, size)))


def copies_named(text: str, document: Document) -> tuple[str, ...]:
    """As `parse_names`, where o_n or o_{1:N} is all the copies."""
    dag, diagram = document.dag, document.diagram
    if diagram is None or text in dag:
        return parse_names(text, dag)
    found = (diagram.copies(name_meant(t, dag)) or parse_names(t, dag) for t in split_names(text))
    return tuple(dict.fromkeys(node for nodes in found for node in nodes))


def ask_of_copies(document: Document, *sets: Iterable[str]) -> Question:
    """As `ask`, where o_n or o_{1:N} is all the copies."""
    diagram = document.diagram
    each = ([c for n in names for c in (diagram and diagram.copies(n)) or [n]] for names in sets)
    return ask(document.dag, *each)


def as_drawn(document: Document) -> Document:
    """The rolled diagram, for drawing alone. A node has a role if all its copies have it."""
    if not (diagram := document.diagram):
        return document
    copies = {node: set(diagram.copies(node)) for node in diagram.rolled.nodes}

    def all_in(nodes: frozenset[str]) -> frozenset[str]:
        return frozenset(node for node, each in copies.items() if each and each <= nodes)

    asked = document.question
    sizes = {node: {document.dimensions.get(n) for n in each} for node, each in copies.items()}
    return Document(
        diagram.rolled,
        {node: place for node, place in diagram.positions.items() if node in copies},
        {node: label for node, label in document.labels.items() if node in copies},
        Question(all_in(asked.a), all_in(asked.b), all_in(asked.given)),
        all_in(document.latent),
        dimensions={
            n: size for n, each in sizes.items() if len(each) == 1 and (size := each.pop())
        },
    )


def shortened(diagram: Diagram) -> Diagram:
    """m_{1:K} → x is drawn as m_k → x, an edge that leaves the plate."""
    whole = {f"{plate.first}:{plate.last}": plate.index for plate in reversed(diagram.plates)}
    rolled, indices = diagram.rolled, diagram.indices
    spelt = {diagram.all_of(node): node for node in rolled.nodes if not diagram.refers(node)}

    def short(node: str) -> str:
        name = spelt.get(node) or subscripts.rewritten(node, indices, lambda t: whole.get(t, t))
        had = subscripts.terms_of(node, indices)
        added = [term for term in subscripts.terms_of(name, indices) if term not in had]
        near = (subscripts.terms_of(each, indices) for each in (node, *rolled.neighbours(node)))
        taken = {letter for terms in near for t in terms for letter in subscripts.letters_of(t)}
        return name if taken.isdisjoint(added) and len(set(added)) == len(added) else node

    names = {node: short(node) if diagram.refers(node) else node for node in rolled.nodes}
    edges = [(names[parent], names[child]) for parent, child in rolled.edges]
    try:
        return replace(diagram, rolled=Dag(names.values(), edges))
    except ValueError:  # a cycle, which unrolling names better
        return diagram


def redrawn(
    document: Document, diagram: Diagram, origins: Mapping[str, str] | None = None
) -> Document:
    """With another diagram. `origins` has the old node for each copy that takes one's place."""
    dag, old = diagram.unrolled, document.dag
    origin = {node: (origins or {}).get(node, node) for node in dag.nodes}
    origin = {node: source for node, source in origin.items() if source in old}
    heir = {source: node for node, source in reversed(origin.items())}  # the first copy
    asked = document.question

    def heirs(nodes: Iterable[str]) -> frozenset[str]:
        return frozenset(heir[node] for node in nodes if node in heir)

    def all_copies(nodes: frozenset[str]) -> frozenset[str]:
        """If all the copies were observed, a new one is too."""
        kept = {node for node, source in origin.items() if source in nodes}
        for copies in map(diagram.copies, diagram.variables):
            known = [copy for copy in copies if copy in origin]
            kept.update(copies if known and kept.issuperset(known) else ())
        return frozenset(kept)

    a, b = heirs(asked.a), heirs(asked.b)

    def inherited(said: Mapping[str, Value]) -> dict[str, Value]:
        """What all the copies had in common, a new one has too."""
        kept = {node: said[source] for node, source in origin.items() if source in said}
        for copies in map(diagram.copies, diagram.variables) if kept else ():
            known = [kept.get(copy) for copy in copies if copy in origin]
            if known and (common := known[0]) is not None and known.count(common) == len(known):
                kept |= dict.fromkeys(copies, common)
        return kept

    after = replace(
        _inheriting(document, diagram, origin) if origins else tables.with_dag(document, dag),
        diagram=diagram if diagram.plates else None,
        positions={n: document.positions[n] for n in dag.nodes if n in document.positions},
        labels={node: label for node, label in document.labels.items() if node in dag},
        question=Question(a, b, all_copies(asked.given) - a - b),
        latent=all_copies(document.latent),
        states=inherited(document.states),
        values=inherited(document.values),
        dimensions=inherited(document.dimensions),
    )
    was = document.diagram
    is_resized = was and (was.rolled, was.plates) == (diagram.rolled, diagram.plates) and old != dag
    return _with_shared(after, document) if is_resized else after


def _inheriting(document: Document, diagram: Diagram, origin: Mapping[str, str]) -> Document:
    """Each node has the factors of its origin, wherever its parents come from those."""
    dag, old = diagram.unrolled, document.dag
    heirs: dict[str, list[str]] = {}
    for node, source in origin.items():
        heirs.setdefault(source, []).append(node)
    kept, gaussians, q = {}, {}, {}
    for node, source in origin.items():
        before, now = old.parents(source), {p: origin.get(p, "") for p in dag.parents(node)}
        if source in document.tables and sorted(before) == sorted(now.values()):
            kept[node] = document.tables[source].transpose(*map(before.index, now.values()), -1)
        if own := document.gaussians.get(source):
            weights = {parent: own.weights.get(was, 1.0) for parent, was in now.items()}
            gaussians[node] = replace(own, weights=weights)
        if source in document.q:
            parents = (heir for parent in document.q[source] for heir in heirs.get(parent, ()))
            q[node] = by_name(p for p in parents if _in_step(document, diagram, p, node))
    return replace(document, dag=dag, tables=kept, gaussians=gaussians, q=q)


def _in_step(old: Document, diagram: Diagram, one: str, other: str) -> bool:
    """Whether two copies are at the same place in each plate that is new and holds them both."""
    first, second = (diagram.copy_settings[node] for node in (one, other))
    had = old.diagram.indices if old.diagram else {}
    return all(first[i] == second[i] for i in first.keys() & second.keys() if i not in had)


def _with_shared(resized: Document, before: Document) -> Document:
    """What was said of all the copies is said again, of those that there are now."""
    dag, old = resized.dag, before.dag
    changed = {n for n in dag.nodes if n not in old or old.parents(n) != dag.parents(n)}
    blank = Document(dag, states=resized.states, diagram=resized.diagram)
    shared = [each for each in numbers.for_all_copies(before) if each.kind != "states"]
    apart = resized.q.keys() - {copy for each in shared if each.kind == "q" for copy in each.copies}
    written = {**resized.q_as_written, **{node: resized.q[node] for node in apart}}
    resized = replace(resized, dormant=(), q_as_written=written)
    for each in shared:
        with suppress(GraphError):  # such as rows for m_{1:K}, which are too few for a larger K
            read = numbers.read(blank, numbers.split("\n".join(each.lines))[1])
            held = {n: table for n, table in read.compact_tables.compact.items() if n in changed}
            gaussians = {n: gaussian for n, gaussian in read.gaussians.items() if n in changed}
            resized = replace(
                resized,
                tables=Tables({**resized.compact_tables.compact, **held}),
                gaussians={**resized.gaussians, **gaussians},
                q={**resized.q, **read.q},
                q_as_written={**resized.q_as_written, **read.q_as_written},
                dormant=(*resized.dormant, *read.dormant),
            )
    return resized

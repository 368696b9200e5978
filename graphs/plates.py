"""Plates: a plate stands for N copies of what it holds, as in p(θ) Πₙ p(sₙ) p(oₙ|sₙ,θ).

The diagram is only shorthand. It has one s_n, so it cannot say whether s_1 ⊥ s_2; questions are
asked of the unrolled graph. Three rules unroll it:

1. A node is in each plate whose index is in its subscript, and has a copy for each value.
2. An edge is repeated for each value of the indices at its two ends. So it joins like with like
   within a plate, and all the copies to whatever is outside.
3. s_{t-1}, s_T and m_{1:K} are no variables of their own. They refer to those copies that exist.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

from graphs.dag import Dag, Edge
from graphs.factors import Factor, Probability
from graphs.support import subscripts
from graphs.support.errors import GraphError, quote
from graphs.support.limits import MAX_EDGES, MAX_NODES, check_counts
from graphs.support.names import by_name, name_key
from graphs.support.typeset import Labels

DEFAULT_SIZE = 3  # the fewest copies in which one has another on each side
MOST_STEPS = 3 * MAX_EDGES  # of unrolling, counting those that repeat or find no copy


@dataclass(frozen=True)
class Plate:
    index: str
    last: str  # a size such as N or T-1, or a number
    first: int = 1

    @property
    def label(self) -> str:
        return f"{self.index} = {self.first}…{self.last}"


@dataclass(frozen=True)
class Product:
    """Π over a plate or, with none, the whole right side of the factorization."""

    plate: Plate | None
    factors: tuple[Factor, ...]
    inner: tuple["Product", ...]

    def latex(self, labels: Labels | None = None) -> str:
        p = self.plate
        sign = [rf"\prod_{{{p.index}={p.first}}}^{{{p.last}}}"] if p else []
        closed = [rf"\left[ {each.latex(labels)} \right]" for each in self.inner[:-1]]
        rest = [each.latex(labels) for each in self.inner[-1:]]
        return " ".join([*sign, *(each.latex(labels) for each in self.factors), *closed, *rest])

    def __str__(self) -> str:
        p = self.plate
        sign = [f"∏_{{{p.index}={p.first}}}^{{{p.last}}}"] if p else []
        return " ".join([*sign, *map(str, self.factors), *map(str, self.inner)])


class RolledFamily(NamedTuple):
    """A copy and its parents in the diagram's names: s_t, with s_{t-1} and theta."""

    variable: str
    parents: tuple[str, ...]  # one for each parent of the copy, so a range is there several times


@dataclass(frozen=True)
class Diagram:
    """A graph with plates, as it is drawn. Ask questions of `unrolled`, never of `rolled`."""

    rolled: Dag
    plates: tuple[Plate, ...]
    sizes: Mapping[str, int] = field(default_factory=dict)  # those that are not DEFAULT_SIZE
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # of `rolled`
    is_rolled: bool = True  # which of the two a picture shows

    @cached_property
    def indices(self) -> dict[str, Plate]:
        return {plate.index: plate for plate in self.plates}

    @cached_property
    def all_sizes(self) -> dict[str, int]:
        letters = (size for plate in self.plates for size in subscripts.letters_of(plate.last))
        return {size: self.sizes.get(size, DEFAULT_SIZE) for size in letters}

    @property
    def sizes_text(self) -> str:
        return ", ".join(f"{size} = {value}" for size, value in self.all_sizes.items())

    def resized(self, sizes: Mapping[str, int]) -> "Diagram":
        for size, value in sizes.items():
            if size not in self.all_sizes:
                raise GraphError(f"No plate has the size {quote(size)}.")
            if value < 1:
                raise GraphError(f"A plate needs at least one copy, so {size} cannot be {value}.")
        wanted = self.all_sizes | {size: min(n, 10**9) for size, n in sizes.items()}
        return replace(self, sizes={size: n for size, n in wanted.items() if n != DEFAULT_SIZE})

    def like(self, sizes: Mapping[str, int]) -> "Diagram":
        """With another diagram's sizes, where it has the same and does not set them itself."""
        return self.resized(
            {s: n for s, n in sizes.items() if s in self.all_sizes} | dict(self.sizes)
        )

    def shown(self, positions: Mapping[str, tuple[float, float]], is_rolled: bool) -> "Diagram":
        """Drawn another way, which does not unroll it again."""
        same = copy(self)
        vars(same).update(positions=positions, is_rolled=is_rolled)
        return same

    def values(self, index: str) -> range:
        plate = self.indices[index]
        return range(plate.first, (subscripts.value(plate.last, self.all_sizes) or 0) + 1)

    def plates_of(self, node: str) -> list[str]:
        """The indices of the plates that hold it."""
        terms = subscripts.terms_of(node, self.indices)
        return [index for index in self.indices if index in terms]

    @cached_property
    def members(self) -> dict[str, frozenset[str]]:
        """The nodes in each plate, by index. A plate comes before those that are nested in it."""
        held = {node: self.plates_of(node) for node in self.rolled.nodes}
        found = {i: frozenset(node for node in held if i in held[node]) for i in self.indices}
        return dict(sorted(found.items(), key=lambda item: -len(item[1])))

    def refers(self, name: str) -> bool:
        """Whether it is like s_{t-1}, s_T or m_{1:K}."""
        terms = set(subscripts.terms_of(name, self.indices)) - self.indices.keys()
        known = self.indices.keys() | self.all_sizes.keys()
        return any(":" in term or known.intersection(subscripts.letters_of(term)) for term in terms)

    def settings(self, *names: str) -> Iterator[dict[str, int]]:
        """Each choice of values for the indices that the names use."""
        used = {index: self.values(index) for index in self._used(names)}
        check_counts(edges=prod(max(len(values), 1) for values in used.values()))
        return (dict(zip(used, each, strict=True)) for each in product(*used.values()))

    def _used(self, names: Iterable[str]) -> list[str]:
        terms = (term for name in names for term in subscripts.terms_of(name, self.indices))
        letters = {letter for term in terms for letter in subscripts.letters_of(term)}
        return [index for index in self.indices if index in letters]

    def at(self, name: str, setting: Mapping[str, int]) -> list[str]:
        """The name with numbers put in: one name, or several for a range."""
        values = (*self.all_sizes.items(), *setting.items())
        gapped, spans = subscripts.with_numbers(name, tuple(self.indices), values)
        check_counts(nodes=prod(map(len, spans)))
        return [_filled(gapped, numbers) for numbers in product(*spans)] if spans else [gapped]

    @cached_property
    def _own_copies(self) -> dict[str, list[str]]:
        own = [node for node in self.rolled.nodes if not self.refers(node)]
        counts = [prod(len(self.values(i)) for i in self.plates_of(node)) for node in own]
        check_counts(nodes=max([*counts, sum(counts) // 2]))  # x_i and x_j may be the same copies
        return {n: [self.at(n, setting)[0] for setting in self.settings(n)] for n in own}

    def copies(self, name: str) -> list[str]:
        """The nodes of the unrolled graph that a name such as s_n or s_{1:N} stands for."""
        if name in self._own_copies:
            return self._own_copies[name]
        found: dict[str, None] = {}
        for setting in self.settings(name):
            names = self.at(name, setting)
            found |= dict.fromkeys(each for each in names if each in self.unrolled)
        return list(found)

    @cached_property
    def variables(self) -> frozenset[str]:
        """The nodes of the diagram that are more than another name for some copies."""
        claimed: set[str] = set()
        found = set()
        own = self._own_copies
        for node in sorted(own, key=lambda n: (not self.rolled.parents(n), -len(own[n]))):
            if not own[node] or not claimed.issuperset(own[node]):
                found.add(node)
                claimed.update(own[node])
        return frozenset(found)

    @cached_property
    def unrolled(self) -> Dag:
        self._check_names()
        try:
            nodes = dict.fromkeys(node for copies in self._own_copies.values() for node in copies)
            check_counts(nodes=len(nodes))
            edges = self._unroll(self.rolled.edges, nodes)
            lone = (
                n for n in self.rolled.nodes if self.refers(n) and not self.rolled.neighbours(n)
            )
            self._unroll(((node, "") for node in lone), {})  # these too are written out when used
        except GraphError:
            raise GraphError(
                f"Unrolled{' with ' * bool(self.all_sizes)}{self.sizes_text}, the graph would be "
                f"over the limit of {MAX_NODES:,} nodes or {MAX_EDGES:,} edges."
            ) from None
        return Dag(nodes, edges)

    def copies_of_edge(self, edge: Edge) -> list[Edge]:
        return list(self._unroll([edge], dict.fromkeys(self.unrolled.nodes)))

    def _unroll(self, rolled: Iterable[Edge], nodes: Mapping[str, None]) -> dict[Edge, None]:
        edges: dict[Edge, None] = {}
        steps = 0
        for ends in rolled:
            for setting in self.settings(*ends):
                parents, children = (self.at(end, setting) for end in ends)
                steps += max(len(parents), 1) * max(len(children), 1)
                check_counts(edges=max(len(edges), steps * MAX_EDGES // MOST_STEPS))
                pairs = product(parents, children)
                edges |= {(p, c): None for p, c in pairs if p in nodes and c in nodes}
        check_counts(edges=len(edges))
        return edges

    def _check_names(self) -> None:
        def shape(name: str) -> str:
            return subscripts.rewritten(name, self.indices, lambda _: "·")

        known = self.indices.keys() | self.all_sizes.keys()
        shapes = {shape(node) for node in self.rolled.nodes if not self.refers(node)}
        for node in self.rolled.nodes:
            for term in subscripts.terms_of(node, self.indices):
                if not _is_clear(term, known):
                    raise GraphError(
                        f"Cannot work out the subscript of {quote(node)}. It may hold a plate's "
                        "index, a shift such as t-1, or a range such as 1:K up to a plate's size."
                    )
            if shape(node) not in shapes:
                raise GraphError(f"{quote(node)} refers to copies of a node that is in no plate.")
        for index, members in self.members.items():
            if not members:
                raise GraphError(f"No node has {quote(index)} in a subscript: its plate is empty.")

    def all_of(self, node: str, but: Iterable[str] = ()) -> str:
        """m_k as m_{1:K}, for each index but these."""
        free = {i: f"{p.first}:{p.last}" for i, p in self.indices.items() if i not in but}
        return subscripts.rewritten(node, self.indices, lambda term: free.get(term, term))

    def as_written(self, edge: Edge) -> Edge:
        """The edge as its child's factor has it: m_k → x_{t+1} is m_{1:K} → x_t."""
        parent, child = self._looking_back(edge)
        return self.all_of(parent, but=self.plates_of(child)), child

    @cached_property
    def written_parents(self) -> dict[str, set[str]]:
        """For each variable, and for any single copy that an edge points to."""
        parents: dict[str, set[str]] = {n: set() for n in self.rolled.order if n in self.variables}
        for parent, child in map(self.as_written, self.rolled.edges):
            parents.setdefault(child, set()).add(parent)
        return parents

    @cached_property
    def copy_settings(self) -> dict[str, dict[str, int]]:
        """The values of the indices in each copy."""
        each = (zip(self.copies(n), self.settings(n), strict=True) for n in by_name(self.variables))
        return dict(pair for pairs in each for pair in pairs)

    @cached_property
    def families(self) -> dict[str, RolledFamily]:
        """For each copy. A parent that it alone has keeps its own name."""
        found = {}
        for variable in by_name(self.variables):
            written = by_name(self.written_parents[variable])
            for node in self.copies(variable):
                setting = self.copy_settings[node]
                names = {each: name for name in written for each in self.at(name, setting)}
                parents = tuple(names.get(each, each) for each in self.unrolled.parents(node))
                found[node] = RolledFamily(variable, parents)
        return found

    def awaits(self, variable: str, parents: Collection[str]) -> bool:
        """Whether the diagram gives it these parents, though no copy has them all at this size."""
        wanted = set(parents)
        if variable not in self.variables or not wanted <= self.written_parents[variable]:
            return False
        return not any(wanted <= parents for parents in self._sets_of_parents.get(variable, ()))

    @cached_property
    def _sets_of_parents(self) -> dict[str, set[frozenset[str]]]:
        found: dict[str, set[frozenset[str]]] = {}
        for variable, parents in self.families.values():
            found.setdefault(variable, set()).add(frozenset(parents))
        return found

    def is_rolled_name(self, name: str) -> bool:
        """Whether it is like s_t, s_{t-1} or m_{1:K}, and so stands for copies."""
        return bool(self.plates_of(name)) or self.refers(name)

    @property
    def joint(self) -> Probability:
        return Probability(by_name(map(self.all_of, self.variables)))

    @cached_property
    def product(self) -> Product | None:
        """The factorization with Π. None if a copy has parents that the others lack."""
        parents = self.written_parents
        if not self.variables.issuperset(parents):
            return None
        edges = [(parent, child) for child in parents for parent in parents[child]]
        if (
            sum(len(self.copies(node)) for node in parents) != len(self.unrolled.nodes)
            or any(set(self._used([p])) - set(self.plates_of(child)) for p, child in edges)
            or self._unroll(edges, dict.fromkeys(self.unrolled.nodes)).keys()
            != set(self.unrolled.edges)
        ):
            return None
        factors = [Factor(node, tuple(sorted(of, key=name_key))) for node, of in parents.items()]
        return self._nested(factors, ())

    def _looking_back(self, edge: Edge) -> Edge:
        """s_t → s_{t+1} as s_{t-1} → s_t."""
        parent, child = edge
        for term in subscripts.terms_of(child):
            if (match := subscripts.SHIFTED.fullmatch(term)) and match[1] in self.indices:
                by = -int(match[2] or 0)
                parent, child = (moved(n, self.indices, match[1], by) for n in (parent, child))
        return parent, child

    def _nested(self, factors: list[Factor], outer: tuple[str, ...]) -> Product:
        groups: dict[str, list[Factor]] = {"": []}
        for factor in factors:
            held = (i for i, nodes in self.members.items() if factor.node in nodes)
            groups.setdefault(next((i for i in held if i not in outer), ""), []).append(factor)
        inner = tuple(self._nested(group, (*outer, i)) for i, group in groups.items() if i)
        return Product(self.indices[outer[-1]] if outer else None, tuple(groups[""]), inner)


@dataclass(frozen=True)
class Nest:
    index: str
    own: frozenset[str]  # in none of the inner plates
    inner: list["Nest"]


def nests(members: Mapping[str, frozenset[str]]) -> list[Nest]:
    """The plates as a tree, given the largest first. One that crosses another is left out."""
    found: list[Nest] = []
    taken: set[str] = set()
    for place, (index, nodes) in enumerate(members.items(), 1):
        if taken.isdisjoint(nodes):
            taken |= nodes
            inner = nests({i: each for i, each in [*members.items()][place:] if each <= nodes})
            own = nodes.difference(*(members[each.index] for each in inner))
            found.append(Nest(index, own, inner))
    return found


def moved(name: str, indices: Iterable[str], index: str, by: int, to: str = "") -> str:
    """The name with t+`by` in the place of t, and then with the index called `to`."""
    return subscripts.rewritten(name, [*indices], lambda t: subscripts.shifted(t, index, by, to))


def _filled(gapped: str, numbers: Iterable[int]) -> str:
    for number in numbers:
        start = gapped.index("\0")
        alone = gapped[start - 1 : start + 2] == "{\0}"
        gapped = gapped.replace("{\0}" if alone else "\0", str(number), 1)
    return gapped


def _is_clear(term: str, known: set[str]) -> bool:
    """A word is part of the name, but 2n, n-m or z_n would have to be worked out."""
    values = dict.fromkeys(known, 1)
    if ":" in term:
        ends = term.split(":")
        return len(ends) == 2 and all(subscripts.value(end, values) is not None for end in ends)
    words = "".join(c if c.isalpha() else " " for c in term).split()
    return subscripts.value(term, values) is not None or known.isdisjoint(words)

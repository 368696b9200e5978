"""The posterior of every node at once, by a junction tree (Lauritzen and Spiegelhalter, 1988).

Eliminating the nodes in a good order gives a tree of cliques. Each holds its own nodes, which are
summed out there, and a separator, which it shares with its parent.

    up:    ψ = Π tables · Π messages     message = Σ_own ψ     p(own | separator, e) = ψ / message
    down:  p(clique | e) = p(own | separator, e) · p(separator | e)

The way up adds logarithms, so that no amount of evidence underflows. The tree depends only on the
graph and the numbers of states, and is kept for the next question.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from string import ascii_letters

import numpy as np

from graphs.dag import Dag
from graphs.document import Table
from graphs.elimination import families, greedy_steps
from graphs.probability.network import Network
from graphs.question import known
from graphs.support.errors import GraphError
from graphs.support.limits import MAX_HELD, check_cost
from graphs.tables import state_index

Shape = tuple[int, ...]
MOST_BLAMED = 12  # observations among which the impossible ones are sought


class ImpossibleEvidenceError(GraphError):
    """`evidence` is the part of what was observed that has probability 0."""

    def __init__(self, evidence: Mapping[str, str]) -> None:
        self.evidence = dict(evidence)
        events = [f"{node} = {state}" for node, state in evidence.items()]
        listed = " and ".join(events[:MOST_BLAMED]) + " and the rest" * (len(events) > MOST_BLAMED)
        happens = "never happens" if len(events) == 1 else "never happen together"
        super().__init__(
            f"The evidence is impossible: by the tables, {listed} {happens}. "
            "Nothing is defined given an event of probability 0."
        )


@dataclass(frozen=True)
class Posteriors:
    of: Mapping[str, Table]  # p(node | evidence), a number for each state
    log_evidence: float  # log p(evidence)


@dataclass
class _Clique:
    nodes: tuple[str, ...]  # in the order of elimination, so its own come first
    shape: Shape
    own: int = 1
    tables: list[tuple[str, Shape, Shape]] = field(default_factory=list)
    """Each node whose table is here, with the order of axes and the shape that make it fit."""
    parent: int | None = None
    parent_shape: Shape = ()
    """The parent's, with neighbouring axes merged, since NumPy is slow on many short ones."""
    message_shape: Shape = ()  # the same, with 1 for the axes outside the separator
    to_separator: str = ""  # for einsum, such as abc->b


def posteriors(
    network: Network, evidence: Mapping[str, str], nodes: Iterable[str] | None = None
) -> Posteriors:
    """p(x | evidence) for every node x, or for at least these nodes, which may be far cheaper."""
    dag = network.dag
    observed = known(dag, evidence)
    if nodes is not None:  # a node that is no ancestor of these sums to 1
        wanted = known(dag, nodes) | observed
        dag = dag.subgraph(dag.ancestors(*wanted) | wanted)
    tree = _plan(dag, tuple(len(network.states[node]) for node in dag.order))
    conditionals, log_evidence = _up(tree, network, evidence)
    if log_evidence == -math.inf:
        raise ImpossibleEvidenceError(_to_blame(tree, network, evidence))
    return Posteriors(_down(tree, conditionals), log_evidence)


def _up(
    tree: Sequence[_Clique], network: Network, evidence: Mapping[str, str]
) -> tuple[list[Table], float]:
    """p(own | separator, evidence) for each clique, as a matrix, and log p(evidence)."""
    logs = [np.zeros(clique.shape) for clique in tree]
    conditionals, log_evidence = [], 0.0
    with np.errstate(divide="ignore"):
        for clique, log in zip(tree, logs, strict=True):
            for node, axes, shape in clique.tables:
                table = network.table(node)
                if node in evidence:
                    states = network.states[node]
                    seen = state_index(states, node, evidence[node])
                    table = table * (np.arange(len(states)) == seen)
                log += np.log(table).transpose(axes).reshape(shape)
            psi = log.reshape(math.prod(clique.shape[: clique.own]), -1)
            top = psi.max(0, initial=-1e300)
            psi -= top
            total = np.exp(psi, out=psi).sum(0)  # at least 1, or 0 if the separator is impossible
            psi /= np.maximum(total, 1)
            conditionals.append(psi)
            message = np.log(total) + top
            if clique.parent is None:
                log_evidence += float(message[0])
            else:
                parent = logs[clique.parent].reshape(clique.parent_shape)
                parent += message.reshape(clique.message_shape)
    return conditionals, log_evidence


def _down(tree: Sequence[_Clique], beliefs: list[Table]) -> dict[str, Table]:
    found = {}
    for clique, belief in zip(reversed(tree), reversed(beliefs), strict=True):
        if clique.parent is not None:
            parent = beliefs[clique.parent].reshape(clique.parent_shape)
            belief *= np.einsum(clique.to_separator, parent).ravel()
        own = belief.sum(1).reshape(clique.shape[: clique.own])
        for node in clique.nodes[: clique.own]:
            found[node] = own.reshape(len(own), -1).sum(1)
            own = own.sum(0)
    return found


def _to_blame(
    tree: Sequence[_Clique], network: Network, evidence: Mapping[str, str]
) -> Mapping[str, str]:
    """Drop each observation without which the rest is still impossible."""
    for node in list(evidence)[:MOST_BLAMED]:
        rest = {each: state for each, state in evidence.items() if each != node}
        if _up(tree, network, rest)[1] == -math.inf:
            evidence = rest
    return evidence


@lru_cache(maxsize=64)
def _plan(dag: Dag, sizes: Shape) -> tuple[_Clique, ...]:
    """The cliques, each before its parent."""
    size = dict(zip(dag.order, sizes, strict=True))
    steps, entries = [], 0
    for node, neighbours in greedy_steps(families(dag), size):
        steps.append((node, neighbours))
        entries += size[node] * math.prod(size[each] for each in neighbours)
        check_cost(entries // 2, MAX_HELD, "or more numbers in memory at once")
    turn = {node: i for i, (node, _) in enumerate(steps)}

    home: dict[str, _Clique] = {}  # where each node is summed out
    by_separator: dict[tuple[str, ...], _Clique] = {}
    for node, neighbours in steps:
        nodes = (node, *sorted(neighbours, key=turn.__getitem__))
        if clique := by_separator.pop(nodes, None):  # it holds all of these already
            clique.own += 1
        home[node] = clique or _Clique(nodes, tuple(size[each] for each in nodes))
        by_separator[nodes[1:]] = home[node]
    last = [node for node, clique in home.items() if node == clique.nodes[clique.own - 1]]
    tree = tuple(home[node] for node in last)
    place = {clique.nodes[0]: i for i, clique in enumerate(tree)}

    for clique in tree:
        if separator := clique.nodes[clique.own :]:
            parent = home[separator[0]]
            clique.parent = place[parent.nodes[0]]
            for shared, run in groupby(parent.nodes, separator.__contains__):
                length = math.prod(size[node] for node in run)
                clique.parent_shape += (length,)
                clique.message_shape += (length if shared else 1,)
            letters = ascii_letters[: len(clique.parent_shape)]
            kept = (
                a for a, length in zip(letters, clique.message_shape, strict=True) if length > 1
            )
            clique.to_separator = f"{letters}->{''.join(kept)}"
    for family in families(dag):
        clique = home[min(family, key=turn.__getitem__)]
        axes = tuple(family.index(node) for node in clique.nodes if node in family)
        shape = tuple(size[node] if node in family else 1 for node in clique.nodes)
        clique.tables.append((family[-1], axes, shape))
    return tree

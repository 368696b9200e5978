"""A graph with a table p(x | pa(x)) for each of its nodes."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from math import prod

import numpy as np

from graphs.dag import Dag
from graphs.document import Document, Table
from graphs.formats.draft import some
from graphs.support.errors import GraphError
from graphs.support.limits import MAX_HELD, check_cost
from graphs.support.names import by_name
from graphs.tables import is_complete, shape_of


@dataclass(frozen=True)
class Network:
    dag: Dag
    states: Mapping[str, tuple[str, ...]]
    table: Callable[[str], Table]
    """p(node | parents): an axis for each of `dag.parents(node)`, and the node's own last.

    Made on request, since a table doubles with each parent and a question needs only some.
    """

    def check_size(self, nodes: Iterable[str]) -> None:
        """Refuse tables that are too large together, before any is made."""
        families = ((node, *self.dag.parents(node)) for node in nodes)
        entries = sum(prod(len(self.states[each]) for each in family) for family in families)
        check_cost(entries, MAX_HELD, "numbers in its tables")


def network_of(document: Document) -> Network | None:
    """The document's own tables, if it has them all."""
    dag = document.dag
    complete = dag.nodes and all(is_complete(document, node) for node in dag.nodes)
    return network_for(document, dag.nodes) if complete else None


def check_unmixed(document: Document) -> None:
    discrete = [n for n in document.dag.order if n in document.tables or n in document.states]
    if document.gaussians and discrete:
        gaussians = by_name(document.gaussians)
        raise GraphError(
            f"This graph mixes Gaussians ({some(gaussians)}) with states or tables "
            f"({some(discrete)}). Its posteriors are in general neither, so it gets formulas and "
            "verdicts, but no numbers."
        )


def network_for(document: Document, nodes: Iterable[str]) -> Network:
    """These nodes and their ancestors, which is all that their joint depends on."""
    check_unmixed(document)
    dag, wanted = document.dag, set(nodes)
    part = dag.subgraph(dag.ancestors(*wanted) | wanted)
    if missing := [node for node in part.order if not is_complete(document, node)]:
        raise GraphError(f"This needs numbers that are missing from the table of {some(missing)}.")

    states = {node: document.states_of(node) for node in part.nodes}
    return Network(part, states, partial(_own_table, document))


def _own_table(document: Document, node: str) -> Table:
    """With rows that sum to 1 exactly, since files print a third as 0.3333333."""
    table = document.compact_tables.compact[node]
    blocks = tuple(
        block._replace(data=(block.numbers / block.numbers.sum(-1, keepdims=True)).tobytes())
        for block in table.blocks
    )
    return table._replace(blocks=blocks).expanded()


def made_up_network(document: Document, seed: int) -> Network:
    """The document's own numbers, with random ones wherever one is missing."""

    def table(node: str) -> Table:
        if is_complete(document, node):
            return _own_table(document, node)
        shape = shape_of(document, node)
        if set(shape) == {2}:
            random = _strong_table(document.dag, seed, node)
        else:
            random = generator(seed, node).dirichlet([0.7] * shape[-1], shape[:-1]) + 0.01
        own = document.tables.get(node, np.full(shape, np.nan))
        random = random * np.isnan(own)
        left = np.maximum(0, 1 - np.nansum(own, -1, keepdims=True))
        whole = np.nan_to_num(own) + left * random / np.maximum(random.sum(-1, keepdims=True), 1e-9)
        return np.asarray(whole / whole.sum(-1, keepdims=True))

    dag = document.dag
    return Network(dag, {node: document.states_of(node) for node in dag.nodes}, table)


def generator(seed: int, name: str) -> np.random.Generator:
    """A stream of random numbers for each name, which no other name's use disturbs."""
    return np.random.default_rng([seed, *hashlib.sha256(name.encode()).digest()[:8]])


def random_network(dag: Dag, seed: int) -> Network:
    """Binary nodes with strong random tables."""
    return Network(dag, dict.fromkeys(dag.nodes, ("0", "1")), partial(_strong_table, dag, seed))


def _strong_table(dag: Dag, seed: int, node: str) -> Table:
    """Each parent pushes the log-odds firmly one way or the other; each row adds its own noise.

    Uniformly random rows often nearly agree, and dependence then fades within a few edges.
    A node's table depends on its name, so editing one part of a graph leaves the rest alone.
    """
    random = generator(seed, node)
    log_odds = np.zeros(())
    for _ in dag.parents(node):
        push = random.choice([-1, 1]) * random.uniform(1.6, 2.6)
        log_odds = np.add.outer(log_odds, [-push, push])
    log_odds = log_odds + random.uniform(-0.6, 0.6, log_odds.shape)
    one = np.round(0.03 + 0.94 / (1 + np.exp(-log_odds)), 4)
    return np.stack([1 - one, one], axis=-1)

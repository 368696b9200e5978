"""A graph with a table p(x | pa(x)) for each of its nodes."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from graphs.dag import Dag
from graphs.document import Document

Table = NDArray[np.float64]


@dataclass(frozen=True)
class Network:
    dag: Dag
    states: Mapping[str, tuple[str, ...]]
    table: Callable[[str], Table]
    """p(node | parents): an axis for each of `dag.parents(node)`, and the node's own last.

    Made on request, since a table doubles with each parent and a question needs only some.
    """


def network_of(document: Document) -> Network | None:
    """The tables that came with a file, if it has them all. Rows are rescaled to sum to 1."""
    if not document.tables or any(node not in document.tables for node in document.dag.nodes):
        return None

    def table(node: str) -> Table:
        rounded = document.tables[node]  # files print a third as 0.333
        return np.asarray(rounded / rounded.sum(-1, keepdims=True))

    return Network(document.dag, document.states, table)


def random_network(dag: Dag, seed: int) -> Network:
    """Binary nodes with strong random tables."""
    return Network(dag, dict.fromkeys(dag.nodes, ("0", "1")), partial(_strong_table, dag, seed))


def _strong_table(dag: Dag, seed: int, node: str) -> Table:
    """Each parent pushes the log-odds firmly one way or the other; each row adds its own noise.

    Uniformly random rows often nearly agree, and dependence then fades within a few edges.
    A node's table depends on its name, so editing one part of a graph leaves the rest alone.
    """
    random = np.random.default_rng([seed, *hashlib.sha256(node.encode()).digest()[:8]])
    log_odds = np.zeros(())
    for _ in dag.parents(node):
        push = random.choice([-1, 1]) * random.uniform(1.6, 2.6)
        log_odds = np.add.outer(log_odds, [-push, push])
    log_odds = log_odds + random.uniform(-0.6, 0.6, log_odds.shape)
    one = np.round(0.03 + 0.94 / (1 + np.exp(-log_odds)), 4)
    return np.stack([1 - one, one], axis=-1)

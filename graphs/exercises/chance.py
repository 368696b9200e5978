"""Random draws that come out the same on every machine and in every version of Python.

Python promises that for `Random.random` alone, so `choice`, `shuffle` and `sample` are not used.
Nor is a set ever drawn from: its order changes from one run to the next.
"""

import random
from collections.abc import Sequence
from itertools import combinations
from typing import TypeVar

from graphs.dag import Dag

T = TypeVar("T")

LETTERS = "DEFGHJKL"  # A, B and C name the three sets, and I looks like the bar in p(H|I)
MOST_PARENTS = 3
MOST_LAYERS = 5


class Chance:
    def __init__(self, *seed: object) -> None:
        self._uniform = random.Random("/".join(map(str, seed))).random

    def choose(self, options: Sequence[T]) -> T:
        return options[int(self._uniform() * len(options))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._uniform())

    def dag(self, nodes: int, edges: int) -> Dag:
        """A graph in one piece that is easy to read, and whose names say nothing of its order."""
        while True:
            names = self.shuffled(LETTERS[:nodes])
            tree = [(self.choose(names[:i]), names[i]) for i in range(1, nodes)]
            others = [pair for pair in combinations(names, 2) if pair not in tree]
            links = tree + self.shuffled(others)[: edges - len(tree)]
            rank = self.shuffled(names).index
            arrows = [(m, n) if rank(m) < rank(n) else (n, m) for m, n in links]
            dag = Dag(sorted(names), sorted(arrows))
            parents = max(len(dag.parents(node)) for node in names)
            if parents <= MOST_PARENTS and len(dag.layers) <= MOST_LAYERS:
                return dag

"""Three binary variables in exact fractions, where "equal" means equal."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphs.dag import Dag

Row = tuple[str, tuple[int, ...]]  # a node, and the values of its parents


def rows(dag: Dag) -> list[Row]:
    """The rows of all the tables, parents first."""
    return [(node, row) for node in dag.order for row in np.ndindex((2,) * len(dag.parents(node)))]


def joint(
    dag: Dag, chances: Mapping[Row, float], axes: tuple[str, str, str], *, observed: bool
) -> NDArray[Any]:
    """The joint over `axes`, from each row's p(node = 1 | parents), read as a decimal.

    Unless the third is `observed`, it is summed out and leaves an axis of length 1.
    """

    def factor(node: str, value: Mapping[str, int]) -> Fraction:
        one = Fraction(str(chances[node, tuple(value[parent] for parent in dag.parents(node))]))
        return one if value[node] else 1 - one

    table = np.empty((2, 2, 2), dtype=object)
    for values in np.ndindex(table.shape):
        value = dict(zip(axes, values, strict=True))
        table[values] = math.prod(factor(node, value) for node in dag.nodes)
    return table if observed else table.sum(2, keepdims=True)

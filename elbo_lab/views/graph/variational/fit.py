"""A q with its numbers, which are worked out when they are first asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from graphs import Document, GraphError
from graphs.variational import Approximation

if TYPE_CHECKING:
    from graphs.probability import Price

NO_NUMBERS = "With numbers, you would see what this q costs. "


class FittedQ:
    def __init__(self, document: Document, q: Approximation) -> None:
        self.document, self.q = document, q
        self._steps: list[tuple[str, Price]] = []

    @cached_property
    def best(self) -> "Price | str":
        """Or else why there is none."""
        if not (self.document.gaussians or self.document.tables):
            return NO_NUMBERS
        from graphs import probability  # it loads NumPy

        try:
            return probability.ascent_for(self.document, self.q).best()
        except GraphError as error:
            return f"{error} "

    @cached_property
    def mean_gap(self) -> float | None:
        """Over all observations, if that and not the gap at these values is what q minimises."""
        if not (self.q.ignores_observations and self.document.evidence):
            return None
        mean = FittedQ(replace(self.document, values={}), self.q).best
        return None if isinstance(mean, str) else mean.gap

    @cached_property
    def _ascent(self) -> "Iterator[tuple[str, Price]]":
        from graphs import probability

        return probability.ascent_for(self.document, self.q).steps()

    def steps(self, updates: int) -> "Sequence[tuple[str, Price]]":
        """The start, and at most so many updates."""
        self._steps += islice(self._ascent, max(0, updates + 1 - len(self._steps)))
        return self._steps[: updates + 1]

    def at(self, updates: int) -> "Price | str":
        is_best = updates < 0 or isinstance(self.best, str)
        return self.best if is_best else self.steps(updates)[-1][1]

"""A set of a lecturer's own questions. It stands in for a `Series`, but it ends."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from elbo_lab.practice.sets import RULES, AnyQuestion
from graphs.exercises import Exercise
from graphs.exercises.rules import BLOCKING_RULES


@dataclass(frozen=True, eq=False)
class Posed:
    title: str
    exercises: Sequence[Exercise]
    notes: Sequence[str]
    """The lecturer's words before each question, in plain text."""

    name = "questions"

    @property
    def rules(self) -> tuple[str, ...]:
        used = {exercise.rule for exercise in self.exercises}
        if used.intersection(BLOCKING_RULES):  # a wrong answer can break any of them
            used.update(BLOCKING_RULES)
        return tuple(rule for rule in RULES if rule in used)

    def question(self, number: int) -> AnyQuestion:
        return self.exercises[number - 1]

    def name_of(self, number: int) -> str:
        """It follows from what is asked, so a mark stays with its question when others move."""
        return self._names[number - 1]

    @cached_property
    def _names(self) -> list[str]:
        names = []
        for each in self.exercises:
            answer = each.solution if isinstance(each.answer, float) else ""
            graph = sorted(each.dag.nodes), sorted(each.dag.edges)
            asked = [self.title, each.prompt, *graph, answer]
            names.append(f"own-{hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:16]}")
        return names

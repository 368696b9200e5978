"""A question on variational inference, and how an answer to it is marked."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from vae_core.exercises.arithmetic import read
from vae_core.notation import Notation

if TYPE_CHECKING:
    from vae_core.lessons import Gaussian

T = TypeVar("T")

DIRECTIONS = ("rises", "falls", "stays the same")
TOLERANCE = 0.0105
"""Two decimals are asked for, and the last may be off by one from rounding on the way."""


@dataclass(frozen=True)
class Verdict:
    right: bool | None
    """None if the answer could not be marked, which is not the same as wrong."""
    reason: str = ""


@dataclass(frozen=True)
class Problem:
    kind: ClassVar[str] = "variational"

    rule: str
    setting: str
    prompt: str
    answer: float | str
    """A number of nats, or one of the `DIRECTIONS`."""
    working: tuple[str, ...]
    slips: Mapping[str, float] = field(default_factory=dict)
    """Common mistakes, and the number that each leads to."""
    distributions: Mapping[str, "Gaussian | tuple[float, ...]"] = field(default_factory=dict)
    known: Mapping[str, float] = field(default_factory=dict)
    """The terms of the bound that the question states, by name."""

    @property
    def solution(self) -> str:
        return self.answer if isinstance(self.answer, str) else f"{signed(self.answer, '.2f')} nats"

    def spelt(self, notation: Notation) -> "Problem":
        """The same question and numbers, in these letters."""
        spell = notation.spell
        return replace(
            self,
            setting=spell(self.setting),
            prompt=spell(self.prompt),
            working=tuple(map(spell, self.working)),
            slips={spell(text): value for text, value in self.slips.items()},
            known={spell(name): value for name, value in self.known.items()},
        )

    def mark(self, typed: str) -> Verdict:
        if isinstance(self.answer, str):
            if typed not in DIRECTIONS:
                return Verdict(None, f"Choose one of: {', '.join(DIRECTIONS)}.")
            return Verdict(typed == self.answer)
        try:
            value, doubt = read(typed)
        except ValueError as error:
            return Verdict(None, str(error))
        if _close(value, self.answer):
            return Verdict(True)
        if doubt:
            return Verdict(None, doubt)
        for mistake, result in self.slips.items():
            if _close(value, result):
                return Verdict(False, mistake)
        if value == round(self.answer, 1):
            return Verdict(None, "Please give two decimals.")
        fault = f"Your answer comes to {signed(value, '.6g')}."
        if self.rule == "kl" and value < 0:
            fault = "A KL divergence is never negative."
        return Verdict(False, f"{fault} Hint: {self.working[0].removesuffix('.')}.")

    def as_json(self) -> dict[str, Any]:
        """JSON has no infinity, so an infinite answer is the text "inf"."""
        answer = "inf" if self.answer == math.inf else self.answer
        return {"prompt": f"{self.setting} {self.prompt}", "answer": answer}


def _close(value: float, target: float) -> bool:
    return math.isclose(value, target, abs_tol=TOLERANCE)


def choose(draw: random.Random, options: Sequence[T]) -> T:
    """Like `draw.choice`; but only `random` is promised to stay the same in every Python."""
    return options[int(draw.random() * len(options))]


def signed(value: float, style: str = "g") -> str:
    """A number with a real minus sign."""
    return format(value + 0.0, style).replace("-", "−").replace("inf", "∞")


def operand(value: float, style: str = "g") -> str:
    """A number that may follow an operator."""
    return f"({signed(value, style)})" if value < 0 else signed(value, style)


def normal(gaussian: "Gaussian") -> str:
    return f"N({signed(gaussian.mean)}, {gaussian.std:g}²)"

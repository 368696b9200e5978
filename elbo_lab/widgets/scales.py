"""The values that a widget can take, for checking those that come as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Number = TypeVar("Number", int, float)


@dataclass(frozen=True)
class Span(Generic[Number]):
    """The numbers between two limits: whole ones, if the limits are."""

    low: Number
    high: Number

    def read(self, text: str) -> float | None:
        try:
            number = float(text)
        except ValueError:
            return None
        value = type(self.low)(number) if self.low <= number <= self.high else None
        return value if value == number else None

    def __str__(self) -> str:
        whole = "whole " if isinstance(self.low, int) else ""
        return f"a {whole}number from {self.low:g} to {self.high:g}"


@dataclass(frozen=True)
class Options:
    values: Sequence[object]

    def read(self, text: str) -> object:
        return next((value for value in self.values if str(value) == text), None)

    def __str__(self) -> str:
        return f"one of {', '.join(map(str, self.values))}"


class Truth:
    def read(self, text: str) -> bool | None:
        return {"true": True, "false": False}.get(text.lower())

    def __str__(self) -> str:
        return "true or false"


Scale = Span[int] | Span[float] | Options | Truth
"""`read` gives the value that a text stands for, or None."""

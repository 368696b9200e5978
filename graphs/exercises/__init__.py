"""Practice questions on graphs, generated from a seed and marked by meaning.

>>> exercise = generate("order", level=2, rule="order", seed="7")
>>> exercise.mark(exercise.solution).right
True
"""

from graphs.exercises.chance import Chance
from graphs.exercises.exercise import Exercise, Mark, Reason
from graphs.exercises.generation import KINDS, generate, rules_for
from graphs.exercises.rules import RULES
from graphs.exercises.separation import FindSeparated, FindSeparator, IsSeparated
from graphs.exercises.structure import DrawGraph, GiveOrder, WriteFactorization

__all__ = [
    "KINDS",
    "RULES",
    "Chance",
    "DrawGraph",
    "Exercise",
    "FindSeparated",
    "FindSeparator",
    "GiveOrder",
    "IsSeparated",
    "Mark",
    "Reason",
    "WriteFactorization",
    "generate",
    "rules_for",
]

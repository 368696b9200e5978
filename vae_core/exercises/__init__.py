"""Short questions on variational inference, with generated numbers. No torch is loaded.

>>> problem = generate("kl", level=2, seed="7")
>>> problem.mark(problem.solution).right
True

Course links depend on the order of the random draws in this package: changing it changes the
questions that a class has been set.
"""

import random

from vae_core.exercises.problem import DIRECTIONS, Problem, Verdict
from vae_core.notation import LECTURE, Notation

__all__ = ["DIRECTIONS", "RULES", "Problem", "Verdict", "generate"]

RULES = {
    "kl": "Computing a KL",
    "bound": "log p(𝘰) = ELBO + gap",
    "direction": "Which way a term moves",
}


def generate(rule: str, level: int, seed: str, notation: Notation | None = LECTURE) -> Problem:
    """A question on one of the `RULES`, at level 1, 2 or 3. Same arguments, same question.

    With no notation, the text is left for the caller to spell.
    """
    from vae_core.exercises.direction import direction_problem  # these load NumPy
    from vae_core.exercises.divergence import kl_problem
    from vae_core.exercises.missing_term import missing_term_problem

    makers = {"kl": kl_problem, "bound": missing_term_problem, "direction": direction_problem}
    problem = makers[rule](random.Random(f"{rule}/{level}/{seed}"), level)
    return problem.spelt(notation) if notation else problem

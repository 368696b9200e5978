"""Compute a KL: of two tables, of a Gaussian to the prior, of two Gaussians, or with zeros."""

import math
import random

from vae_core.exercises.problem import TOLERANCE, Problem, choose, normal, operand, signed
from vae_core.lessons import Gaussian, discrete_kl, discrete_terms, gaussian_kl
from vae_core.lessons.distributions import STANDARD_NORMAL

MEANS = (-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2)
STDS = (0.4, 0.5, 0.6, 0.8, 1.2, 1.5, 2, 2.5)
REVERSED = (
    "That is the KL in the other direction. It is not symmetric: the first one weights the sum."
)
SIGMA = "That takes σ for the variance. In N(μ, σ²) the variance is σ squared."


def kl_problem(draw: random.Random, level: int) -> Problem:
    """Numbers are drawn until every common slip gives a clearly different result."""
    tables = level == 1 or draw.random() < 0.4
    while True:
        problem = _tables(draw, level) if tables else _gaussians(draw, level)
        kl = float(problem.answer)
        slips = problem.slips.values()
        if kl > 0.1 and not any(math.isclose(kl, slip, abs_tol=3 * TOLERANCE) for slip in slips):
            return problem


def _other_bases(kl: float) -> dict[str, float]:
    if kl == math.inf:
        return {}
    return {
        "That is in bits. Use the natural logarithm, ln.": kl / math.log(2),
        "That uses logarithms to base 10. Use the natural logarithm, ln.": kl / math.log(10),
    }


def _table(draw: random.Random, outcomes: int, least: int) -> tuple[float, ...]:
    """Probabilities in tenths, each at least `least` tenths."""
    while True:
        tenths = [choose(draw, range(least, 10)) for _ in range(outcomes - 1)]
        if least <= 10 - sum(tenths) < 10:
            return tuple(count / 10 for count in (*tenths, 10 - sum(tenths)))


def _tables(draw: random.Random, level: int) -> Problem:
    p = _table(draw, level + 1, least=0 if level == 3 else 1)
    q = _table(draw, level + 1, least=0 if level == 3 and draw.random() < 0.5 else 1)
    kl = discrete_kl(p, q)
    working = [
        "KL(p‖q) = Σ p ln(p/q)",
        "= " + " + ".join(f"{a:g} ln({a:g}/{b:g})" for a, b in zip(p, q, strict=True)),
        "= " + " + ".join(operand(term, ".4f") for term in discrete_terms(p, q)),
        f"= {signed(kl, '.4f')}",
    ]
    if 0 in p:
        working.append("A term with p = 0 counts 0.")
    if kl == math.inf:
        working.append("Where p > 0 and q = 0, the term is infinite.")
    p_text, q_text = (", ".join(f"{value:g}" for value in table) for table in (p, q))
    return Problem(
        rule="kl",
        setting=f"Over {len(p)} outcomes, p = ({p_text}) and q = ({q_text}).",
        prompt="What is KL(p‖q), in nats, to two decimals?",
        answer=kl,
        working=tuple(working),
        slips={REVERSED: discrete_kl(q, p), **_other_bases(kl)},
        distributions={"p": p, "q": q},
    )


def _gaussians(draw: random.Random, level: int) -> Problem:
    q = Gaussian(choose(draw, MEANS), choose(draw, STDS))
    mu, sigma = operand(q.mean), signed(q.std)
    if level == 2:
        p = STANDARD_NORMAL
        setting = f"The encoder gives q = {normal(q)}, and the prior is p = N(0, 1)."
        working = (
            "KL(q‖p) = ½ (μ² + σ² − 1 − ln σ²)",
            f"= ½ ({mu}² + {sigma}² − 1 − ln {q.variance:g})",
        )
    else:
        p = Gaussian(choose(draw, MEANS), choose(draw, STDS[3:]))
        apart = operand(q.mean - p.mean)
        setting = f"The encoder gives q = {normal(q)}, and the true posterior is p = {normal(p)}."
        working = (
            "For q = N(μ, σ²) and p = N(m, τ²), KL(q‖p) = ln(τ/σ) + (σ² + (μ − m)²)/(2τ²) − ½",
            f"= ln({p.std:g}/{sigma}) + ({sigma}² + {apart}²)/(2·{p.std:g}²) − ½",
        )
    kl = gaussian_kl(q, p)
    confused = gaussian_kl(Gaussian(q.mean, math.sqrt(q.std)), Gaussian(p.mean, math.sqrt(p.std)))
    return Problem(
        rule="kl",
        setting=setting,
        prompt="What is KL(q‖p), in nats, to two decimals?",
        answer=kl,
        working=(*working, f"= {kl:.4f}"),
        slips={
            REVERSED: gaussian_kl(p, q),
            SIGMA: confused,
            "That is twice the KL: the factor ½ is missing.": 2 * kl,
            **_other_bases(kl),
        },
        distributions={"p": p, "q": q},
    )

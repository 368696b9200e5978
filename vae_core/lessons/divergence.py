"""KL divergence in its three forms: a sum, an integral and an average. All in nats."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vae_core.lessons.distributions import Array, Gaussian, Mixture, running_mean, standard_noise


def normalise(weights: Sequence[float]) -> list[float]:
    """Probabilities in proportion to the weights."""
    if not all(0 <= weight < math.inf for weight in weights):
        raise ValueError("Weights must be finite and not negative.")
    total = sum(weights)
    if total == 0:
        raise ValueError("At least one weight must be above 0.")
    return [weight / total for weight in weights]


def discrete_terms(p: Sequence[float], q: Sequence[float]) -> list[float]:
    """p log(p/q) for each outcome. Single terms may be negative; their sum never is."""
    if len(p) != len(q):
        raise ValueError(f"p has {len(p)} outcomes and q has {len(q)}.")
    for name, probabilities in (("p", p), ("q", q)):
        if not math.isclose(sum(probabilities), 1, abs_tol=1e-6) or min(probabilities) < 0:
            raise ValueError(f"{name} must hold probabilities that add up to 1.")
    return [_term(p_i, q_i) for p_i, q_i in zip(p, q, strict=True)]


def _term(p: float, q: float) -> float:
    if p == 0:
        return 0.0  # the outcome never happens, and p log p → 0
    if q == 0:
        return math.inf  # it happens, yet q calls it impossible
    return p * (math.log(p) - math.log(q))


def discrete_kl(p: Sequence[float], q: Sequence[float]) -> float:
    """KL(p‖q) = Σ p log(p/q)."""
    return math.fsum(discrete_terms(p, q))


def gaussian_kl(p: Gaussian, q: Gaussian) -> float:
    """KL(p‖q) = log(σ_q/σ_p) + (σ_p² + (μ_p − μ_q)²) / 2σ_q² − ½."""
    return math.log(q.std / p.std) + (p.variance + (p.mean - q.mean) ** 2) / (2 * q.variance) - 0.5


def log_ratio(p: Gaussian | Mixture, q: Gaussian | Mixture, s: Array) -> Array:
    """log p(s) − log q(s)."""
    return p.log_density(s) - q.log_density(s)


def integrand(p: Gaussian | Mixture, q: Gaussian | Mixture, s: Array) -> Array:
    """p(s) log(p(s)/q(s)), whose signed area is KL(p‖q)."""
    return p.density(s) * log_ratio(p, q, s)


def integrated_kl(p: Gaussian | Mixture, q: Gaussian | Mixture) -> float:
    """KL(p‖q) = ∫ p log(p/q) ds, by numerical integration."""
    return p.expect(lambda s: log_ratio(p, q, s))


@dataclass(frozen=True)
class SampledKL:
    """The average of log p − log q over the first 1, 2, … draws from p."""

    averages: Array
    standard_errors: Array  # exact, not estimated from the draws


def sampled_kl(p: Gaussian, q: Gaussian, draws: int, seed: int) -> SampledKL:
    """KL(p‖q) = E_p[log p − log q] ≈ the mean of log p − log q over draws from p."""
    s = p.from_noise(standard_noise(seed, draws))
    kl = gaussian_kl(p, q)
    variance = p.expect(lambda s: (log_ratio(p, q, s) - kl) ** 2)
    return SampledKL(running_mean(log_ratio(p, q, s)), np.sqrt(variance / np.arange(1, draws + 1)))

"""Fit one Gaussian q to a mixture p, by minimising KL(p‖q) or KL(q‖p)."""

import math
from collections.abc import Callable

import numpy as np

from vae_core.lessons.ascent import ascend, milestones
from vae_core.lessons.distributions import Array, Gaussian, Mixture
from vae_core.lessons.divergence import integrated_kl

TWO_HUMPS = Mixture((Gaussian(-2.0, 0.5), Gaussian(2.0, 0.5)))

Direction = Callable[[Mixture, Gaussian], tuple[float, Array]]


def forward_kl(p: Mixture, q: Gaussian) -> tuple[float, Array]:
    """KL(p‖q), and its gradient in q's (μ, log σ). It is flat where q has p's mean and variance."""
    by_mean = p.expect(q.slope)
    by_log_std = 1 - p.expect(lambda s: (s - q.mean) ** 2) / q.variance
    return integrated_kl(p, q), np.array([by_mean, by_log_std])


def reverse_kl(p: Mixture, q: Gaussian) -> tuple[float, Array]:
    """KL(q‖p) = −H(q) − E[log p(μ + σ·ε)], and its gradient in q's (μ, log σ)."""
    by_mean = -q.expect(p.slope)
    by_log_std = -1 - q.expect(lambda s: p.slope(s) * (s - q.mean))
    return integrated_kl(q, p), np.array([by_mean, by_log_std])


def fit(direction: Direction, p: Mixture, start: Gaussian) -> list[Gaussian]:
    """Milestones of gradient descent, from the start to the nearest minimum."""

    def minus_kl(parameters: Array) -> tuple[float, Array]:
        kl, gradient = direction(p, _gaussian(parameters))
        return -kl, -gradient

    path = ascend(minus_kl, np.array([start.mean, math.log(start.std)]), longest_step=0.05)
    return [_gaussian(path[step]) for step in milestones(path)]


def sits_on_one_hump(p: Mixture, q: Gaussian) -> bool:
    """Whether q is centred on a hump, as opposed to straddling the valley between them."""
    return any(abs(q.mean - hump.mean) < hump.std for hump in p.humps)


def _gaussian(parameters: Array) -> Gaussian:
    return Gaussian(float(parameters[0]), math.exp(parameters[1]))

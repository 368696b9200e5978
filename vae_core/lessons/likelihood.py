"""Least KL is maximum likelihood: KL(p*‖p_θ) = −H(p*) − E_p*[log p_θ(o)], with p_θ = N(θ, 1)."""

import numpy as np

from vae_core.lessons.distributions import STANDARD_NORMAL, Array, Gaussian, standard_noise
from vae_core.lessons.divergence import gaussian_kl

SOURCE = Gaussian(1.0, 0.5)  # p*


def model_at(theta: float) -> Gaussian:
    """p_θ."""
    return Gaussian(theta, 1.0)


def draw_dataset(source: Gaussian, size: int, seed: int) -> Array:
    """O: `size` draws from p*. A larger dataset begins with the smaller one."""
    return source.from_noise(standard_noise(seed, size))


def kl_curve(source: Gaussian, thetas: Array) -> Array:
    """KL(p*‖p_θ) for each θ."""
    return np.array([gaussian_kl(source, model_at(theta)) for theta in thetas])


def expected_log_likelihood(source: Gaussian, thetas: Array | float) -> Array:
    """E_p*[log p_θ(o)] for each θ."""
    return _mean_log_density(source.mean, source.variance, thetas)


def average_log_likelihood(observations: Array, thetas: Array | float) -> Array:
    """(1/N) Σᵢ log p_θ(oᵢ) for each θ."""
    return _mean_log_density(observations.mean(), observations.var(), thetas)


def most_likely_theta(observations: Array) -> float:
    """The θ with the highest average log-likelihood: the observations' mean."""
    return float(observations.mean())


def _mean_log_density(mean: float, variance: float, thetas: Array | float) -> Array:
    """log p_θ is quadratic in o, so its mean needs only the mean and variance of o."""
    return STANDARD_NORMAL.log_density(mean - thetas) - variance / 2

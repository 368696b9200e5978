"""Models with one latent number: s ~ N(0, 1), o|s ~ N(weight · feature(s) + bias, 1)."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from vae_core.lessons.distributions import EPSILON, STANDARD_NORMAL, WEIGHTS, Array, Gaussian


@dataclass(frozen=True)
class Model(ABC):
    """A prior and a decoder with θ = (weight, bias). The defaults are the worked example's."""

    weight: float = 2.0
    bias: float = 0.0
    prior: ClassVar[Gaussian] = STANDARD_NORMAL

    @abstractmethod
    def feature(self, s: Array) -> Array:
        """What the decoder sees of s."""

    @abstractmethod
    def feature_slope(self, s: Array) -> Array:
        """d/ds of the feature."""

    @abstractmethod
    def evidence(self, o: Array) -> Array:
        """p(o) = ∫ p(s) p(o|s) ds, for each o."""

    def log_evidence(self, o: float) -> float:
        """log p(o)."""
        return math.log(self.evidence(np.array([o]))[0])

    def residual(self, o: Array | float, s: Array) -> Array:
        """How far o lies from the decoder's mean."""
        return o - self.weight * self.feature(s) - self.bias

    def log_likelihood(self, o: Array | float, s: Array) -> Array:
        """log p(o|s)."""
        return STANDARD_NORMAL.log_density(self.residual(o, s))

    def log_likelihood_slope(self, o: Array | float, s: Array) -> Array:
        """d/ds log p(o|s)."""
        return self.residual(o, s) * self.weight * self.feature_slope(s)

    def log_joint(self, o: float, s: Array) -> Array:
        """log p(o,s) = log p(s) + log p(o|s)."""
        return self.prior.log_density(s) + self.log_likelihood(o, s)

    def log_posterior(self, o: float, s: Array) -> Array:
        """log p(s|o) = log p(o,s) − log p(o)."""
        return self.log_joint(o, s) - self.log_evidence(o)

    def posterior_density(self, o: float, s: Array) -> Array:
        return np.exp(self.log_posterior(o, s))


class LinearGaussian(Model):
    """o|s ~ N(weight · s + bias, 1). Evidence and posterior are Gaussian, in closed form."""

    def feature(self, s: Array) -> Array:
        return s

    def feature_slope(self, s: Array) -> Array:
        return np.ones_like(s)

    def evidence(self, o: Array) -> Array:
        """p(o) = N(bias, weight² + 1)."""
        return Gaussian(self.bias, math.hypot(self.weight, 1)).density(o)

    def posterior(self, o: float) -> Gaussian:
        """p(s|o) = N(weight (o − bias) / (weight² + 1), 1 / (weight² + 1))."""
        variance = 1 / (self.weight**2 + 1)
        return Gaussian(self.weight * (o - self.bias) * variance, math.sqrt(variance))


class SquareGaussian(Model):
    """o|s ~ N(weight · s² + bias, 1). s and −s decode alike, so p(s|o) can have two humps."""

    def feature(self, s: Array) -> Array:
        return s**2

    def feature_slope(self, s: Array) -> Array:
        return 2 * s

    def evidence(self, o: Array) -> Array:
        """No closed form: the prior's average of p(o|s), by numerical integration."""
        likelihood = np.exp(self.log_likelihood(o[:, None], EPSILON))  # (observations, grid)
        return likelihood @ WEIGHTS

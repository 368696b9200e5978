"""Two latent numbers, a tilted posterior, and the best q of a family that may be unable to tilt.

s₁, s₂ and the noise are independent N(0, 1), and o = s₁ + weight · s₂ + noise.
"""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np

from vae_core.lessons.bound import Bound
from vae_core.lessons.distributions import STANDARD_NORMAL, Array, Gaussian


class Family(Enum):
    ISOTROPIC = "one width"
    DIAGONAL = "a width for each coordinate, so that q(𝘴₁, 𝘴₂) = q(𝘴₁) q(𝘴₂): the mean field"
    FULL = "two widths and a correlation"


@dataclass(frozen=True)
class Bivariate:
    """A Gaussian in the plane."""

    means: tuple[float, float]
    stds: tuple[float, float]
    correlation: float = 0.0

    @classmethod
    def from_moments(cls, mean: Array, covariance: Array) -> "Bivariate":
        (m1, m2), (std1, std2) = mean.tolist(), np.sqrt(covariance.diagonal()).tolist()
        return cls((m1, m2), (std1, std2), float(covariance[0, 1]) / (std1 * std2))

    @property
    def mean(self) -> Array:
        return np.array(self.means)

    @property
    def covariance(self) -> Array:
        (std1, std2), rho = self.stds, self.correlation
        return np.array([[std1**2, rho * std1 * std2], [rho * std1 * std2, std2**2]])

    @property
    def precision(self) -> Array:
        """Λ, the inverse of the covariance. Given the other coordinate, sᵢ has variance 1/Λᵢᵢ."""
        return np.asarray(np.linalg.inv(self.covariance))

    def contour(self, radius: float) -> Array:
        """The ellipse that lies `radius` standard deviations from the mean, (2, points)."""
        angle = np.linspace(0, 2 * math.pi, 61)
        circle = radius * np.array([np.cos(angle), np.sin(angle)])
        return np.asarray(self.mean[:, None] + np.linalg.cholesky(self.covariance) @ circle)


PRIOR = Bivariate((0.0, 0.0), (1.0, 1.0))


def bivariate_kl(p: Bivariate, q: Bivariate) -> float:
    """KL(p‖q) = ½ [tr(Λ_q Σ_p) + dᵀΛ_q d − 2 − log det(Λ_q Σ_p)], with d = μ_p − μ_q."""
    precision, d = q.precision, p.mean - q.mean
    ratio = precision @ p.covariance
    return 0.5 * float(ratio.trace() + d @ precision @ d - 2 - math.log(np.linalg.det(ratio)))


@dataclass(frozen=True)
class TwoCauses:
    """The model and its observation. The defaults are the worked example's."""

    weight: float = 1.0
    o: float = 3.0

    @property
    def weights(self) -> Array:
        return np.array([1.0, self.weight])

    @property
    def posterior(self) -> Bivariate:
        """Its precision is Λ = I + w wᵀ, and its mean Λ⁻¹ w o."""
        covariance = np.asarray(np.linalg.inv(np.eye(2) + np.outer(self.weights, self.weights)))
        return Bivariate.from_moments(covariance @ self.weights * self.o, covariance)

    def bound(self, q: Bivariate) -> Bound:
        """Each quantity from its own definition, in closed form."""
        w = self.weights
        at_mean = STANDARD_NORMAL.log_density(self.o - w @ q.mean)
        return Bound(
            log_evidence=float(Gaussian(0.0, math.sqrt(w @ w + 1)).log_density(self.o)),
            reconstruction=float(at_mean - w @ q.covariance @ w / 2),
            kl_to_prior=bivariate_kl(q, PRIOR),
            gap=bivariate_kl(q, self.posterior),
        )


def best(p: Bivariate, family: Family, *, forward: bool = False) -> Bivariate:
    """The family's q with the least KL(q‖p), or if `forward` the least KL(p‖q).

    Both have p's mean. KL(q‖p) matches what it can of p's precision, KL(p‖q) of its covariance.
    """
    if family is Family.FULL:
        return p
    matched = (p.covariance if forward else p.precision).diagonal()
    if family is Family.ISOTROPIC:
        matched = np.full(2, matched.mean())
    return Bivariate.from_moments(p.mean, np.diag(matched if forward else 1 / matched))


def coordinate_step(
    p: Bivariate, q: Bivariate, i: int, family: Family, *, forward: bool = False
) -> Bivariate:
    """The best q of the family that differs from this one only in what it says of coordinate i.

    An isotropic q's one width belongs to both coordinates. A full q keeps q(sⱼ) and takes
    p(sᵢ|sⱼ) for its q(sᵢ|sⱼ), which is best in either direction of KL.
    """
    j, mean, covariance, precision = 1 - i, q.mean, q.covariance, p.precision
    slope = -precision[i, j] / precision[i, i]  # of the mean of p(sᵢ|sⱼ), against sⱼ
    if forward and family is not Family.FULL:
        mean[i] = p.mean[i]
    else:
        mean[i] = p.mean[i] + slope * (mean[j] - p.mean[j])

    if family is Family.FULL:
        covariance[i, i] = 1 / precision[i, i] + slope**2 * covariance[j, j]
        covariance[i, j] = covariance[j, i] = slope * covariance[j, j]
    elif family is Family.DIAGONAL:
        covariance[i, i] = best(p, family, forward=forward).covariance[i, i]
    else:
        covariance = best(p, family, forward=forward).covariance
        if forward:  # q has to reach p from where its other mean still is
            covariance += np.eye(2) * (mean[j] - p.mean[j]) ** 2 / 2
    return Bivariate.from_moments(mean, covariance)

"""A state space model simple enough to solve exactly, with one number per state and observation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..errors import SettingsError

Array = NDArray[np.float64]

RANGES = {
    "persistence": (0.0, 0.99),
    "transition_noise": (0.01, 1.0),
    "observation_noise": (0.05, 5.0),
    "length": (2, 20),
}


@dataclass(frozen=True)
class LinearChain:
    """s₁ ~ N(0, 1),  sₜ = persistence·sₜ₋₁ + N(0, transition noise),  oₜ = sₜ + N(0, obs. noise).

    Both noise levels are variances.
    """

    persistence: float = 0.9
    transition_noise: float = 0.19
    observation_noise: float = 1.0
    length: int = 20

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            value = getattr(self, name)
            if not low <= value <= high:
                label = name.replace("_", " ")
                raise SettingsError(f"The {label} must be from {low:g} to {high:g}, not {value}.")

    def step_variances(self) -> Array:
        """Var(sₜ | sₜ₋₁) for every t, starting with Var(s₁)."""
        return np.array([1.0] + [self.transition_noise] * (self.length - 1))

    def differences(self) -> Array:
        """The matrix D for which (D s)ₜ = sₜ − persistence·sₜ₋₁, the noise that entered at t."""
        return np.eye(self.length) - self.persistence * np.eye(self.length, k=-1)

    def prior_precision(self) -> Array:
        """The inverse of Cov(s₁:T)."""
        return self.differences().T @ np.diag(1 / self.step_variances()) @ self.differences()

    def posterior_precision(self) -> Array:
        """The inverse of Cov(s₁:T | o₁:T), which is the same whatever was observed."""
        return self.prior_precision() + np.eye(self.length) / self.observation_noise

    def observation_covariance(self) -> Array:
        """Cov(o₁:T)."""
        return np.linalg.inv(self.prior_precision()) + self.observation_noise * np.eye(self.length)

    def sample(self, count: int, random: np.random.Generator) -> tuple[Array, Array]:
        """States and their observations, each (count, T)."""
        shape = (count, self.length)
        s = np.sqrt(self.step_variances()) * random.standard_normal(shape)
        for t in range(1, self.length):
            s[:, t] += self.persistence * s[:, t - 1]
        return s, s + np.sqrt(self.observation_noise) * random.standard_normal(shape)

    def test_sequences(self) -> Array:
        """T sequences, (T, T), that stand in for infinitely many.

        Their mean outer product is exactly Cov(o₁:T). The log-likelihood and the ELBO of a linear
        encoder are quadratic forms in o, so their averages over these rows equal their
        expectations under the model, with no sampling error.
        """
        root = np.linalg.cholesky(self.length * self.observation_covariance())
        return np.asarray(root.T, dtype=np.float64)

"""A linear encoder for each family, and its ELBO in closed form."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from .families import FAMILIES
from .linear_gaussian import LinearChain


class Paths(NamedTuple):
    """q(s₁:T | o₁:T) as one joint Gaussian: s = mean + scale · ε with ε ~ N(0, I)."""

    mean: Tensor  # (family, batch, T)
    scale: Tensor  # (family, T, T), lower triangular

    @property
    def variance(self) -> Tensor:
        """Var(sₜ) for every t: (family, T)."""
        return self.scale.square().sum(-1)


class LinearEncoders(nn.Module):
    """q(sₜ | …) = N(gainₜ · sₜ₋₁ + Σᵤ weightₜᵤ · oᵤ, σₜ²), once for each family.

    What a family may not look at is multiplied by zero. The families share no parameter; they are
    stacked along the first axis only so that one step trains them all.
    """

    def __init__(self, length: int) -> None:
        super().__init__()
        shape = (len(FAMILIES), length)
        self.gain = nn.Parameter(torch.zeros(shape, dtype=torch.float64))
        self.weight = nn.Parameter(torch.zeros((*shape, length), dtype=torch.float64))
        self.log_sigma = nn.Parameter(torch.zeros(shape, dtype=torch.float64))
        self.sees_state = torch.tensor([[family.last_state] for family in FAMILIES])
        self.sees_observation = torch.tensor(np.stack([family.sees(length) for family in FAMILIES]))

    def forward(self, o: Tensor) -> Paths:
        """Solve s = G s + W o + σ ε for s, where G holds the gains just below its diagonal."""
        identity = torch.eye(o.shape[-1], dtype=o.dtype)
        gains = torch.diag_embed((self.gain * self.sees_state)[:, 1:], offset=-1)
        unrolled = torch.linalg.solve_triangular(identity - gains, identity, upper=False)
        return Paths(
            mean=o @ (unrolled @ (self.weight * self.sees_observation)).mT,
            scale=unrolled * self.log_sigma.exp()[:, None, :],
        )


def elbo(model: LinearChain, q: Paths, o: Tensor) -> Tensor:
    """𝓛 = E_q[log p(o|s)] − KL(q ‖ p(s)), summed over time: (family, batch)."""
    return reconstruction(model, q, o) - kl_to_prior(model, q)


def reconstruction(model: LinearChain, q: Paths, o: Tensor) -> Tensor:
    """Σₜ E_q[log N(oₜ; sₜ, noise)], using E_q[(oₜ − sₜ)²] = (oₜ − E sₜ)² + Var(sₜ)."""
    squared_error = (o - q.mean).square() + q.variance[:, None, :]
    noise = model.observation_noise
    return -0.5 * (math.log(2 * math.pi * noise) + squared_error / noise).sum(-1)


def kl_to_prior(model: LinearChain, q: Paths) -> Tensor:
    """KL(q ‖ p(s₁:T)), after the change of variables that turns the prior into N(0, I)."""
    whiten = torch.from_numpy(model.differences() / np.sqrt(model.step_variances())[:, None])
    white = Paths(q.mean @ whiten.T, whiten @ q.scale)
    log_determinant = 2 * white.scale.diagonal(dim1=-2, dim2=-1).log()
    return 0.5 * (white.mean.square() + (white.variance - 1 - log_determinant)[:, None, :]).sum(-1)

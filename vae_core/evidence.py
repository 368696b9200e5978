"""The evidence log p_θ(o) = log ∫ p(s) p_θ(o|s) ds, and how far the ELBO lies below it.

Nothing here draws from a run's random generator or from torch's, so measuring changes no run.
"""

import math
from typing import TYPE_CHECKING

import torch
from torch import Tensor
from torch.distributions import Normal

from . import quadrature
from .elbo import curve_noise, decode, elbo_terms, encode, even_noise, reparameterise
from .errors import ModelError
from .history import GapPoint, Point
from .mean_evidence import grid_evidence
from .model import VAE, measuring

if TYPE_CHECKING:
    from .trainer import Trainer

MAX_EXACT_LATENT = 2
TOGETHER = 128  # observations that share one grid
BOUND_DRAWS = 16  # K of the bound that stands in for log p(o) beside the curves
ELBO_DRAWS = 128
IMPORTANCE_DRAWS = 500
DENSITY_DRAWS = 16_384
CHUNK = 512  # draws decoded at a time


def is_exact(model: VAE) -> bool:
    """Whether the latent space is small enough to integrate over."""
    return model.latent <= MAX_EXACT_LATENT


def log_evidence(model: VAE, o: Tensor) -> Tensor:
    """log p_θ(o) for each observation, within 0.1 nats: (..., width) -> (...)."""
    if not is_exact(model):
        raise ValueError(
            f"The evidence can be integrated for one or two latent dimensions, not {model.latent}. "
            "vae_core.evidence.importance_weighted_bound gives a lower bound on it."
        )
    rows = o.reshape(-1, o.shape[-1]).float()
    total = torch.full((len(rows),), -math.inf, dtype=torch.float64)
    with measuring(model):
        for start in range(0, len(rows), TOGETHER):
            batch = slice(start, start + TOGETHER)
            for cells in quadrature.cells(model.decoder, rows[batch], model.latent):
                total[batch] = torch.logaddexp(total[batch], cells.log_mass.logsumexp(0))
    return total.float().reshape(o.shape[:-1])


def steady_elbo(model: VAE, o: Tensor, draws: int = ELBO_DRAWS) -> Tensor:
    """𝓛(θ,φ;o) for each observation, with almost no sampling noise: (batch, width) -> (batch,)."""
    epsilon = even_noise(draws, model.latent)[:, None]  # (draws, 1, latent)
    with measuring(model):
        return torch.cat([elbo_terms(model, rows, epsilon).elbo for rows in o.split(4)])


def log_weights(model: VAE, o: Tensor, epsilon: Tensor) -> Tensor:
    """log p_θ(o,s) − log q_φ(s|o) at s = μ + σ·ε: (draws, batch, latent) -> (draws, batch).

    Their mean estimates the ELBO.
    """
    together, weights = max(1, CHUNK // len(epsilon)), []
    with measuring(model):
        for rows, noise in zip(o.split(together), epsilon.split(together, 1), strict=True):
            mean, log_var = encode(model, rows)
            s = reparameterise(mean, log_var, noise)
            log_q = quadrature.log_prior(noise) - log_var.sum(-1) / 2
            log_likelihood = decode(model, s, o.shape[-1]).log_prob(rows)
            weights.append(log_likelihood + (quadrature.log_prior(s) - log_q))
    return torch.cat(weights, 1).double()


def importance_weighted_bound(model: VAE, o: Tensor, draws: int = IMPORTANCE_DRAWS) -> Tensor:
    """log (1/K) Σₖ p_θ(o,s⁽ᵏ⁾)/q_φ(s⁽ᵏ⁾|o): in expectation between the ELBO and log p_θ(o)."""
    noise, bounds = torch.Generator().manual_seed(0), []
    for row in o.split(1):
        epsilon = torch.randn(draws, 1, model.latent, generator=noise)
        weights = torch.cat([log_weights(model, row, part) for part in epsilon.split(CHUNK)])
        bounds.append(log_mean_exp(weights))
    return torch.cat(bounds).float()


def log_mean_exp(values: Tensor) -> Tensor:
    """log of the mean of exp(values) along the first dimension, without overflow."""
    return values.logsumexp(0) - math.log(len(values))


def gap_point(trainer: "Trainer") -> GapPoint:
    """log p(o), or its bound, to go with the point at which the trainer's curves now stand."""
    return gap_at(trainer.now(), trainer.model, trainer.curve_split.tensor(), trainer.stock)


def gap_at(point: Point, model: VAE, o: Tensor, stock: bool = False) -> GapPoint:
    """log p(o), or its bound, for the weights and the observations that `point` was scored on.

    There are two estimates: one from a grid (or from more draws, where no grid will do), and the
    importance-weighted one from the ELBO's own draws. Each falls short by the mass that it misses,
    so the higher is the better. The second wins where q is all but the posterior, as in a collapsed
    model: there it is all but exact, and by Jensen's inequality it never lies below the ELBO.
    """
    thorough = mean_log_evidence(model, o, stock)
    exact = thorough is not None
    if thorough is None:
        noise = torch.Generator().manual_seed(0)
        epsilon = torch.randn(BOUND_DRAWS, len(o), model.latent, generator=noise)
        thorough = log_mean_exp(log_weights(model, o, epsilon)).mean().item()
    own = log_weights(model, o, curve_noise(len(o), model.latent))
    sampled = point.test.elbo + log_mean_exp(own - own.mean(0)).mean().item()
    return GapPoint(point.step, point.epoch, max(thorough, sampled), point.test.elbo, exact, point)


def mean_log_evidence(model: VAE, o: Tensor, stock: bool = False) -> float | None:
    """The mean of log p_θ(o) within 0.1 nats, or None where it cannot be integrated."""
    with measuring(model):
        known = quadrature.family(model.decoder(torch.zeros(1, model.latent)))
    if not (known and is_exact(model)):
        return None
    if (mean := grid_evidence(model, o, stock)) is not None:
        return mean
    try:
        return log_evidence(model, o).double().mean().item()
    except quadrature.TooRough:
        return None


def density_grid(model: VAE, across: Tensor, up: Tensor) -> Tensor:
    """p_θ(o) = E_p(s)[p_θ(o|s)] for 2-D data, as a picture: (len(up), len(across)).

    The ticks are evenly spaced. Each value is the mean density over its pixel, so a ridge
    thinner than a pixel keeps its mass. Any latent size will do.
    """
    with measuring(model):
        p = model.decoder(even_noise(DENSITY_DRAWS, model.latent))
    if quadrature.family(p) is not Normal:
        raise ModelError("The evidence can be drawn only for a decoder that returns a Gaussian.")
    mean, std = p.mean.detach(), p.stddev.detach()
    shares: list[Tensor] = []
    for axis, ticks in enumerate((across, up)):
        step = (ticks[1] - ticks[0]).item()
        edges = torch.cat([ticks, ticks[-1:] + step]).float() - step / 2
        along = Normal(mean[:, axis, None], std[:, axis, None], validate_args=False)
        shares.append(along.cdf(edges).diff() / step)  # (draws, ticks)
    return shares[1].T @ shares[0] / len(mean)

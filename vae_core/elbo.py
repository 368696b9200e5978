"""The ELBO: 𝓛(θ,φ;o) = E_q[log p_θ(o|s)] − KL(q_φ(s|o) ‖ p(s)).

Terms are summed over the dimensions of o and of s, and only ever averaged over observations.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.distributions import Distribution, Independent, Normal
from torch.quasirandom import SobolEngine

from .dataset import Split
from .errors import ModelError
from .history import Evaluation, Score
from .model import VAE, measuring

CHUNK = 250  # observations evaluated at once
LEAST_PAIRS = 1000  # of draws behind a point of the curves, however few the observations


class Terms(NamedTuple):
    """The parts of the ELBO, for each observation of a batch."""

    reconstruction: Tensor  # (batch,)
    kl_per_dimension: Tensor  # (batch, latent)

    @property
    def kl(self) -> Tensor:
        return self.kl_per_dimension.sum(-1)  # (batch,)

    @property
    def elbo(self) -> Tensor:
        return self.reconstruction - self.kl  # (batch,)

    def objective(self, kl_weight: float) -> Tensor:
        """Reconstruction − β·KL, averaged over the batch: the number that training climbs."""
        return (self.reconstruction - kl_weight * self.kl).mean()

    def mean(self) -> Evaluation:
        """The terms averaged over the batch, as plain numbers."""
        kl = self.kl_per_dimension.double().mean(0)
        reconstruction = self.reconstruction.double().mean()
        return Evaluation(reconstruction.item(), kl.sum().item(), tuple(kl.tolist()))


def kl_to_prior(mean: Tensor, log_var: Tensor) -> Tensor:
    """KL(N(μ, σ²) ‖ N(0, 1)) = ½ (μ² + σ² − 1 − log σ²), for each latent dimension."""
    return 0.5 * (mean**2 + log_var.expm1() - log_var)


def reparameterise(mean: Tensor, log_var: Tensor, epsilon: Tensor) -> Tensor:
    """s = μ + σ·ε: a draw from q through which gradients reach μ and σ."""
    return mean + (log_var / 2).exp() * epsilon


def elbo_terms(model: VAE, o: Tensor, epsilon: Tensor) -> Terms:
    """Estimate the ELBO from L standard normal draws ε per observation: (L, batch, latent).

    E_q[log p_θ(o|s)] ≈ (1/L) Σₗ log p_θ(o|s⁽ˡ⁾), while the KL term is exact.
    """
    mean, log_var = encode(model, o)  # (batch, latent)
    s = reparameterise(mean, log_var, epsilon)  # (L, batch, latent)
    log_likelihood = decode(model, s, o.shape[-1]).log_prob(o)  # (L, batch)
    return Terms(log_likelihood.mean(0), kl_to_prior(mean, log_var))


def gradient_step(
    model: VAE, optimiser: torch.optim.Optimizer, o: Tensor, epsilon: Tensor, kl_weight: float = 1
) -> Score:
    """Learn from one minibatch, in θ and φ together. Returns its score from before the update."""
    terms = elbo_terms(model, o, epsilon)
    loss = -terms.objective(kl_weight)  # an optimiser descends, and we want to climb
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return Score(terms.reconstruction.mean().item(), terms.kl.mean().item())


@lru_cache(maxsize=16)
def even_noise(draws: int, latent: int) -> Tensor:
    """Values of ε spread evenly over N(0, I), always the same: (draws, latent).

    They have mean 0 and covariance I exactly, so an average over them is exact for a quadratic
    log-likelihood, and far steadier than over random draws for any other.
    """
    pairs = max(draws // 2, 2 * latent)  # fewer could not have covariance I
    uniform = SobolEngine(latent, scramble=True, seed=0).draw(pairs, dtype=torch.float64)
    half = torch.special.ndtri(uniform.clamp(1e-9, 1 - 1e-9))
    variances, axes = torch.linalg.eigh(half.T @ half / len(half))
    half = half @ axes / variances.sqrt() @ axes.T
    return torch.cat([half, -half]).float()


def curve_noise(rows: int, latent: int) -> Tensor:
    """ε for a point of the curves, in evenly spread pairs ±ε: (two or more, rows, latent).

    Independent draws would leave more noise than there is gap between a good q's ELBO and log p(o).
    """
    pairs = math.ceil(LEAST_PAIRS / rows)
    noise = even_noise(2 * rows * pairs, latent).view(2, rows, pairs, latent)
    return noise.transpose(1, 2).flatten(0, 1)


def curve_score(model: VAE, split: Split) -> Evaluation:
    """The mean ELBO terms over `split`, steady enough to be set beside log p(o)."""
    with measuring(model):
        return _terms_of_all(model, split, curve_noise(len(split), model.latent)).mean()


def evaluate(model: VAE, split: Split, samples: int = 1) -> Evaluation:
    """The mean ELBO terms over `split`. s is sampled, with the same ε at every call."""
    noise = torch.Generator().manual_seed(0)
    with measuring(model):
        epsilon = torch.randn(samples, len(split), model.latent, generator=noise)
        return _terms_of_all(model, split, epsilon).mean()


def _terms_of_all(model: VAE, split: Split, epsilon: Tensor) -> Terms:
    pieces = [slice(start, start + CHUNK) for start in range(0, len(split), CHUNK)]
    parts = [elbo_terms(model, split.tensor(rows), epsilon[:, rows]) for rows in pieces]
    return Terms(*(torch.cat(term) for term in zip(*parts, strict=True)))


def encode(model: VAE, o: Tensor) -> tuple[Tensor, Tensor]:
    """μ and log σ² of q_φ(s|o). The KL's closed form and s = μ + σ·ε need it to be Gaussian."""
    q = model.encoder(o)
    diagonal = type(q) is Independent and type(q.base_dist) is Normal
    if not diagonal or q.event_shape != (model.latent,):
        raise ModelError(
            "The encoder must return Independent(Normal(μ, σ), 1), "
            f"over as many dimensions as `model.latent`, which is {model.latent}."
        )
    return q.base_dist.loc, 2 * q.base_dist.scale.log()


def decode(model: VAE, s: Tensor, width: int) -> Distribution:
    """p_θ(o|s), which may be any distribution over whole observations."""
    p = model.decoder(s)
    if not isinstance(p, Distribution) or p.event_shape != (width,):
        raise ModelError(
            f"The decoder must return one distribution over all {width} numbers of an observation, "
            "such as Independent(Bernoulli(logits=…), 1)."
        )
    return p

"""VAEs whose evidence and posterior are known without integrating."""

import torch
from torch import nn
from torch.distributions import MultivariateNormal

from vae_core.model import VAE, Encoder, GaussianDecoder


class Function(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.forward = function


def gaussian_vae(mean_of, width, sigma, q_mean, q_std):
    """o|s ~ N(mean_of(s), σ²), under an encoder that gives the same q for every o."""
    model = VAE.__new__(VAE)
    nn.Module.__init__(model)
    model.latent = len(q_mean)
    q = torch.cat([torch.tensor(q_mean), 2 * torch.tensor(q_std).log()])
    model.encoder = Encoder(Function(lambda o: q.expand(*o.shape[:-1], -1)))
    model.decoder = GaussianDecoder(Function(mean_of), width)
    model.decoder.log_excess.data.fill_(sigma - 0.01).log_()
    return model


class Linear:
    """s ~ N(0, I) and o|s ~ N(W s, σ² I)."""

    def __init__(self, weight, sigma, q_mean=None, q_std=None):
        weight = torch.as_tensor(weight, dtype=torch.float32)
        width, latent = weight.shape
        q = q_mean or [0.0] * latent, q_std or [1.0] * latent
        self.model = gaussian_vae(lambda s: s @ weight.T, width, sigma, *q)
        self.weight, self.sigma = weight.double(), sigma
        self.precision = torch.eye(latent) + self.weight.T @ self.weight / sigma**2
        covariance = self.weight @ self.weight.T + sigma**2 * torch.eye(width).double()
        self.marginal = MultivariateNormal(torch.zeros(width).double(), covariance)

    def log_evidence(self, o):
        return self.marginal.log_prob(o.double()).float()

    def posterior(self, o):
        mean = torch.linalg.solve(self.precision, self.weight.T @ o.double() / self.sigma**2)
        return MultivariateNormal(mean, precision_matrix=self.precision)

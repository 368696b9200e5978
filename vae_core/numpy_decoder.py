"""A trained decoder p_θ(o|s) without torch, for the front page and for a browser."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]


@dataclass(frozen=True, eq=False)
class NumpyDecoder:
    layers: list[tuple[Floats, Floats]]
    """The weight and bias of each linear layer. There is a ReLU between each two."""
    sigma: Floats | None = None
    """Of each column under a Gaussian likelihood. Without it the likelihood is Bernoulli."""

    def signals(self, s: Floats) -> list[Floats]:
        """What each hidden layer puts out, and then the logits or the Gaussian's mean."""
        *hidden, (last_weight, last_bias) = self.layers
        signals = [s.astype(float)]
        for weight, bias in hidden:
            signals.append(np.maximum(0, signals[-1] @ weight.T + bias))
        return [*signals[1:], signals[-1] @ last_weight.T + last_bias]

    def mean(self, s: Floats) -> Floats:
        """(..., latent) -> (..., width). For an image, each pixel's probability of being ink."""
        out = self.signals(s)[-1]
        return (1 + np.tanh(out / 2)) / 2 if self.sigma is None else out  # the sigmoid

    def log_likelihood(self, o: Floats, s: Floats) -> float:
        out = self.signals(s)[-1]
        if self.sigma is None:
            return float(np.sum(o * out - np.logaddexp(0, out)))
        z = (o - out) / self.sigma
        return float(np.sum(-(z**2) / 2 - np.log(self.sigma * np.sqrt(2 * np.pi))))

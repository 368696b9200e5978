"""Exact inference in the linear-Gaussian model: the Kalman filter and its smoother."""

from typing import NamedTuple

import numpy as np

from .linear_gaussian import Array, LinearChain


class Marginals(NamedTuple):
    """A Gaussian belief about each state on its own."""

    mean: Array  # (..., T)
    variance: Array  # (T,), since it does not depend on the values observed


class Filtered(NamedTuple):
    states: Marginals  # p(sₜ | o₁:ₜ)
    log_likelihood: Array  # log p(o₁:T), one number per sequence


def kalman_filter(model: LinearChain, o: Array) -> Filtered:
    """Go forwards through o, (..., T), adding up log p(o₁:T) = Σₜ log p(oₜ | o₁:ₜ₋₁)."""
    mean, variance = np.empty(o.shape), np.empty(model.length)
    log_likelihood = np.zeros(o.shape[:-1])
    predicted_mean, predicted_variance = np.zeros(o.shape[:-1]), 1.0  # p(s₁)
    for t in range(model.length):
        surprise = o[..., t] - predicted_mean
        spread = predicted_variance + model.observation_noise  # Var(oₜ | o₁:ₜ₋₁)
        log_likelihood -= 0.5 * (np.log(2 * np.pi * spread) + surprise**2 / spread)

        gain = predicted_variance / spread
        mean[..., t] = predicted_mean + gain * surprise
        variance[t] = (1 - gain) * predicted_variance

        predicted_mean = model.persistence * mean[..., t]
        predicted_variance = model.persistence**2 * variance[t] + model.transition_noise
    return Filtered(Marginals(mean, variance), log_likelihood)


def expected_log_likelihood(model: LinearChain) -> float:
    """The mean of log p(o₁:T) over the model's own sequences: the ceiling of every ELBO curve."""
    return float(kalman_filter(model, model.test_sequences()).log_likelihood.mean())


def kalman_smoother(model: LinearChain, o: Array) -> Marginals:
    """p(sₜ | o₁:T): filter, then go backwards, correcting each state by what the next one learnt.

    This is the recursion of Rauch, Tung and Striebel.
    """
    mean, variance = kalman_filter(model, o).states
    for t in reversed(range(model.length - 1)):
        predicted_mean = model.persistence * mean[..., t]
        predicted_variance = model.persistence**2 * variance[t] + model.transition_noise
        gain = model.persistence * variance[t] / predicted_variance
        mean[..., t] += gain * (mean[..., t + 1] - predicted_mean)
        variance[t] += gain**2 * (variance[t + 1] - predicted_variance)
    return Marginals(mean, variance)

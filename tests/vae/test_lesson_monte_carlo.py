import itertools

import numpy as np
import pytest
import torch
from pytest import approx
from scipy import stats
from torch.distributions import Normal

from vae_core.lessons import Gaussian, LinearGaussian, SquareGaussian
from vae_core.lessons.monte_carlo import (
    draw,
    histogram,
    reconstruction,
    reparameterised,
    score_function,
)

WORKED = (LinearGaussian(), 3.0, Gaussian(1, 0.5))


@pytest.mark.parametrize("samples", [1, 4, 25])
def test_the_estimate_is_unbiased_with_the_worked_spread(samples):
    estimator = reconstruction(*WORKED)
    estimates = estimator.repeat(25, 20_000, seed=0)[samples - 1]
    spread = 1.224745 / samples**0.5
    assert estimator.expectation == approx(-1.918939, abs=1e-6)
    assert estimator.spread(samples) == approx(spread, abs=1e-6)
    assert estimates.mean() == approx(-1.918939, abs=4 * spread / 20_000**0.5)
    assert estimates.std() == approx(spread, rel=0.04)


def test_each_term_has_its_own_draw_and_more_draws_keep_the_first():
    few, many = draw(*WORKED, samples=3, seed=7), draw(*WORKED, samples=50, seed=7)
    assert len(set(many.epsilon)) == 50
    assert many.s == approx(1 + 0.5 * many.epsilon)
    assert many.terms == approx(stats.norm.logpdf(3, 2 * many.s))
    assert many.elbo == approx(many.terms.mean() - 0.818147, abs=1e-6)
    assert few.terms == approx(many.terms[:3])


@pytest.mark.parametrize("by_std", [False, True])
@pytest.mark.parametrize(("model", "power"), [(LinearGaussian(), 1), (SquareGaussian(), 2)])
def test_each_gradient_term_matches_autograd(model, power, by_std):
    epsilon = torch.linspace(-3, 3, 7, dtype=float)
    mean, std = (torch.full_like(epsilon, value, requires_grad=True) for value in (1.0, 0.5))
    s = mean + std * epsilon
    term = Normal(2 * s**power, 1).log_prob(torch.tensor(3.0))
    surrogate = term.detach() * Normal(mean, std).log_prob(s.detach())
    for method, objective in ((reparameterised, term), (score_function, surrogate)):
        (expected,) = torch.autograd.grad(objective.sum(), std if by_std else mean)
        estimator = method(model, 3.0, Gaussian(1, 0.5), by_std=by_std)
        assert estimator.term(epsilon.numpy()) == approx(expected.numpy())


@pytest.mark.parametrize("by_std", [False, True])
def test_both_gradients_are_unbiased_and_reparameterising_is_steadier(by_std):
    for mean, std in itertools.product(np.linspace(-3, 3, 25), np.linspace(0.1, 2, 20)):
        setting = (LinearGaussian(), 3.0, Gaussian(mean, std))
        smooth = reparameterised(*setting, by_std=by_std)
        rough = score_function(*setting, by_std=by_std)
        exact = approx(-4 * std if by_std else 2 * (3 - 2 * mean), abs=1e-9)
        assert smooth.expectation == exact
        assert rough.expectation == exact
        assert smooth.spread(1) < rough.spread(1)


def test_a_histograms_shares_count_estimates_out_of_range():
    centres, shares = histogram(np.array([0.1, 0.2, 1.5, 9.0]), 0, 2, bins=2)
    assert centres.tolist() == [0.5, 1.5]
    assert shares.tolist() == [0.5, 0.25]

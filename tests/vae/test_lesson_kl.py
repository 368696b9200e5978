import math
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, special, stats
from torch import distributions

from vae_core.lessons import Gaussian, discrete_kl, discrete_terms, gaussian_kl, likelihood
from vae_core.lessons.divergence import integrand, integrated_kl, normalise, sampled_kl
from vae_core.lessons.fitting import TWO_HUMPS, fit, forward_kl, reverse_kl, sits_on_one_hump

NARROW, STANDARD = Gaussian(1, 0.5), Gaussian(0, 1)
gaussians = st.builds(Gaussian, st.floats(-4, 4), st.floats(0.2, 3))
distributions_on_3 = st.lists(st.integers(0, 10), min_size=3, max_size=3).filter(any).map(normalise)


def test_the_lessons_load_without_torch():
    modules = "learning, fitting, likelihood, monte_carlo"
    code = f"import sys; from vae_core.lessons import {modules}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_worked_values():
    p, uniform = [0.5, 0.4, 0.1], [1 / 3] * 3
    assert discrete_kl(p, uniform) == approx(0.155264, abs=1e-6)
    assert discrete_kl(uniform, p) == approx(0.205395, abs=1e-6)
    assert gaussian_kl(NARROW, STANDARD) == approx(0.818147, abs=1e-6)
    assert gaussian_kl(STANDARD, NARROW) == approx(2.806853, abs=1e-6)


def test_zeros_give_nothing_or_infinity():
    assert discrete_terms([0, 0, 1], [0, 1, 0]) == [0, 0, math.inf]
    assert discrete_kl([0, 1], [0.5, 0.5]) == approx(math.log(2))
    assert discrete_kl([0.5, 0.5], [0, 1]) == math.inf


@given(distributions_on_3, distributions_on_3)
def test_discrete_terms_match_scipy_and_sum_to_zero_only_for_equals(p, q):
    assert discrete_terms(p, q) == approx(special.rel_entr(p, q).tolist())
    assert discrete_kl(p, q) == 0 if p == q else discrete_kl(p, q) > 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: normalise([0, 0]), "above 0"),
        (lambda: normalise([1, -1]), "negative"),
        (lambda: normalise([1, math.nan]), "finite"),
        (lambda: discrete_kl([1], [0.5, 0.5]), "outcomes"),
        (lambda: discrete_kl([0.5, 0.5], [1, 1]), "q must"),
        (lambda: discrete_kl([1.5, -0.5], [0.5, 0.5]), "p must"),
        (lambda: Gaussian(0, 0), "positive std"),
        (lambda: Gaussian(math.nan, 1), "finite mean"),
    ],
)
def test_what_is_no_distribution_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@given(gaussians, gaussians)
def test_closed_form_integral_and_shaded_area_match_torch(p, q):
    a, b = (distributions.Normal(*torch.tensor([g.mean, g.std], dtype=float)) for g in (p, q))
    expected = approx(distributions.kl_divergence(a, b).item(), abs=1e-9)
    s = np.linspace(-40, 40, 2001)
    assert gaussian_kl(p, q) == expected
    assert integrated_kl(p, q) == expected
    assert integrate.trapezoid(integrand(p, q, s), s) == expected


def test_sample_averages_scatter_by_their_standard_error():
    runs = [sampled_kl(NARROW, STANDARD, 50, seed) for seed in range(1000)]
    averages = np.array([run.averages[-1] for run in runs])
    assert averages.mean() == approx(0.818147, abs=0.01)
    assert averages.std() == approx(runs[0].standard_errors[-1], rel=0.07)


def mixture_log_density(s):
    return np.logaddexp(stats.norm.logpdf(s, -2, 0.5), stats.norm.logpdf(s, 2, 0.5)) - math.log(2)


@pytest.mark.parametrize("q", [Gaussian(1, 1), Gaussian(-4, 0.2), Gaussian(4, 3), Gaussian(0, 0.2)])
def test_kl_to_and_from_the_mixture_matches_scipy(q):
    s = np.linspace(-30, 30, 20_001)
    log_p, log_q = mixture_log_density(s), stats.norm.logpdf(s, q.mean, q.std)
    forward = integrate.simpson(np.exp(log_p) * (log_p - log_q), x=s)
    reverse = integrate.simpson(np.exp(log_q) * (log_q - log_p), x=s)
    assert forward_kl(TWO_HUMPS, q)[0] == approx(forward, abs=1e-7)
    assert reverse_kl(TWO_HUMPS, q)[0] == approx(reverse, abs=1e-7)


@settings(max_examples=20)
@given(gaussians)
def test_fitting_gradients_match_autograd(q):
    phi = torch.tensor([q.mean, math.log(q.std)], dtype=float, requires_grad=True)
    s = torch.linspace(-30, 30, 6001, dtype=float)
    log_p = torch.tensor(mixture_log_density(s.numpy()))
    log_q = distributions.Normal(phi[0], phi[1].exp()).log_prob(s)
    for direction, a, b in ((forward_kl, log_p, log_q), (reverse_kl, log_q, log_p)):
        kl = torch.trapezoid(a.exp() * (a - b), s)
        (expected,) = torch.autograd.grad(kl, phi, retain_graph=True)
        assert direction(TWO_HUMPS, q)[1] == approx(expected.numpy(), abs=1e-5)


@pytest.mark.parametrize(
    ("direction", "start", "mean", "std", "kl"),
    [
        (forward_kl, Gaussian(1, 1), 0, 2.0616, 0.72355),
        (reverse_kl, Gaussian(1, 1), 2, 0.5, 0.69305),
        (reverse_kl, Gaussian(-1, 1), -2, 0.5, 0.69305),
        (reverse_kl, Gaussian(0, 1), 0, 1.736, 1.87120),
        (reverse_kl, Gaussian(0.3, 1), 0, 1.736, 1.87120),
    ],
)
def test_optimisers_reach_the_worked_minima(direction, start, mean, std, kl):
    end = fit(direction, TWO_HUMPS, start)[-1]
    assert (end.mean, end.std) == approx((mean, std), abs=5e-4)
    assert direction(TWO_HUMPS, end)[0] == approx(kl, abs=1e-5)
    assert sits_on_one_hump(TWO_HUMPS, end) == (mean != 0)


@settings(max_examples=20)
@given(gaussians)
def test_from_any_start_kl_only_falls_and_ends_in_a_known_minimum(start):
    for direction, minima in ((forward_kl, [0.72355]), (reverse_kl, [0.69305, 1.87120])):
        kls = [direction(TWO_HUMPS, q)[0] for q in fit(direction, TWO_HUMPS, start)]
        assert kls[0] == approx(direction(TWO_HUMPS, start)[0])
        assert kls == sorted(kls, reverse=True)
        assert round(kls[-1], 5) in minima


def test_kl_and_minus_the_log_likelihood_are_the_entropy_apart():
    thetas, source = np.linspace(-1, 3, 5), stats.norm(1, 0.5)
    expected = likelihood.expected_log_likelihood(likelihood.SOURCE, thetas)
    assert expected[1] == approx(source.expect(stats.norm(thetas[1], 1).logpdf))
    assert -expected - likelihood.kl_curve(likelihood.SOURCE, thetas) == approx(source.entropy())
    assert likelihood.SOURCE.entropy == approx(source.entropy())


def test_a_samples_log_likelihood_closes_in():
    thetas = np.linspace(-1, 3, 9)
    expected = likelihood.expected_log_likelihood(likelihood.SOURCE, thetas)
    errors = []
    for size in (1, 100, 10_000):
        sample = likelihood.draw_dataset(likelihood.SOURCE, size, seed=0)
        average = likelihood.average_log_likelihood(sample, thetas)
        assert average == approx(stats.norm.logpdf(sample[:, None], thetas).mean(axis=0))
        assert likelihood.most_likely_theta(sample) == approx(stats.norm.fit(sample, fscale=1)[0])
        errors.append(np.abs(average - expected).max())
    assert errors[0] > errors[1] > errors[2]
    assert errors[2] < 0.02

import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal
from torch.distributions import MultivariateNormal, kl_divergence

from vae_core.errors import SettingsError
from vae_core.sequences.families import FAMILIES, smallest_gap
from vae_core.sequences.kalman import expected_log_likelihood, kalman_filter, kalman_smoother
from vae_core.sequences.linear_encoders import LinearEncoders, elbo
from vae_core.sequences.linear_gaussian import RANGES, LinearChain
from vae_core.sequences.linear_trainer import LinearTrainer

models = st.builds(
    LinearChain,
    **{
        name: (st.integers if name == "length" else st.floats)(*span)
        for name, span in RANGES.items()
    },
)
quick = settings(max_examples=25)


def dense(model):
    """Cov(s) and Cov(o), entry by entry from the model's definition."""
    variances = [1.0]
    for _ in range(model.length - 1):
        variances.append(model.persistence**2 * variances[-1] + model.transition_noise)
    t, u = np.indices((model.length, model.length))
    states = np.array(variances)[np.minimum(t, u)] * model.persistence ** np.abs(t - u)
    return states, states + model.observation_noise * np.eye(model.length)


def posterior(model, o, upto=None):
    """The mean and covariance of all states, given the first `upto` observations."""
    states, observations = dense(model)
    gain = np.linalg.solve(observations[:upto, :upto], states[:upto]).T
    return o[..., :upto] @ gain.T, states - gain @ states[:upto]


def observed(model, count=3):
    return model.sample(count, np.random.default_rng(0))[1]


def random_encoders(length):
    encoders, generator = LinearEncoders(length), torch.Generator().manual_seed(0)
    for parameter in encoders.requires_grad_(False).parameters():
        parameter.uniform_(-0.5, 0.5, generator=generator)
    return encoders


def trained(model):
    trainer = LinearTrainer(model)
    while not trainer.ascent.finished:
        trainer.step()
    return trainer


@pytest.fixture(scope="module")
def usual():
    return trained(LinearChain())


@quick
@given(models)
def test_the_filter_matches_the_dense_joint(model):
    o = observed(model)
    filtered = kalman_filter(model, o)
    assert filtered.log_likelihood == pytest.approx(
        multivariate_normal(cov=dense(model)[1]).logpdf(o)
    )
    for t in range(model.length):
        mean, covariance = posterior(model, o, upto=t + 1)
        assert filtered.states.mean[:, t] == pytest.approx(mean[:, t], abs=1e-9)
        assert filtered.states.variance[t] == pytest.approx(covariance[t, t])


@quick
@given(models)
def test_the_smoother_matches_the_dense_joint(model):
    o = observed(model)
    mean, covariance = posterior(model, o)
    smoothed = kalman_smoother(model, o)
    assert smoothed.mean == pytest.approx(mean, abs=1e-9)
    assert smoothed.variance == pytest.approx(covariance.diagonal())


@quick
@given(models)
def test_the_test_sequences_give_the_exact_expectation(model):
    entropy = multivariate_normal(cov=dense(model)[1]).entropy()
    assert expected_log_likelihood(model) == pytest.approx(-entropy)


def test_samples_have_the_models_covariance():
    model = LinearChain(0.8, 0.5, 2.0, length=4)
    samples = model.sample(100_000, np.random.default_rng(0))
    for drawn, covariance in zip(samples, dense(model), strict=True):
        assert np.cov(drawn.T) == pytest.approx(covariance, abs=0.05)


@quick
@given(models)
def test_log_likelihood_is_elbo_plus_kl_to_the_true_posterior(model):
    o = observed(model)
    q = random_encoders(model.length)(torch.from_numpy(o))
    truth = MultivariateNormal(*map(torch.from_numpy, posterior(model, o)))
    gap = kl_divergence(MultivariateNormal(q.mean, scale_tril=q.scale[:, None]), truth)
    total = elbo(model, q, torch.from_numpy(o)) + gap
    for row in total.numpy():
        assert row == pytest.approx(kalman_filter(model, o).log_likelihood, abs=1e-6)


def test_each_encoder_is_the_recursion_on_what_its_family_may_see():
    encoders, o = random_encoders(5), torch.from_numpy(observed(LinearChain(length=5), 1))
    epsilon = torch.linspace(-1, 1, 5, dtype=torch.float64)
    q = encoders(o)
    for index, family in enumerate(FAMILIES):
        s, path = 0.0, []
        for t in range(5):
            seen = slice(0 if family.past else t, 5 if family.future else t + 1)
            s = family.last_state * encoders.gain[index, t] * s
            s += encoders.weight[index, t, seen] @ o[0, seen]
            s += encoders.log_sigma[index, t].exp() * epsilon[t]
            path.append(float(s))
        assert (q.mean[index, 0] + q.scale[index] @ epsilon).tolist() == pytest.approx(path)


def test_the_smallest_gaps_of_the_usual_model():
    gaps = [smallest_gap(LinearChain(), family) for family in FAMILIES]
    assert gaps[1:] == pytest.approx([3.375, 2.378, 0, 0], abs=1e-3)


@quick
@given(models)
def test_seeing_more_never_hurts_and_smoothing_is_exact(model):
    frame, mean_field, filtering, smoothing, both = (smallest_gap(model, f) for f in FAMILIES)
    assert frame >= max(mean_field, filtering) - 1e-9
    assert 0 <= smoothing < 1e-9
    assert 0 <= both < 1e-9


def test_without_persistence_every_family_is_exact():
    assert max(smallest_gap(LinearChain(persistence=0), family) for family in FAMILIES) < 1e-9


def test_training_reaches_the_known_gaps(usual):
    assert list(usual.gaps().values()) == pytest.approx([10.06, 3.39, 2.38, 0.01, 0.01], abs=0.1)
    assert all((elbos <= usual.log_evidence + 1e-9).all() for elbos in usual.history.values())


def test_smoothing_finds_the_exact_band_and_mean_field_is_too_sure(usual):
    o = observed(usual.model, 1)[0]
    exact = kalman_smoother(usual.model, o)
    mean_field, smoothing = (usual.snapshot().marginals(index, o) for index in (1, 3))
    assert smoothing.mean == pytest.approx(exact.mean, abs=0.01)
    assert smoothing.variance == pytest.approx(exact.variance, abs=0.01)
    assert mean_field.mean == pytest.approx(exact.mean, abs=0.01)
    assert (mean_field.variance < 0.6 * exact.variance).all()


@pytest.mark.parametrize("corner", [(0.99, 0.01, 0.05), (0.99, 1.0, 5.0)])
def test_training_converges_at_the_ends_of_the_ranges(corner):
    model = LinearChain(*corner)
    best = [smallest_gap(model, family) for family in FAMILIES]
    assert list(trained(model).gaps().values()) == pytest.approx(best, abs=0.02)


def test_runs_do_not_share_random_numbers():
    alone, first, second = (LinearTrainer(LinearChain(), seed) for seed in (0, 0, 1))
    for _ in range(5):
        alone.step()
    for _ in range(5):
        first.step()
        second.step()
    assert first.gaps() == alone.gaps() != second.gaps()


@pytest.mark.parametrize("value", [-1, 0, 6, float("nan")])
def test_a_noise_out_of_range_is_refused_by_name(value):
    with pytest.raises(SettingsError, match="observation noise must be from"):
        LinearChain(observation_noise=value)


def test_the_exact_parts_need_no_torch():
    code = "import sys, vae_core.sequences.families, vae_core.sequences.pendulum;"
    subprocess.run([sys.executable, "-c", code + "assert 'torch' not in sys.modules"], check=True)

import copy
import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.distributions import Normal

import vae_core
from benchmarks.evidence import RUN, brute_force
from tests.vae.known_models import Linear, gaussian_vae
from vae_core import Settings, Trainer, evidence, quadrature
from vae_core.elbo import evaluate, even_noise


def assert_close(found, expected, nats=0.05):
    torch.testing.assert_close(found, expected, atol=nats, rtol=0, check_dtype=False)


@pytest.fixture(scope="module")
def late():
    return vae_core.load_run(RUN.read_bytes())


def test_the_worked_example_of_the_lecture():
    model, o = Linear([[2.0]], 1.0, q_mean=[1.0], q_std=[0.5]).model, torch.tensor([[3.0]])
    assert vae_core.log_evidence(model, o).item() == pytest.approx(-2.623657, abs=1e-3)
    assert evidence.steady_elbo(model, o).item() == pytest.approx(-2.737086, abs=1e-4)


@settings(max_examples=25)
@given(
    latent=st.sampled_from([1, 2]),
    width=st.sampled_from([1, 2, 30]),
    sigma=st.sampled_from([0.011, 0.1, 2.0]),
    spread=st.sampled_from([1.0, 5.0]),
    seed=st.integers(0, 1000),
)
def test_any_linear_gaussian_model_matches_its_closed_form(latent, width, sigma, spread, seed):
    """Among them are needles, thin tilted ridges, and mass far out in the prior's tail."""
    random = torch.Generator().manual_seed(seed)
    weight = torch.randn(width, latent, generator=random)
    s = spread * torch.randn(4, latent, generator=random)
    o = s @ weight.T + sigma * torch.randn(4, width, generator=random)
    known = Linear(weight, sigma)
    assert_close(vae_core.log_evidence(known.model, o), known.log_evidence(o))


def test_a_ridge_along_an_axis_is_not_aliased():
    known, o = Linear([[5.0, 0.0]], 0.02), torch.linspace(-7, 7, 9)[:, None]
    assert_close(vae_core.log_evidence(known.model, o), known.log_evidence(o))


def test_mass_sixty_standard_deviations_out_is_found():
    known, o = Linear(torch.eye(2), 0.05), torch.tensor([[60.0, -20.0], [0.0, 0.1]])
    assert_close(vae_core.log_evidence(known.model, o), known.log_evidence(o))


def test_four_sharp_modes_far_from_q_are_all_counted():
    model = gaussian_vae(lambda s: 10 * s.abs(), 2, 0.02, [0.0, 0.0], [0.01, 0.01])
    o = torch.tensor([[7.0, 13.0], [31.0, 2.0]])
    one_mode = Linear(10 * torch.eye(2), 0.02).log_evidence(o)
    assert_close(vae_core.log_evidence(model, o), one_mode + math.log(4))


def test_a_thin_circular_ridge():
    """o = |s| has the Rayleigh density r·exp(−r²/2)."""
    model = gaussian_vae(lambda s: s.norm(dim=-1, keepdim=True), 1, 0.011, [0.0] * 2, [1.0] * 2)
    r = torch.tensor([0.3, 1.0, 2.5])
    assert_close(vae_core.log_evidence(model, r[:, None]), r.log() - r**2 / 2)


def test_every_image_of_a_trained_model_matches_a_brute_force_grid(late):
    o = late.dataset.test_split.tensor(slice(40))
    truth = brute_force(late.model, o, points=640, reach=5)
    assert_close(vae_core.log_evidence(late.model, o), truth)
    assert_close(vae_core.log_evidence(late.model, o[8]), truth[8])
    assert (evidence.steady_elbo(late.model, o) < truth).all()


def test_the_probabilities_of_all_binary_images_add_up_to_one():
    model = Trainer(Settings(hidden=(16,))).model
    random = torch.Generator().manual_seed(1)
    model.decoder.net = vae_core.model.network([2, 16, 8], random)
    model.decoder.net[-1].weight.data *= 100
    images = quadrature.lattice(torch.tensor([0.0, 1.0]), 8)
    assert vae_core.log_evidence(model, images).exp().sum().item() == pytest.approx(1, abs=0.01)


def test_more_latent_dimensions_are_refused_and_get_a_bound():
    known, o = Linear(0.5 * torch.eye(5), 1.0), torch.ones(3, 5)
    with pytest.raises(ValueError, match="one or two latent dimensions, not 5"):
        vae_core.log_evidence(known.model, o)
    bound = evidence.importance_weighted_bound(known.model, o, draws=5000)
    assert_close(bound, known.log_evidence(o))
    assert (bound > evidence.steady_elbo(known.model, o) + 0.3).all()


def test_no_observations_give_no_values(late):
    assert vae_core.log_evidence(late.model, torch.zeros(0, 784)).shape == (0,)


@pytest.mark.parametrize("mean_of", [lambda s: (1e4 * s).sin(), lambda s: s * math.nan])
def test_a_blown_up_decoder_is_refused_rather_than_misjudged(mean_of):
    model = gaussian_vae(mean_of, 2, 0.011, [0.0] * 2, [1.0] * 2)
    with pytest.raises(quadrature.TooRough):
        vae_core.log_evidence(model, torch.zeros(1, 2))


def test_a_gap_point_is_on_the_rows_and_weights_of_the_curves(late, monkeypatch):
    monkeypatch.setattr(late, "curve_split", rows := late.curve_split.spread(100))
    gap, truth = (
        evidence.gap_point(late),
        brute_force(late.model, rows.tensor(), 400, 6).mean().item(),
    )
    assert (gap.step, gap.exact, gap.point) == (late.steps, True, late.now())
    assert gap.elbo == gap.point.test.reconstruction - gap.point.test.kl
    assert gap.elbo == pytest.approx(evaluate(late.model, rows, samples=200).elbo, abs=0.1)
    assert gap.log_evidence == pytest.approx(truth, abs=0.1)
    assert evidence.mean_log_evidence(late.model, rows.tensor()) == pytest.approx(truth, abs=0.1)


@pytest.mark.parametrize("weights", [[[2.0], [1.0]], [[2.0, 0.3], [1.0, -1.0]]])
@pytest.mark.parametrize("sigma", [1.0, 0.1, 0.011])
@pytest.mark.parametrize("spread", [1, 6])
def test_the_mean_holds_for_narrow_and_for_distant_posteriors(weights, sigma, spread):
    known, weights = Linear(weights, sigma), torch.tensor(weights)
    s = spread * torch.randn(200, weights.shape[1], generator=torch.Generator().manual_seed(0))
    found = evidence.mean_log_evidence(known.model, s @ weights.T)
    assert found == pytest.approx(known.log_evidence(s @ weights.T).mean().item(), abs=0.1)


@pytest.mark.parametrize("change", [{}, {"beta": 1000}, {"hidden": (), "latent": 1}, {"latent": 5}])
def test_the_elbo_stays_below_the_evidence_however_small_the_gap(change):
    trainer = Trainer(Settings("penguins", hidden=(16,), learning_rate=0.02).changed(change))
    for step in range(400):
        if step < 3 or step % 80 == 0:
            gap = evidence.gap_point(trainer)
            assert gap.gap > 0
            if gap.exact:
                truth = vae_core.log_evidence(trainer.model, trainer.dataset.test).mean().item()
                assert gap.log_evidence == pytest.approx(truth, abs=0.02)
        trainer.step()


@pytest.mark.parametrize("latent", [1, 2, 20, 128])
def test_measuring_changes_no_run_and_no_generator(latent):
    trainer = Trainer(Settings(dataset="moons", latent=latent, hidden=(16,)))
    trainer.step()
    before = (
        torch.get_rng_state(),
        trainer.generator.get_state(),
        copy.deepcopy(trainer.model.state_dict()),
    )
    even_noise.cache_clear()
    point = evidence.gap_point(trainer)
    assert point == evidence.gap_point(trainer)
    assert point.gap > 0
    assert point.exact == (latent <= 2)
    after = torch.get_rng_state(), trainer.generator.get_state(), trainer.model.state_dict()
    torch.testing.assert_close(before, after, atol=0, rtol=0)


def test_the_density_of_points_matches_the_closed_form():
    known = Linear([[1.0, 0.0], [0.5, 0.3]], 0.2)
    across, up = torch.linspace(-3, 3, 61), torch.linspace(-2, 2, 51)
    expected = known.log_evidence(torch.cartesian_prod(up, across).flip(1)).exp().view(51, 61)
    assert_close(evidence.density_grid(known.model, across, up), expected, 0.01)


def test_a_ridge_thinner_than_a_pixel_keeps_its_mass():
    ticks = torch.linspace(-4.75, 5.25, 21)
    picture = evidence.density_grid(Linear([[1.0], [0.0]], 0.011).model, ticks, ticks)
    expected = Normal(0, 1).cdf(ticks + 0.25) - Normal(0, 1).cdf(ticks - 0.25)
    assert_close(picture.sum(0) * 0.25, expected, 0.002)

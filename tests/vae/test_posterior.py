import math

import pytest
import torch
from scipy.optimize import minimize
from torch.distributions import MultivariateNormal, kl_divergence

from benchmarks.evidence import RUN
from tests.vae.known_models import Linear, gaussian_vae
from vae_core import load_run, posterior
from vae_core.close_up import Slice, true_posterior
from vae_core.posterior import Diagonal


def examine(model, o, axes=(0, 1)):
    q = posterior.encode(model, o)
    return q, true_posterior(Slice(model, axes, q.mean), o, q)


def pixel_centres(close_up):
    pixels = len(close_up.log_density)
    ticks = (
        close_up.low
        + (close_up.high - close_up.low) * (torch.arange(pixels)[:, None] + 0.5) / pixels
    )
    return torch.cartesian_prod(*ticks.T)


def test_the_worked_example_is_all_the_encoders_fault():
    model, o = Linear([[2.0]], 1.0, q_mean=[1.0], q_std=[0.5]).model, torch.tensor([3.0])
    q, true = examine(model, o, (0,))
    fit, best = posterior.score(model, o, q), posterior.best_gaussian(model, o, [q])
    assert (fit.reconstruction, fit.kl) == pytest.approx((-1.918939, 0.818147), abs=1e-4)
    assert true.log_total - fit.elbo == pytest.approx(0.113428, abs=1e-3)
    assert best.elbo == pytest.approx(-2.623657, abs=1e-3)
    assert (best.q.mean.item(), best.q.std.item() ** 2) == pytest.approx((1.2, 0.2), abs=0.005)


@pytest.mark.parametrize("sigma", [1.0, 0.02])
def test_a_tilted_posterior_is_drawn_and_split_as_the_closed_form_says(sigma):
    known, o = (
        Linear([[2.0, 1.5], [0.0, 1.0]], sigma, [0.5, 0.3], [0.1, 0.1]),
        torch.tensor([1.0, 0.5]),
    )
    q, true = examine(known.model, o)
    exact = known.posterior(o)
    (close_up,) = true.close_ups
    assert close_up.share > 0.98
    expected = exact.log_prob(pixel_centres(close_up).double()).float()
    torch.testing.assert_close(close_up.log_density.flatten(), expected, atol=0.02, rtol=1e-3)

    gap = kl_divergence(MultivariateNormal(q.mean.double(), torch.diag(q.std**2).double()), exact)
    assert true.log_total - posterior.score(known.model, o, q).elbo == pytest.approx(
        gap.item(), abs=0.02
    )
    best = posterior.best_gaussian(known.model, o, [q, *true.peaks])
    gaussians_share = (known.precision.diag().log().sum() - known.precision.logdet()) / 2
    assert true.log_total - best.elbo == pytest.approx(gaussians_share.item(), abs=0.02)


def test_two_modes_get_a_close_up_each_and_cost_the_gaussian_log_two():
    def fold(s):
        return torch.stack([s[..., 0].abs(), s[..., 1]], -1)

    model, o = gaussian_vae(fold, 2, 0.02, [1.5, 0.0], [0.02, 0.02]), torch.tensor([1.5, 0.0])
    q, true = examine(model, o)
    assert [close_up.share for close_up in true.close_ups] == pytest.approx([0.5, 0.5], abs=0.02)
    assert [peak.mean[0].item() for peak in true.peaks] == pytest.approx([1.5, -1.5], abs=0.01)
    best = posterior.best_gaussian(model, o, [q, *true.peaks])
    assert true.log_total - best.elbo == pytest.approx(math.log(2), abs=0.02)


def test_the_best_gaussian_leaves_a_poor_mode_for_the_heavy_one():
    model = gaussian_vae(lambda s: (s - 1).abs(), 1, 0.02, [3.0], [0.02])
    o = torch.tensor([2.0])  # explained by s = 3 and, e⁴ times as well, by s = −1
    q, true = examine(model, o, (0,))
    assert true.close_ups[0].share == pytest.approx(1 / (1 + math.exp(4)), abs=0.002)
    assert posterior.best_gaussian(model, o, [q, *true.peaks]).q.mean.item() == pytest.approx(
        -1, abs=0.01
    )


def test_twenty_dimensions_give_a_conditional_slice_and_a_tighter_bound():
    weight = torch.randn(30, 20, generator=torch.Generator().manual_seed(0)) / 4
    known, o = Linear(weight, 1.0), torch.ones(30)
    q, true = examine(known.model, o, (7, 3))
    close_up = true.close_ups[0]
    s = Slice(known.model, (7, 3), q.mean).embed(pixel_centres(close_up))
    expected = known.posterior(o).log_prob(s.double()).softmax(0).float()
    torch.testing.assert_close(
        close_up.log_density.flatten().softmax(0), expected, atol=1e-6, rtol=1e-3
    )

    best, top = posterior.best_gaussian(known.model, o, [q]), known.log_evidence(o).item()
    gaussians_share = (known.precision.diag().log().sum() - known.precision.logdet()) / 2
    assert top - best.elbo == pytest.approx(gaussians_share.item(), abs=0.02)
    assert best.elbo + 1 < posterior.evidence_bound(known.model, o, best.q) < top + 0.5


@pytest.mark.parametrize("image", [3, 8, 18])
def test_scipy_finds_no_better_gaussian_on_a_trained_model(image):
    trainer = load_run(RUN.read_bytes())
    model, o = trainer.model, trainer.dataset.test_split.tensor([image])[0]
    q, true = examine(model, o)
    best = posterior.best_gaussian(model, o, [q, *true.peaks])

    def loss(change):
        shift, widen = torch.tensor(change, dtype=torch.float32).chunk(2)
        moved = Diagonal(best.q.mean + shift * best.q.std, best.q.log_var + widen)
        return -posterior.score(model, o, moved).elbo

    options = {"eps": 0.02, "maxiter": 3, "maxfun": 20}
    assert -minimize(loss, [0.0] * 4, method="L-BFGS-B", options=options).fun < best.elbo + 0.02
    assert posterior.score(model, o, q).elbo < best.elbo < true.log_total

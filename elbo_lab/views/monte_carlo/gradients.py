"""Why reparameterise: two unbiased estimates of one gradient, and their spreads."""

from elbo_lab.ui import links, traces
from elbo_lab.ui.controls import Switch
from elbo_lab.ui.example import MODEL, OBSERVATION
from elbo_lab.ui.lesson import Lesson
from elbo_lab.ui.palette import EVIDENCE, PRIOR, RECONSTRUCTION
from elbo_lab.ui.parts import Part, row, stack
from elbo_lab.ui.readouts import equation, number, reading
from elbo_lab.views.monte_carlo import shared
from vae_core.lessons import Gaussian
from vae_core.lessons.monte_carlo import reparameterised, score_function

BY_STD = Switch("mc_by_std", "Gradient in σ instead of μ")


def show(lesson: Lesson) -> list[Part]:
    q = shared.Q_SLIDERS.value(lesson)
    return [
        shared.PROSE("gradients", repeats=f"{shared.REPEATS:,}"),
        shared.controls(lesson),
        *_picture(q, lesson[shared.SAMPLES], lesson[shared.SEED], lesson[BY_STD]),
        lesson.control(BY_STD),
        shared.PROSE.notes("gradients notes"),
        *links.to_page("train", "That is every part of a VAE. Now watch a real one learn →"),
    ]


def _picture(q: Gaussian, samples: int, seed: int, by_std: bool) -> list[Part]:
    smooth = reparameterised(MODEL, OBSERVATION, q, by_std=by_std)
    rough = score_function(MODEL, OBSERVATION, q, by_std=by_std)

    # One range for both histograms, which L does not change.
    exact, reach = smooth.expectation, traces.room_for(1.5 * rough.spread(1), 12)
    span = (exact - reach, exact + reach)
    panels = []
    for name, quantity, estimator in (
        ("reparameterised", RECONSTRUCTION, smooth),
        ("score-function", PRIOR, rough),
    ):
        estimates = estimator.repeat(samples, shared.REPEATS, seed)[-1]
        # The mean of all the estimates is itself an estimate, from that many times the draws.
        error = estimator.spread(samples * shared.REPEATS)
        numbers = equation(
            reading(quantity, estimator.spread(samples), f"{name} spread"),
            reading(quantity, f"{number(estimates.mean(), 2)} ± {number(error, 2)}", "mean"),
            "≈",
            reading(EVIDENCE, exact, "exact gradient"),
        )
        title = f"{name} gradient in {'σ' if by_std else 'μ'}"
        panels.append(stack(numbers, shared.histogram_of(title, estimates, exact, span, quantity)))
    ratio = rough.spread(1) / smooth.spread(1)
    times = {"ratio": f"{ratio:,.1f}", "draws": f"{ratio**2:,.0f}"}
    return [row(*panels), shared.PROSE("gradients verdict", **times)]

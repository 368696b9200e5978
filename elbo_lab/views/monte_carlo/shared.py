"""The controls and the histogram that the Monte Carlo sections share."""

from elbo_lab.ui import traces
from elbo_lab.ui.charts import figure
from elbo_lab.ui.controls import Slider
from elbo_lab.ui.example import q_sliders
from elbo_lab.ui.lesson import Lesson, Seed
from elbo_lab.ui.palette import EVIDENCE, Quantity
from elbo_lab.ui.parts import Part, row
from elbo_lab.ui.prose import Prose
from elbo_lab.ui.readouts import number
from vae_core.lessons.distributions import Array
from vae_core.lessons.monte_carlo import histogram

MOST_SAMPLES = 100
REPEATS = 2000
BINS = 81

PROSE = Prose(__file__)
SAMPLES = Slider("mc_samples", "Samples L", 5, 1, MOST_SAMPLES, 1)
Q_SLIDERS = q_sliders("mc_mean", "mc_std")
SEED = Seed("mc_seed")


def controls(lesson: Lesson) -> Part:
    each = lesson.control(SAMPLES), Q_SLIDERS.controls(lesson), SEED.controls(lesson)
    return row(*each, widths=(1.6, 2.4, 1.1), style="controls")


def histogram_of(
    title: str, estimates: Array, exact: float, span: tuple[float, float], quantity: Quantity
) -> Part:
    """The estimates round their exact value, with a count of any that lie out of sight."""
    centres, shares = histogram(estimates, *span, BINS)
    labels = [traces.label("exact", exact, 1, EVIDENCE, yref="paper")]
    if unseen := round((1 - shares.sum()) * len(estimates)):
        corner = {"xref": "paper", "yref": "paper", "yanchor": "top"}
        labels.append(traces.label(f"{unseen} lie further out", 0, 1, quantity, **corner))
    top = traces.room_for(shares.max(), 0.14)
    return figure(
        [traces.bars(centres, shares, quantity)],
        {
            "bargap": 0.05,
            "xaxis": traces.axis(title, *span),
            "yaxis": traces.axis(f"share of {len(estimates):,}", 0, top, tickformat=".0%"),
            "shapes": [traces.rule(EVIDENCE, x=exact)],
            "annotations": labels,
        },
        description=f"A histogram of the {title}, scattered round the exact value {number(exact)}",
    )

"""The importance-weighted bound against K, beneath log p(o)."""

from elbo_lab.ui import charts, traces
from elbo_lab.ui.palette import ELBO, EVIDENCE, Q
from elbo_lab.ui.parts import Part, row
from elbo_lab.ui.readouts import number
from elbo_lab.views.inside.common import text
from elbo_lab.views.inside.ledger import Levels, top_name


def more_draws(estimates: dict[int, float], levels: Levels) -> Part:
    """Sampling error is kept from taking the curve past either end of the ledger's gap."""
    elbo, top, name = levels.elbo, levels.top, top_name(levels)
    ks = list(estimates)
    bounds = [elbo, *(min(max(estimates[k], elbo), top) for k in ks[1:])]
    curve = traces.curve(ks, bounds, Q, "importance-weighted bound, with draws from q") | {
        "mode": "lines+markers",
        "showlegend": True,
        "hovertemplate": "%{y:.2f} at K = %{x}<extra></extra>",
    }
    margin, right = 0.16 * max(top - elbo, 0.1), {"xref": "paper", "xanchor": "right"}
    layout = {
        "xaxis": traces.axis("draws K inside the logarithm", -0.1, 3.1, type="log", tickvals=ks),
        "yaxis": traces.axis("nats", elbo - margin, top + margin),
        "shapes": [traces.rule(EVIDENCE, y=top), traces.rule(ELBO, y=elbo)],
        "annotations": [
            traces.label(name, 1, top, EVIDENCE, **right),
            traces.label(ELBO.name, 1, elbo, ELBO, yanchor="top", **right),
        ],
    }
    left, most = number(top - bounds[-1], 2, grouped=True), f"{ks[-1]:,}"
    description = f"The bound starts at the ELBO and at K = {most} is {left} nats under {name}."
    chart = charts.figure([curve], layout, description=description)
    left = left if levels.exact else f"at least {left}"
    return row(chart, text("more draws", most=most, left=left))

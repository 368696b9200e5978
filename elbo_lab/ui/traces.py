"""Plotly traces and layout pieces in the colours of the quantities they show."""

from collections.abc import Sequence
from typing import Any

from elbo_lab.ui.palette import Quantity
from vae_core.lessons.distributions import Array

Spec = dict[str, Any]
Values = Array | Sequence[float]


def curve(x: Values, y: Values, quantity: Quantity, name: str = "", dash: str = "solid") -> Spec:
    return {
        "x": x,
        "y": y,
        "name": name or quantity.name,
        "mode": "lines",
        "line": {"color": quantity.colour, "width": 2.5, "dash": dash},
        "hovertemplate": "%{y:.4f}",
    }


def area(x: Values, y: Values, quantity: Quantity, name: str = "") -> Spec:
    """A curve that is shaded down to the axis."""
    return curve(x, y, quantity, name) | {"fill": "tozeroy", "fillcolor": quantity.fill(0.18)}


def dots(x: Values, y: Values, quantity: Quantity, name: str = "", **marker: Any) -> Spec:
    """Points, which are in the legend only if they have a name."""
    return {
        "x": x,
        "y": y,
        "name": name,
        "showlegend": bool(name),
        "mode": "markers",
        "marker": {"color": quantity.colour, "size": 9, **marker},
        "hovertemplate": "%{x:.3f}, %{y:.4f}",
    }


def bars(x: Array | Sequence[object], y: Values, quantity: Quantity, name: str = "") -> Spec:
    return {
        "type": "bar",
        "x": x,
        "y": y,
        "name": name or quantity.name,
        "marker": {"color": quantity.colour},
        "hoverinfo": "skip",
    }


def spans(x: Sequence[object], starts: Values, ends: Values, quantity: Quantity) -> Spec:
    """Bars that float between two levels."""
    heights = [end - start for start, end in zip(starts, ends, strict=True)]
    return bars(x, heights, quantity) | {"base": starts}


def rule(quantity: Quantity, *, x: float | None = None, y: float | None = None) -> Spec:
    """A dashed line right across the chart, upright at `x` or level at `y`."""
    line = {"type": "line", "line": {"color": quantity.colour, "width": 1.5, "dash": "dash"}}
    if x is not None:
        return line | {"x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
    return line | {"y0": y, "y1": y, "xref": "paper", "x0": 0, "x1": 1}


def label(text: str, x: object, y: float, quantity: Quantity, **place: Any) -> Spec:
    """Text that stands on the point (x, y), unless `place` anchors it otherwise."""
    font = {"color": quantity.colour, "size": 14}
    where = {"x": x, "y": y, "yanchor": "bottom", **place}
    return {"text": text, "showarrow": False, "font": font, **where}


def axis(title: str, low: float, high: float, **more: Any) -> Spec:
    """An axis that stays put whatever is drawn on it."""
    return {"title": {"text": title}, "range": [low, high], **more}


def room_for(size: float, least: float) -> float:
    """The first of least, 2·least, 4·least, … to hold `size`, so that an axis seldom changes."""
    while least < size:
        least *= 2
    return least

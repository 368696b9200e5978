"""A lesson's numbers and charts, as one element that follows a slider while it is dragged.

A picture is a plain function, whose parameters are named like the controls that it depends on.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any

import streamlit as st
from starlette.datastructures import QueryParams

from elbo_lab import previews
from elbo_lab.components import component
from elbo_lab.widgets import controls
from elbo_lab.widgets.scales import Span

Part = str | dict[str, Any]
"""HTML of our own, a chart from `plot.figure` whose axes have fixed ranges, or a `row`."""
Picture = list[Part]

_mount = component(__file__, isolate_styles=False)  # as for any Plotly chart
_FRAME = Span(0, 10_000)


@dataclass(frozen=True)
class Film:
    """Pictures 0, 1, … of an optimiser's path. They are played in turn, and the last one stays."""

    frames: int
    draw: Callable[[int], Picture]


Drawing = Callable[..., Picture | Film]


def row(*columns: Picture, widths: Sequence[float] = ()) -> Part:
    """Pictures side by side, or one under another on a phone."""
    return {"columns": columns, "widths": widths or [1] * len(columns)}


def fragment(arrange: Callable[[], None]) -> Callable[[], None]:
    """`st.fragment` for controls and their pictures. Each control must be a picture's parameter."""

    @st.fragment
    @wraps(arrange)
    def run() -> None:
        before = controls.PANEL.set(controls.Panel())
        try:
            arrange()
        finally:
            controls.PANEL.reset(before)

    return run


def show(name: str, draw: Drawing) -> None:
    """Draw the picture. Its controls must have been made earlier in this run."""
    values = {key: st.session_state[key] for key in inspect.signature(draw).parameters}
    panel = controls.PANEL.get() or controls.Panel()
    scales = {key: scale for key, scale in panel.scales.items() if key in values}
    mine = controls.Panel(scales, dict(panel.buttons))
    data = {
        "last": _frame(draw(**values), _FRAME.high),
        "controls": {key: values[key] for key in scales},
        "buttons": list(mine.buttons),
        "others": repr([value for key, value in values.items() if key not in scales]),
        "previews": previews.offer(name, partial(_preview, draw, values, mine)),
    }
    _mount(key=f"picture-{name}", data=[data], on_moved_change=lambda: None)


def _preview(
    draw: Drawing, values: dict[str, Any], panel: controls.Panel, asked: QueryParams
) -> dict[str, Any]:
    """A frame of the picture with the controls set otherwise, or after a button's press."""
    moved: dict[str, Any] = {}
    for key, scale in (panel.scales | {"frame": _FRAME}).items():
        moved[key] = scale.read(asked.get(key, ""))
        if moved[key] is None:
            raise previews.BadQuestionError(f"{key} must be {scale}.")
    frame = moved.pop("frame")
    if change := panel.buttons.get(asked.get("press", "")):
        moved |= change(values | moved)
    return _frame(draw(**values | moved), frame)


def _frame(drawn: Picture | Film, frame: int) -> dict[str, Any]:
    if isinstance(drawn, Film):
        return {"frames": drawn.frames, "parts": drawn.draw(min(frame, drawn.frames - 1))}
    return {"frames": 1, "parts": drawn}

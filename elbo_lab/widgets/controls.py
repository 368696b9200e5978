"""Widgets whose key is their name in a link. They keep their value for the whole visit."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from elbo_lab.prose import escape_markdown
from elbo_lab.widgets.scales import Number, Options, Scale, Span, Truth
from vae_core.lessons import Gaussian

KEPT: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
LAST_SEED = 9999

Change = Callable[[Mapping[Any, Any]], Mapping[str, Any]]
"""What a button does: from the widgets' present values to new ones, by key."""


@dataclass
class Panel:
    """The controls of a picture, by key. The picture previews them, and starts their reruns."""

    scales: dict[str, Scale] = field(default_factory=dict)
    buttons: dict[str, Change] = field(default_factory=dict)


PANEL: ContextVar[Panel | None] = ContextVar("the panel being made", default=None)


def slider(
    label: str, key: str, span: tuple[Number, Number], default: Number, step: Number
) -> Number:
    shown = "%d" if step >= 1 else "%.1f" if step >= 0.1 else "%.2f"
    return st.slider(label, *span, default, step, shown, **_enrol(key, Span(*span)))


def gaussian(
    name: str,
    keys: tuple[str, str],
    default: Gaussian,
    *,
    reach: float,
    widths: tuple[float, float],
) -> Gaussian:
    """Sliders for a mean within ±reach and a standard deviation, side by side."""
    left, right = st.columns(2, gap="medium", wrap=False)
    with left:
        mean = slider(f"Mean μ of {name}", keys[0], (-reach, reach), default.mean, 0.05)
    with right:
        std = slider(f"Width σ of {name}", keys[1], widths, default.std, 0.05)
    return Gaussian(mean, std)


def count(label: str, key: str, default: int) -> int:
    """A number of draws from 1 to 10,000, on a logarithmic slider."""
    counts = [digit * 10**power for power in range(4) for digit in (1, 2, 5)] + [10_000]
    return int(st.select_slider(label, counts, default, **_enrol(key, Options(counts))))


def choice(
    label: str, key: str, options: Sequence[str], *, default: str = "", labelled: bool = True
) -> str:
    """One of a few options; unless told otherwise, the first is the default."""
    default = default or options[0]
    if st.query_params.get(key) == default:
        # Streamlit ignores a default in a link, and would bring back the visitor's last choice.
        st.session_state.pop(key, None)
    chosen = st.segmented_control(
        label,
        options,
        default=default,
        required=True,
        label_visibility="visible" if labelled else "collapsed",
        **_enrol(key, Options(options)),
    )
    return chosen or default


def switch(label: str, key: str) -> bool:
    return st.toggle(label, **_enrol(key, Truth()))


def seed(key: str) -> int:
    """A button for fresh random numbers, beside the seed that lets a link repeat them."""
    _check_link(key, Span(0, LAST_SEED))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        value: int = st.number_input("Seed", 0, LAST_SEED, 0, key=key, width=80, **KEPT)
        button("Draw again", f"{key}-next", lambda now: {key: (now[key] + 1) % (LAST_SEED + 1)})
    return value


def button(label: str, key: str, change: Change, *, primary: bool = True) -> None:
    """A button that moves other widgets."""
    if panel := PANEL.get():
        panel.buttons[key] = change
    st.button(
        label,
        key=key,
        type="primary" if primary else "secondary",
        on_click=lambda: assign(**change(st.session_state)),
    )


def assign(**values: object) -> None:
    """A callback that moves widgets, by key."""
    st.session_state.update(values)


def _enrol(key: str, scale: Scale) -> dict[str, Any]:
    """The arguments that name a widget, keep its value and say what a change of it does."""
    _check_link(key, scale)
    if panel := PANEL.get():
        panel.scales[key] = scale
    return {"key": key, "on_change": "ignore" if panel else "rerun", **KEPT}


def _check_link(key: str, scale: Scale) -> None:
    """Say so when a link holds a value that the widget cannot take. Streamlit only drops it."""
    given = st.query_params.get_all(key)
    if len(given) > 1 or any(scale.read(text) is None for text in given):
        shown = escape_markdown(" and ".join(given)[:40])
        st.warning(f"The link sets `{key}` to “{shown}”, but it must be {scale}.")

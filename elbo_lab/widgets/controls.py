"""Widgets whose key is their name in a link. They keep their value for the whole visit."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from elbo_lab.prose import escape_markdown
from vae_core.lessons import Gaussian

Number = TypeVar("Number", int, float)

KEPT: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
LAST_SEED = 9999


def slider(
    label: str, key: str, span: tuple[Number, Number], default: Number, step: Number
) -> Number:
    _check_number(key, *span)
    shown = "%d" if step >= 1 else "%.1f" if step >= 0.1 else "%.2f"
    return st.slider(label, *span, default, step, shown, key=key, **KEPT)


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
    _check_option(key, [str(each) for each in counts])
    return int(st.select_slider(label, counts, default, key=key, **KEPT))


def choice(
    label: str, key: str, options: Sequence[str], *, default: str = "", labelled: bool = True
) -> str:
    """One of a few options; unless told otherwise, the first is the default."""
    default = default or options[0]
    _check_option(key, options)
    if st.query_params.get(key) == default:
        # Streamlit ignores a default in a link, and would bring back the visitor's last choice.
        st.session_state.pop(key, None)
    chosen = st.segmented_control(
        label,
        options,
        default=default,
        required=True,
        key=key,
        label_visibility="visible" if labelled else "collapsed",
        **KEPT,
    )
    return chosen or default


def switch(label: str, key: str) -> bool:
    _check_link(key, lambda text: text.lower() in ("true", "false"), "true or false")
    return st.toggle(label, key=key, **KEPT)


def seed(key: str) -> int:
    """A button for fresh random numbers, beside the seed that lets a link repeat them."""
    _check_number(key, 0, LAST_SEED)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        value: int = st.number_input("Seed", 0, LAST_SEED, 0, key=key, width=80, **KEPT)
        following = {key: (value + 1) % (LAST_SEED + 1)}
        st.button("Draw again", type="primary", on_click=assign, kwargs=following)
    return value


def assign(**values: object) -> None:
    """A callback that moves widgets, by key."""
    st.session_state.update(values)


def _check_number(key: str, low: Number, high: Number) -> None:
    whole = isinstance(low, int)

    def fits(text: str) -> bool:
        try:
            number = float(text)
        except ValueError:
            return False
        return low <= number <= high and (number.is_integer() or not whole)

    _check_link(key, fits, f"a {'whole ' if whole else ''}number from {low:g} to {high:g}")


def _check_option(key: str, options: Sequence[str]) -> None:
    _check_link(key, options.__contains__, f"one of {', '.join(options)}")


def _check_link(key: str, fits: Callable[[str], bool], expected: str) -> None:
    """Say so when a link holds a value that the widget cannot take. Streamlit only drops it."""
    given = st.query_params.get_all(key)
    if len(given) > 1 or not all(map(fits, given)):
        shown = escape_markdown(" and ".join(given)[:40])
        st.warning(f"The link sets `{key}` to “{shown}”, but it must be {expected}.")

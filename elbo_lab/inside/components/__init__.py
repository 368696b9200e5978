"""The page's own drawings. They report gestures as new values for fields of `state.Choice`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from elbo_lab.components import component
from elbo_lab.inside import state


def drawing(module_file: str) -> Callable[[str, Mapping[str, Any]], None]:
    """Return the command that mounts a module's component, with `outbox.js` answered."""
    mount = component(module_file, styles=[Path(__file__).with_name("shared.css")])

    def show(key: str, data: Mapping[str, Any]) -> None:
        def apply() -> None:
            values = last_gesture(key).get("values", {})
            state.change(
                **{name: values[name] for name in state.Choice.model_fields if name in values}
            )

        answered = last_gesture(key).get("serial")
        mount(key=key, data={**data, "answered": answered}, on_gesture_change=apply)

    return show


def last_gesture(key: str) -> Mapping[str, Any]:
    gesture: Mapping[str, Any] = st.session_state.get(key, {}).get("gesture") or {}
    return gesture

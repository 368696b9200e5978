"""The controls for each kind of answer. They leave it in `work.answer`, checked or not."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from elbo_lab.practice.sets import AnyQuestion
from elbo_lab.practice.state import Work
from graphs.exercises import DrawGraph, GiveOrder, IsSeparated, WriteFactorization
from vae_core.exercises import DIRECTIONS, Problem


def ask(question: AnyQuestion, work: Work) -> None:
    match question:
        case IsSeparated():
            _choose(work, {"Yes, d-separated": True, "No, d-connected": False})
        case WriteFactorization():
            _type(work, "The factors", "p(A) p(B|A) p(C|A,B)")
        case GiveOrder():
            _type(work, "The nodes in order", "A, B, C")
        case Problem(rule="direction"):
            _choose(work, {f"It {direction}": direction for direction in DIRECTIONS})
        case Problem():
            _type(work, "A number or a sum", "0.82 or ln(2) + 1/8")
        case _:
            _take_from_canvas(work, drawing=isinstance(question, DrawGraph))


def _choose(work: Work, options: Mapping[str, Any]) -> None:
    with st.container(horizontal=True):
        for place, (label, answer) in enumerate(options.items()):
            st.button(
                label,
                key=f"practice_option_{place}",
                type="primary" if answer == work.answer else "secondary",
                on_click=work.hand_in,
                args=(answer,),
                width="stretch",
            )


def _type(work: Work, label: str, example: str) -> None:
    key = work.key("typed")
    st.session_state.setdefault(key, work.answer or "")
    with (
        st.form(work.key("form"), border=False),
        st.container(horizontal=True),
    ):
        typed = st.text_input(
            label,
            key=key,
            placeholder=f"{label}, like {example}",
            label_visibility="collapsed",
            autocomplete="off",
        )
        if st.form_submit_button("Check", type="primary"):
            work.hand_in(typed)


def _take_from_canvas(work: Work, *, drawing: bool) -> None:
    def check() -> None:
        _read_canvas(work)
        work.hand_in(work.answer)
        work.checked = not on_show

    _read_canvas(work)
    on_show = drawing and work.checked and bool(work.answer)  # a marked drawing cannot be edited
    label = "Change my drawing" if on_show else "Check"
    st.button(label, key="practice_check", type="primary", on_click=check, width="stretch")


def _read_canvas(work: Work) -> None:
    """The canvas is drawn later, with the marks for this answer, so its state is read ahead."""
    reported = st.session_state.get(work.key("canvas"), {}).get("answer", work.answer)
    work.revise(sorted(reported or []))

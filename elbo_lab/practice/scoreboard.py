"""The score by rule. The browser keeps the record; the server has a copy only during the visit."""

from collections.abc import Sequence

import streamlit as st

from elbo_lab.components import component
from elbo_lab.practice.score import REMEMBERED, Attempt, Score
from elbo_lab.practice.sets import RULES

_mount = component(__file__)
BOARD, STORED, UNSAVED = "practice_board", "practice_stored", "practice_unsaved"


def current() -> Score:
    score = Score.read(st.session_state.get(STORED, ""))
    for attempt in st.session_state.get(UNSAVED, ()):
        score = score.after(attempt)
    return score


def record(attempt: Attempt) -> None:
    if not current().has(attempt.question):
        st.session_state.setdefault(UNSAVED, []).append(attempt)


def show(rules: Sequence[str]) -> None:
    """Draw a row for each rule, and hand the browser the attempts that it has yet to store."""
    score = current()
    rows = [
        {"title": RULES[rule], "tally": score.tally(rule), "missed": rule in score.missed}
        for rule in rules
    ]
    data = {
        "rows": rows,
        "unsaved": [str(attempt) for attempt in st.session_state.get(UNSAVED, ())],
        "heard": len(st.session_state.get(STORED, "")),
        "remembered": REMEMBERED,
    }
    sent = _mount(key=BOARD, data=data, on_stored_change=_take_record)
    if sent.get("stored") and STORED not in st.session_state:  # to an earlier session: no change
        _take_record()
        st.rerun()


def _take_record() -> None:
    stored = st.session_state[STORED] = str(st.session_state[BOARD].get("stored") or "")
    saved = Score.read(stored)
    unsaved = st.session_state.get(UNSAVED, ())
    st.session_state[UNSAVED] = [each for each in unsaved if not saved.has(each.question)]

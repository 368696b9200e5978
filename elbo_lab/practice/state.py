"""What the page holds during a visit: the student's place, and their work on its question."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from elbo_lab.practice.place import KEYS, Place, read_link


@dataclass
class Work:
    place: Place = field(default_factory=Place)
    answer: Any = None
    checked: bool = False
    """Whether `answer`, as it now stands, has been handed in."""
    link_faults: list[str] = field(default_factory=list)

    def key(self, widget: str) -> str:
        """A key that lasts as long as the question is on the page."""
        return f"practice_{widget}_{self.place.name}"

    def revise(self, answer: Any) -> None:
        if answer != self.answer:
            self.answer, self.checked = answer, False


def resume() -> Work:
    """Follow the link if it is new, and otherwise make it say where the student is."""
    work: Work = st.session_state.setdefault("practice_work", Work())
    link = {key: st.query_params[key] for key in KEYS if key in st.query_params}
    if link and link != st.session_state.get("practice_link"):
        place, work.link_faults = read_link(link)
        if place != work.place:
            work = st.session_state["practice_work"] = Work(place, link_faults=work.link_faults)
    elif work.place != read_link(link)[0]:
        link = work.place.query()
        st.query_params.from_dict(link)
    st.session_state["practice_link"] = link
    return work


def go_to(place: Place) -> None:
    st.session_state["practice_work"] = Work(place)

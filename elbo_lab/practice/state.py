"""What the page holds during a visit: the student's place, and their work on its question."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from elbo_lab import links
from elbo_lab.practice.place import KEYS, Place, read_link

WORK = "practice_work"
ON_THE_PAGE = "practice_next"  # the Next button's key, which Streamlit forgets on a page switch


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

    def hand_in(self, answer: Any) -> None:
        """The mark takes the place of the model answer, if that is on show."""
        self.answer, self.checked = answer, True
        st.session_state[self.key("reveal")] = False

    def revise(self, answer: Any) -> None:
        if answer != self.answer:
            self.answer, self.checked = answer, False


def resume() -> Work:
    """Follow the link on arrival and on the browser's Back; otherwise bring it up to date.

    At any other time the link cannot be trusted: a quick click still carries the one before.
    """
    link = {key: st.query_params[key] for key in KEYS if key in st.query_params}
    linked, faults = read_link(link)
    arriving = WORK not in st.session_state or ON_THE_PAGE not in st.session_state
    st.session_state.setdefault(WORK, Work())
    if (arriving and link) or links.from_history():
        if linked != current().place:
            go_to(linked)
        current().link_faults = faults
    elif linked != current().place:
        st.query_params.from_dict(current().place.query())
    return current()


def current() -> Work:
    work: Work = st.session_state[WORK]
    return work


def go_to(place: Place) -> None:
    st.session_state[WORK] = Work(place)

"""Choosing a set, and taking it to a class as a link or on paper."""

import secrets
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from elbo_lab import course, links
from elbo_lab.practice import sheet
from elbo_lab.practice.place import Place
from elbo_lab.practice.sets import KINDS, LEVELS, MAX_SEED, Series
from elbo_lab.practice.state import current, go_to
from elbo_lab.prose import by_title

MOST_PRINTED = 100


def _offered() -> dict[str, course.PracticeSet]:
    return by_title((each.title, each) for each in course.current().practice)


def _title(place: Place) -> str | None:
    """The name of the course file's set with these questions, if it has one."""
    titles = [title for title, each in _offered().items() if _series_of(each) == place.series]
    return place.title if place.title in titles else next(iter(titles), None)


def course_set(place: Place) -> course.PracticeSet | None:
    return _offered().get(_title(place) or "")


def show(place: Place) -> None:
    series = place.series
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _course_sets(place)
        st.selectbox(
            "Kind", KINDS, format_func=KINDS.__getitem__, width=230, **_for(series, "kind")
        )
        st.segmented_control(
            "Level", LEVELS, format_func=LEVELS.__getitem__, required=True, **_for(series, "level")
        )
        st.number_input("Seed", 0, MAX_SEED, width=100, **_for(series, "seed"))
        st.button("New seed", on_click=_reseed, args=(series,))
        with st.popover("Share or print"):
            _hand_out(Place(series, title=place.title))


def _series_of(chosen: course.PracticeSet) -> Series:
    return Series(chosen.kind, chosen.level, chosen.seed)


def _for(series: Series, setting: str) -> dict[str, Any]:
    """The arguments for a widget that shows one setting of the series, and changes it."""
    key = f"practice_{setting}"
    st.session_state[key] = getattr(series, setting)

    def change() -> None:
        now = current().place.series
        go_to(Place(replace(now, **{setting: st.session_state[key]})))

    return {"key": key, "on_change": change}


def _reseed(series: Series) -> None:
    go_to(Place(replace(series, seed=secrets.randbelow(100_000))))


def _course_sets(place: Place) -> None:
    offered = _offered()
    if not offered:
        return

    def start() -> None:
        if (title := st.session_state["practice_set"]) is not None:
            first = Place(_series_of(offered[title]))
            go_to(first if _title(first) == title else replace(first, title=title))

    st.session_state["practice_set"] = _title(place)
    st.selectbox(
        "Your course's sets",
        list(offered),
        index=None,
        key="practice_set",
        on_change=start,
        placeholder="Choose a set",
        width=230,
    )


def _hand_out(first: Place) -> None:
    st.markdown("This link gives everyone the same questions, from the first on.")
    st.code(links.absolute("practice", first.query()), language=None, wrap_lines=True)
    series, named = first.series, course_set(first)
    count = st.number_input("Questions on paper", 1, MOST_PRINTED, named.count if named else 10)
    with st.container(horizontal=True):
        for part, label in (("sheet", "Download the sheet"), ("key", "Download the answer key")):
            st.download_button(
                label,
                partial(sheet.write, part, series, count, named.title if named else ""),
                sheet.file_name(part, series, count),
                "text/html",
                on_click="ignore",
            )
    st.caption("Open a file in a browser to print it or save it as PDF.")

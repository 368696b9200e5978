"""Links between the app's pages, which hold under a sub-path and in a course's own selection."""

from collections.abc import Mapping
from urllib.parse import quote, urlencode, urljoin

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from elbo_lab import course
from elbo_lab.site import PAGES

MAX_LENGTH = 8000
"""The longest link we hand out. nginx refuses a request line past 8 kB."""


def shown(page: str) -> bool:
    """Whether this course has the page."""
    return page in course.current().pages


def relative(page: str, query: Mapping[str, str] | None = None) -> str:
    """A link that works from any page of the app, such as `./graph?g=…`."""
    return f"./{page}?{urlencode(query, quote_via=quote)}" if query else f"./{page}"


def absolute(page: str, query: Mapping[str, str] | None = None) -> str:
    """A link to hand to someone else, at the address by which this visitor came."""
    here = st.context.url or ""
    if here.rpartition("/")[2] not in PAGES:
        here = here.rstrip("/") + "/"
    return urljoin(here, relative(page, query))


def from_history() -> bool:
    """Whether the browser's Back or Forward button caused this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def restate_address(key: str, value: str, *, unless: bool = False) -> None:
    """Send the browser this run's parameters if `value` is not what it was at the last run.

    A late answer to the page or section before may have put that one's parameters in the address.
    """
    before = st.session_state.get(f"address:{key}", value)
    st.session_state[f"address:{key}"] = value
    if before != value and not unless:
        st.query_params.update()


def page_link(page: str, label: str, query: Mapping[str, str] | None = None) -> None:
    """Show a link that switches page within the session, if the course has that page."""
    if shown(page):
        st.page_link(st.Page(PAGES[page].script, url_path=page), label=label, query_params=query)

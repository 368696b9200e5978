"""The page as the hall sees it: the presenter's run, live and read-only.

Watchers fetch the board from a plain route. That costs the server about a tenth of a script run,
and the board is compressed once for them all.
"""

import gzip
from functools import lru_cache
from urllib.parse import urlencode

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response

from elbo_lab.prose import escape_markdown
from elbo_lab.runs.run import Visitor
from elbo_lab.runs.session import service
from elbo_lab.training import actions, choices
from elbo_lab.training.bench import card
from elbo_lab.training.board import board_json, fed_board

FEED_PATH = "_lab/watch"
REFRESH = 3.0  # seconds between checks that the presenter is still there
LINK = ("watch", "replica")
ENDED = (
    "This watch link is not valid, or its run was lost: the presenter has left or the server has "
    "restarted. Ask the presenter for a new link."
)


def watch_token() -> str:
    """Return the token of the watch link by which the visitor came, and keep it in the address."""
    if "watch" in st.query_params:
        st.session_state.train_watch = {n: st.query_params[n] for n in LINK if n in st.query_params}
    elif "train_watch" in st.session_state and not st.query_params:
        st.query_params.update(st.session_state.train_watch)
    return st.query_params.get("watch", "")


def stop_watching() -> None:
    st.session_state.pop("train_watch", None)
    st.query_params.clear()


def take_copy(token: str) -> None:
    with actions.attempt() as mine:
        presenter = service().presenter(token)
        if presenter is None or (run := actions.bench(presenter).current) is None:
            st.toast("There is no run to copy yet.")
            return
        choices.choose(mine.load(run.ask("save")))
        stop_watching()


def _newest(presenter: Visitor) -> str:
    theirs = actions.bench(presenter)
    run = theirs.current
    return board_json(
        theirs, status=run.message if run else "The presenter has not started a run yet"
    )


@lru_cache(maxsize=4)
def _packed(text: str) -> bytes:
    return gzip.compress(text.encode(), compresslevel=3)


def feed(request: Request) -> Response:
    """The board as it stands, for whoever holds the watch link."""
    presenter = service().presenter(request.query_params.get("watch", ""))
    if presenter is None:
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "no-store"}
    return Response(_packed(_newest(presenter)), media_type="application/json", headers=headers)


def page(token: str) -> None:
    presenter = service().presenter(token)
    with st.container(horizontal=True, vertical_alignment="center"):
        if presenter:
            st.markdown("You are watching the presenter's run.", width="content")
            st.button("Take a copy", type="primary", on_click=take_copy, args=(token,))
        st.button("Train my own", on_click=stop_watching)
    with st.container():
        actions.show_message("top")
    if presenter is None:
        st.warning(ENDED)
        return
    fed_board(_newest(presenter), f"{FEED_PATH}?{urlencode(st.session_state.train_watch)}")

    @st.fragment(run_every=REFRESH)
    def follow() -> None:
        if not presenter.presenting:
            st.rerun()
        run = actions.bench(presenter).current
        if run and card(run).note:
            st.caption(f"**What to watch.** {escape_markdown(card(run).note)}")

    follow()

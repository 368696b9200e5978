"""The page as the hall sees it: the presenter's run, live and read-only.

Watchers fetch the board from a plain route. That costs the server about a tenth of a script run,
and the board is compressed once for them all. It also lets a student watch from the replica that
holds their own runs: only the route need be the presenter's.
"""

import gzip
import os
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urlencode

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response

from elbo_lab.runs.job import JobError
from elbo_lab.runs.presenter import REPLICA_VARIABLE
from elbo_lab.runs.run import Visitor
from elbo_lab.runs.session import service
from elbo_lab.training import actions, choices
from elbo_lab.training.board import board_json, fed_board
from elbo_lab.training.mailbox import Mailbox

FEED_PATH = "_lab/watch"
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
    for name in "train_watch", "train_copy":
        st.session_state.pop(name, None)
    actions.clear_message()
    st.query_params.clear()


def take_copy(token: str) -> None:
    if presenter := service().presenter(token):
        _adopt(_saved(presenter))
    else:
        st.session_state.train_copy = Mailbox()


def _receive_copy() -> None:
    if mailbox := st.session_state.pop("train_copy", None):
        _adopt(mailbox.content)


def _adopt(saved: bytes) -> None:
    with actions.attempt() as mine:
        if not saved:
            raise JobError("There is no run to copy just now. Try again when one is training.")
        choices.choose(mine.load(saved))
        stop_watching()


def _saved(presenter: Visitor) -> bytes:
    with suppress(JobError):
        if run := actions.bench(presenter).current:
            return bytes(run.ask("save"))
    return b""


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
    """The board as it stands or, with `copy`, the saved run, for whoever holds the watch link."""
    presenter = service().presenter(request.query_params.get("watch", ""))
    if presenter is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "no-store"}
    if "copy" in request.query_params:
        return Response(_saved(presenter), media_type="application/octet-stream", headers=headers)
    headers["Content-Encoding"] = "gzip"
    return Response(_packed(_newest(presenter)), media_type="application/json", headers=headers)


def _first_board(token: str) -> str | None:
    """What to show until the feed answers, or None if the link is known to have ended."""
    if presenter := service().presenter(token):
        return _newest(presenter)
    here = os.environ.get(REPLICA_VARIABLE)
    if st.query_params.get("replica") == here or st.session_state.get("train_ended") == token:
        return None
    return board_json(actions.bench(Visitor()), status="Reaching the presenter…")


def page(token: str) -> None:
    if "train_board" not in st.session_state:  # the visitor has been to another page
        st.session_state.pop("train_copy", None)
    first, mailbox = _first_board(token), st.session_state.get("train_copy")
    with st.container(horizontal=True, vertical_alignment="center"):
        if first:
            st.markdown("You are watching the presenter's run.", width="content")
            st.button("Take a copy", type="primary", on_click=take_copy, args=(token,))
        st.button("Train my own", on_click=stop_watching)
        if first and mailbox:
            st.caption("Fetching the copy…", width="content")
    with st.container():
        actions.show_message("top")
    if first is None:
        st.warning(ENDED)
        return
    fed_board(
        first,
        f"{FEED_PATH}?{urlencode(st.session_state.train_watch)}",
        copy_to=mailbox.address if mailbox else "",
        on_copy=_receive_copy,
        on_end=lambda: st.session_state.update(train_ended=token),
    )

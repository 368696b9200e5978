"""Answers to "what would the page show if…", from a plain route.

A Streamlit rerun costs the browser three renders of the whole app, and a slider causes none until
it is let go. So a component also asks here, and draws the answer while it waits for the rerun.
A preview changes nothing on the server: if it fails, the rerun brings the same picture later.
components/previews.js is the other end.
"""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

PATH = "_lab/preview"
MAX_QUERY = 2000  # characters

Answer = Callable[[QueryParams], Any]


class BadQuestionError(Exception):
    """The question is not one that the component could have asked."""


@dataclass
class _Offer:
    token: str
    answer: Answer


_offers: WeakValueDictionary[str, _Offer] = WeakValueDictionary()  # each lives in its session
_turn = asyncio.Lock()


def offer(key: str, answer: Answer) -> str:
    """Return the unguessable address at which `answer` replies, until the session ends.

    It runs outside the script, so it cannot use Streamlit.
    """
    held = st.session_state.setdefault(f"preview:{key}", _Offer(secrets.token_hex(16), answer))
    held.answer = answer
    _offers[held.token] = held
    return f"{PATH}?offer={held.token}"


async def route(request: Request) -> Response:
    """One at a time, or a hall that drags sliders would leave no room for anyone's rerun."""
    async with _turn:
        if await request.is_disconnected():
            return Response(status_code=408)
        return await run_in_threadpool(reply, request)


def reply(request: Request) -> Response:
    if len(request.url.query) > MAX_QUERY:
        return PlainTextResponse(f"A question has at most {MAX_QUERY} characters.", 414)
    held = _offers.get(request.query_params.get("offer", ""))
    if held is None:
        return PlainTextResponse("The session has ended.", 404)
    try:
        answer = held.answer(request.query_params)
    except BadQuestionError as error:
        return PlainTextResponse(str(error), 400)
    return JSONResponse(answer, headers={"Cache-Control": "no-store"})

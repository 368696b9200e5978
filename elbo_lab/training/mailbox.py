"""How a browser hands its session a saved run. The websocket takes no more than 25 MB."""

import secrets
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

PATH = "_lab/watch/copy"

_waiting: WeakValueDictionary[str, "Mailbox"] = WeakValueDictionary()  # each lives in its session


class Mailbox:
    """Takes one delivery, at an address that only its session knows."""

    def __init__(self) -> None:
        token = secrets.token_hex(16)
        self.address, self.content = f"{PATH}?to={token}", b""
        _waiting[token] = self


async def route(request: Request) -> Response:
    mailbox = _waiting.pop(request.query_params.get("to", ""), None)
    megabytes, size, chunks = st.get_option("server.maxUploadSize"), 0, []
    try:
        async for chunk in request.stream():  # even if unwanted: nginx takes a hang-up for a crash
            size += len(chunk)
            if size > megabytes * 2**20:
                return PlainTextResponse(f"A saved run has at most {megabytes} MB.", 413)
            if mailbox:
                chunks.append(chunk)
    except ClientDisconnect:
        return Response(status_code=408)
    if mailbox is None:
        return PlainTextResponse("No session is waiting for this.", 404)
    mailbox.content = b"".join(chunks)
    return Response(status_code=204)

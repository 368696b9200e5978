"""The channel over HTTP: it reads a request, and has the view answer it in the view's lane."""

import asyncio
import gzip
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import BinaryIO
from urllib.parse import quote

from pydantic import ValidationError
from starlette.datastructures import UploadFile
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.websockets import WebSocket

from elbo_lab.hosting import registry
from elbo_lab.runs import presence
from elbo_lab.shell import assets
from elbo_lab.shell.sessions import HeldView, ViewSessions
from elbo_lab.ui import channel
from elbo_lab.ui.view import Lane, View

MOST_BYTES = 24 * 2**20  # of a request without a file: a graph's text, typed and twice kept
BULKY_BYTES = 50_000
SLOW_SECONDS = 0.1  # of processor time
# Nothing tells a short text that is slow to draw from any other, so QUICK has threads to spare.
THREADS = {
    Lane.QUICK: 32,
    Lane.DRAWING: 2,
    Lane.BULKY: 1,
    Lane.NOTES: 2,
    Lane.MODEL: 2,
    Lane.WAITING: 48,
}
OUTDATED = 426

sessions = ViewSessions()
_lanes = {lane: ThreadPoolExecutor(count, lane.name.lower()) for lane, count in THREADS.items()}


async def exchange(http: Request) -> Response:
    """The header that is asked for here is one that no other site's page may send."""
    if http.headers.get("X-Elbo-Lab") != assets.VERSION:
        return await _refuse(http, "The app has been updated. Reload the page.", OUTDATED)
    name = http.path_params["view"]
    kind = registry.loaded(name) or await asyncio.to_thread(registry.load, name)
    if kind is None:
        return await _refuse(http, "This course has no such page.", 404)
    with_file = http.headers.get("Content-Type", "").startswith("multipart/")
    most = MOST_BYTES + with_file * kind.most_uploaded
    length = http.headers.get("Content-Length", "")
    if not length.isdecimal():
        return await _refuse(http, "The request must state its size in Content-Length.", 411)
    if int(length) > most:
        return PlainTextResponse(f"That is more than the {most // 2**20} MB allowed.", 413)
    try:
        if not with_file:
            return await _answer(kind, http, await http.body(), None)
        async with http.form(max_files=2, max_fields=0) as form:  # on disk until its turn
            match form.get("request"), form.get("upload"):
                case UploadFile() as text, UploadFile() as upload:
                    return await _answer(kind, http, await text.read(MOST_BYTES), upload.file)
        return PlainTextResponse("An upload needs a request and a file.", 400)
    except ClientDisconnect:
        return Response(status_code=408)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        place = ".".join(map(str, fault["loc"]))
        return PlainTextResponse(
            f"The server did not understand {place}: {fault['msg']}"[:300], 400
        )


async def _refuse(http: Request, reason: str, status: int) -> Response:
    """Read past the body first: a sender that is cut off sees a broken pipe, and no reason."""
    left = MOST_BYTES
    with suppress(ClientDisconnect):
        async for chunk in http.stream():
            if (left := left - len(chunk)) < 0:
                break
    return PlainTextResponse(reason, status)


async def _answer(kind: type[View], http: Request, text: bytes, file: BinaryIO | None) -> Response:
    request = channel.Request.model_validate_json(text)
    held = HeldView() if kind.pure else sessions.find(request.tab, request.session, kind.name)
    session, sender = held.session, http.client.host if http.client else ""
    key = http.query_params.get("file", "")

    def work() -> tuple[Response, int]:
        began = time.thread_time()
        answer = channel.answer(kind, session, request, file.read() if file else b"", key, sender)
        content, headers = answer.content, {}
        if answer.file_name:
            headers["X-File-Name"] = quote(answer.file_name)
        elif answer.status == 200:
            content, headers["Content-Encoding"] = _packed(content), "gzip"
        held.slow = time.thread_time() - began > SLOW_SECONDS
        with session.lock:
            nbytes = session.view.nbytes if session.view else 0
        return Response(content, answer.status, headers, answer.media_type), nbytes

    lane = (session.view or kind).lane
    if lane is Lane.QUICK and (held.slow or file or len(text) > BULKY_BYTES):
        lane = Lane.BULKY
    response, nbytes = await asyncio.get_running_loop().run_in_executor(_lanes[lane], work)
    sessions.resize(held, nbytes)
    return response


@lru_cache(maxsize=8)
def _packed(scene: bytes) -> bytes:
    """All who watch one run get the same scene."""
    return gzip.compress(scene, compresslevel=1)


async def attend(socket: WebSocket) -> None:
    """A socket is the tab's heartbeat: unlike a timer, it goes on in a tab that is hidden."""
    await socket.accept()
    if tab := (await socket.receive()).get("text"):
        with presence.of(tab[:32]):
            await socket.receive()


async def sweep() -> None:
    while True:
        await asyncio.sleep(10)
        sessions.sweep(presence.open_tabs)

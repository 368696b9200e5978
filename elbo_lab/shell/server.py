"""What the web server does besides running pages: its routes, its start and its stop."""

import asyncio
import gc
import re
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, Router, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import net_util

from elbo_lab import course
from elbo_lab.runs import presenter, tab_runs
from elbo_lab.shell import assets, open_files, relay
from elbo_lab.ui.notes import document, targets

# A request needs the interpreter lock a dozen times, and waits this long for each busy thread.
SWITCH_SECONDS = 0.001
COLLECT_AFTER = 10_000  # new objects. At Python's 700, a full hall pauses for 0.3 s every 3 s.
FILE_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"}
PICTURE_HEADERS = FILE_HEADERS | {
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; "
    "img-src data:; font-src data:",
}


def _status(request: Request) -> Response:
    """How busy the server is: counts, and nothing about anyone."""
    held = {
        "views": len(relay.sessions),
        "view_bytes": relay.sessions.nbytes,
        "threads": threading.active_count(),
    }
    return JSONResponse(tab_runs.service().counts() | held)


def _attachment(request: Request, *, is_handout: bool) -> Response:
    """A picture or a handout that the notes name. Opened by itself, an SVG is no page of ours."""
    wanted = targets.Attachment(request.query_params.get("name", ""), is_handout)
    notes = next(
        (n for n in course.current().notes if n.name == request.path_params["notes"]), None
    )
    found = notes and document.attachment(notes, wanted)
    if not found:
        return PlainTextResponse("The notes have no such file.", 404)
    kind = targets.PICTURE_TYPES.get(wanted.suffix)
    if isinstance(found, bytes):
        return Response(found, media_type=kind, headers=PICTURE_HEADERS)
    if kind:
        return FileResponse(found, media_type=kind, headers=PICTURE_HEADERS)
    how = "inline" if wanted.suffix == ".pdf" else "attachment"
    return FileResponse(
        found, 200, FILE_HEADERS, filename=wanted.name, content_disposition_type=how
    )


def _routes(base: str) -> list[BaseRoute]:
    return [
        Route(f"{base}_lab/{{view}}", relay.exchange, methods=["POST"]),
        Route(f"{base}_lab/status", _status),
        Route(f"{base}_lab/assets/{{version}}/{{name:path}}", assets.of_any_version),
        Route(f"{base}_lab/pictures/{{notes}}", partial(_attachment, is_handout=False)),
        Route(f"{base}_lab/handouts/{{notes}}", partial(_attachment, is_handout=True)),
        WebSocketRoute(f"{base}_lab/presence", relay.attend),
    ]


def _before_streamlit(app: ASGIApp) -> ASGIApp:
    """Answer for files and for our routes, which need none of Streamlit's middleware."""
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/") + "/"
    static = {base + path: file for path, file in assets.BY_PATH.items()}
    page = re.compile(rf"{re.escape(base)}(?!healthz)[\w-]*")
    ours = ExceptionMiddleware(Router(_routes(base)))

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if path in static and scope.get("method") == "GET":
            await static[path](scope, receive, send)
        elif scope.get("method") == "GET" and page.fullmatch(path):
            await assets.OTHER_PAGE(scope, receive, send)
        else:
            await (ours if path.startswith(f"{base}_lab/") else app)(scope, receive, send)

    return serve


MIDDLEWARE = [Middleware(_before_streamlit)]


def _presenter_key() -> str:
    return str(st.secrets.get("presenter_key", "")) if st.secrets.load_if_toml_exists() else ""


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # To judge a request from an unknown origin, Streamlit would ask outside hosts for our address.
    for look_up in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, look_up, lambda: None)
    open_files.raise_limit()
    listening, port = st.get_option("server.address") or "", st.get_option("server.port")
    presenter.host = presenter.WebServer(listening, port, _presenter_key)
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.freeze()  # spare every later collection the walk through all that is imported
    gc.set_threshold(COLLECT_AFTER)
    sweeping = asyncio.create_task(relay.sweep())
    yield
    sweeping.cancel()
    tab_runs.service().close()

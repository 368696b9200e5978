"""What the web server does besides running pages: its routes, its start and its stop."""

import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from elbo_lab import assets, mends, previews
from elbo_lab.runs import session
from elbo_lab.site import PACKAGE
from elbo_lab.training import watching


def _status(request: Request) -> Response:
    """How busy the server is: counts, and nothing about anyone."""
    return JSONResponse({**session.service().counts(), "threads": threading.active_count()})


def routes() -> list[BaseRoute]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Route(f"{base}/{assets.PLOTLY_PATH}", assets.plotly),
        Mount(f"{base}/{assets.SCRIPTS_PATH}", assets.Scripts(directory=PACKAGE)),
        Route(f"{base}/{watching.FEED_PATH}", watching.feed),
        Route(f"{base}/{previews.PATH}", previews.route),
        Route(f"{base}/_lab/status", _status),
    ]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    mends.apply()
    assets.packed_plotly()
    gc.freeze()  # spare every later collection the walk through all that is imported
    yield
    session.service().close()

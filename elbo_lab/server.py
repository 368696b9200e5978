"""What the web server does besides running pages: scripts for the browser, start and stop."""

import gzip
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import metadata, resources

import streamlit as st
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope
from streamlit import net_util

from elbo_lab import course
from elbo_lab.site import PACKAGE

SCRIPTS_PATH = "lab/scripts"
PLOTLY_PATH = f"lab/plotly-{metadata.version('plotly')}.js"


class Scripts(StaticFiles):
    """The package's JavaScript and nothing else, revalidated so that an upgrade takes at once."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        if not path.endswith(".js"):
            raise HTTPException(404)
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        response.headers["Content-Type"] = "text/javascript"  # Windows may think otherwise
        return response


@cache
def _packed_plotly() -> bytes:
    script = resources.files("plotly") / "package_data" / "plotly.min.js"
    return gzip.compress(script.read_bytes(), compresslevel=6)


def _plotly(request: Request) -> Response:
    """Compressed once, not once for each student in the hall."""
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    return Response(_packed_plotly(), media_type="text/javascript", headers=headers)


def routes() -> list[BaseRoute]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Route(f"{base}/{PLOTLY_PATH}", _plotly),
        Mount(f"{base}/{SCRIPTS_PATH}", Scripts(directory=PACKAGE)),
    ]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Streamlit asks an outside host for this machine's address, to print it and to judge requests
    # from unknown origins. No setting turns that off.
    net_util.get_external_ip = lambda: None
    course.current()
    _packed_plotly()
    yield

"""What the browser gets from us: our scripts and styles, and Plotly from its package."""

import gzip
from functools import cache
from importlib import metadata, resources
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

SCRIPTS_PATH = "_lab/scripts"
PLOTLY_PATH = f"_lab/plotly-{metadata.version('plotly')}.js"


def style(file: Path) -> str:
    """A stylesheet of ours, as an element for `st.html`."""
    return f"<style>{file.read_text('utf-8')}</style>"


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
def packed_plotly() -> bytes:
    script = resources.files("plotly") / "package_data" / "plotly.min.js"
    return gzip.compress(script.read_bytes(), compresslevel=6)


def plotly(request: Request) -> Response:
    """Compressed once, not once for each student in the hall."""
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    return Response(packed_plotly(), media_type="text/javascript", headers=headers)

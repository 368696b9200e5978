"""What the browser gets from us, compressed once and not once for each student in the hall."""

import asyncio
import gzip
import hashlib
from collections.abc import Callable
from functools import partial
from importlib import metadata, resources
from pathlib import Path

import brotli
import streamlit
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from elbo_lab.hosting import files
from elbo_lab.hosting.files import Read
from elbo_lab.site import PAGES, Page

MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}


_OURS = dict(files.OURS)
_DIGEST = hashlib.sha256(metadata.version("plotly").encode())
for _read in _OURS.values():
    _DIGEST.update(_read())
_OURS["plotly.js"] = (resources.files("plotly") / "package_data" / "plotly.min.js").read_bytes
_STREAMLITS = files.within(
    Path(streamlit.__file__).parent / "static" / "static", "js/*.js", "css/*.css"
)

VERSION = _DIGEST.hexdigest()[:12]
"""Part of every file's address, so that a browser may keep the file for good."""
PATH = f"_lab/assets/{VERSION}"


PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "br": partial(brotli.compress, quality=9),  # browsers take it over HTTPS and on localhost
    "gzip": gzip.compress,
}
_packed: dict[tuple[Read, str], asyncio.Future[bytes]] = {}


async def _pack(read: Read, encoding: str) -> bytes:
    if (read, encoding) not in _packed:
        packing = asyncio.to_thread(lambda: PACKERS[encoding](read()))
        _packed[read, encoding] = asyncio.create_task(packing)
    return await asyncio.shield(_packed[read, encoding])


async def _serve(request: Request, name: str, read: Read | None) -> Response:
    if read is None:
        return PlainTextResponse("There is no such file.", 404)
    headers = {"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    accepted = request.headers.get("Accept-Encoding", "")
    if encoding := next((each for each in PACKERS if each in accepted), None):
        content, headers["Content-Encoding"] = await _pack(read, encoding), encoding
    else:
        content = await asyncio.to_thread(read)
    return Response(content, headers=headers, media_type=MEDIA_TYPES[Path(name).suffix])


async def ours(request: Request) -> Response:
    name = request.path_params["name"]
    return await _serve(request, name, _OURS.get(name))


def _preloads(page: Page) -> str:
    """A `Link` header, so that a page's own files arrive while Streamlit is still starting."""
    links = [f"<{PATH}/{name}>;rel=modulepreload" for name in files.scripts(page.name)]
    links.append(f"<{PATH}/all.css>;rel=preload;as=style")
    if page.opens_with_chart:
        links.append(f"<{PATH}/plotly.js>;rel=preload;as=script;fetchpriority=low")
    return ",".join(links)


def hastening(app: ASGIApp) -> ASGIApp:
    """Middleware. Streamlit would send its own scripts uncompressed, at four times the size."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_preloads(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Link", _preloads(PAGES[last]))
            await send(message)

        path = scope["path"] if scope.get("method") == "GET" else ""
        name, last = path.rpartition("/static/")[2], path.rpartition("/")[2]
        if name in _STREAMLITS:
            await (await _serve(Request(scope), name, _STREAMLITS[name]))(scope, receive, send)
        else:
            await app(scope, receive, send_with_preloads if last in PAGES else send)

    return serve

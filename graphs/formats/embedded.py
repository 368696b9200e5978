"""Pictures that open again: each carries its graph in our notation, where viewers ignore it.

The first line holds a checksum of the picture's own text. If the picture has been edited since,
the two may disagree, and the description is not trusted.
"""

import html
import io
import re
import zlib
from contextlib import suppress
from dataclasses import replace

from graphs.document import Document
from graphs.formats import notation
from graphs.support.errors import GraphError

KEY = "elbo-lab graph"
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"

_IN_PNG = KEY.encode() + bytes(5)  # text that is not compressed, and in no language
_IN_SVG = re.compile(rf"<metadata>{KEY} (\w{{8}})\n([^<]*+)</metadata>\n?")
_IN_TEX = re.compile(rf"^% {KEY} (\w{{8}}) *\n((?:%\|.*\n?)*+)", re.MULTILINE)


def into_svg(svg: str, document: Document) -> str:
    description = html.escape(notation.write(document), quote=False)
    metadata = f"<metadata>{KEY} {_checksum(svg)}\n{description}</metadata>\n"
    return svg.removesuffix("</svg>\n") + metadata + "</svg>\n"


def into_tex(tex: str, document: Document) -> str:
    lines = notation.write(document).splitlines(keepends=True)
    return f"{tex}% {KEY} {_checksum(tex)}\n" + "".join(f"%| {line}" for line in lines)


def png_chunk(document: Document) -> bytes:
    import png

    chunk = io.BytesIO()
    png.write_chunk(chunk, b"iTXt", _IN_PNG + notation.write(document).encode())
    return chunk.getvalue()


def into_png(picture: bytes, document: Document) -> bytes:
    """The chunk goes after the 33 bytes of signature and header, leaving the pixels alone."""
    return picture[:33] + png_chunk(document) + picture[33:]


def from_svg(svg: str) -> Document:
    if (match := _intact(_IN_SVG, svg)) is None:
        raise _not_ours("an SVG picture")
    return _described(html.unescape(match[2]), "an SVG picture")


def from_tex(tex: str) -> Document | None:
    match = _intact(_IN_TEX, tex)
    return match and _described(re.sub(r"(?m)^%\|", "", match[2]), "a LaTeX document")


def from_tikz(tex: str) -> Document:
    if (document := from_tex(tex)) is None:
        raise _not_ours("a TikZ picture")
    return document


def from_png(picture: bytes) -> Document:
    import png

    with suppress(png.Error, EOFError, UnicodeDecodeError):
        for kind, content in png.Reader(bytes=picture).chunks():
            if kind == b"iTXt" and content.startswith(_IN_PNG):
                return _described(content.removeprefix(_IN_PNG).decode(), "a PNG picture")
    raise _not_ours("a PNG picture")


def _described(description: str, read_as: str) -> Document:
    return replace(notation.read(description), read_as=read_as)


def _intact(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    match = pattern.search(text)
    if match and match[1] == _checksum(text[: match.start()] + text[match.end() :]):
        return match
    return None


def _checksum(text: str) -> str:
    """Blind to spaces and line ends, which editors change."""
    return f"{zlib.crc32(''.join(text.split()).encode(errors='replace')):08x}"


def _not_ours(what: str) -> GraphError:
    return GraphError(
        f"This is {what}. A picture opens only as ELBO Lab saved it, unedited. "
        "Give the graph as text instead, such as A -> B."
    )

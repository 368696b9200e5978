"""Pictures as data URIs, which travel inside a page and need no request of their own."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import png

from elbo_lab.ui.parts import Part

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Bitmap(Part):
    """An image whose pixels stay sharp. It shows the old one until the new is decoded."""

    source: str
    description: str


def data_uri(kind: str, content: bytes) -> str:
    """An image file of a kind such as `png` or `svg+xml`."""
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def png_uri(pixels: "NDArray[np.uint8]", colours: Sequence[Sequence[int]] | None = None) -> str:
    """Rows of greys, or of places in a list of RGB colours, as a PNG."""
    (height, width), file = pixels.shape, io.BytesIO()
    writer = png.Writer(width, height, greyscale=not colours, palette=colours)
    writer.write_packed(file, map(bytes, pixels))
    return data_uri("png", file.getvalue())

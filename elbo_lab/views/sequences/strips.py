"""A test film and the model's version of it, as strips of frames."""

import numpy as np
from numpy.typing import NDArray

from elbo_lab.ui.images import Bitmap, png_uri
from elbo_lab.ui.parts import Box, Html, Part, Text
from vae_core.sequences.pendulum import FOLLOWING, HEIGHT, HORIZON, PIXELS, SEEN, WIDTH, films

Frames = NDArray[np.float32] | NDArray[np.bool_]  # (frame, pixels), from 0 to 1
DIVIDER = 0.35  # the grey of the line between two frames


def strips(film: int, replay: NDArray[np.float32] | None) -> Part:
    """Four rows: seen and reconstructed, then what follows and what was forecast."""
    if replay is None:
        replay = np.zeros((SEEN + FOLLOWING, PIXELS), np.float32)
    following = f"frames {SEEN + 1} to {SEEN + FOLLOWING}"
    rows = (
        _row(f"Seen: frames 1 to {SEEN}", films().seen[film]),
        _row("Reconstructed", replay[:SEEN]),
        _row(f"What really follows: {following}", films().following[film], scored=True),
        _row(f"Forecast (boxed: {HORIZON} ahead)", replay[SEEN:], scored=True),
    )
    return Box([part for each in rows for part in each], "strips")


def _row(caption: str, frames: Frames, *, scored: bool = False) -> list[Part]:
    strip = Bitmap(_picture(frames), "A strip of pendulum frames")
    place = f"left: {(HORIZON - 1) / FOLLOWING:.0%}; width: {1 / FOLLOWING:.0%}"
    boxed = Box([strip, Html(f'<i style="{place}"></i>')], "scored")
    return [Text(caption), boxed if scored else strip]


def _picture(frames: Frames) -> str:
    tiles = frames.reshape(-1, HEIGHT, WIDTH).astype(np.float32)
    tiles = np.pad(tiles, ((0, 0), (0, 0), (0, 1)), constant_values=DIVIDER)
    pixels = (255 * np.hstack(list(tiles))).round().astype(np.uint8)
    return png_uri(pixels)

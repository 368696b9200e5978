"""The bundled run's decoder at work, in NumPy: the front page is no reason to load torch."""

from functools import cache

import numpy as np

from elbo_lab.site import BUNDLED_RUN
from elbo_lab.ui import recordings
from elbo_lab.ui.images import png_uri
from vae_core.numpy_decoder import Floats, NumpyDecoder

TILES, SIDE = 11, 28


@cache
def bundled() -> NumpyDecoder:
    from safetensors import safe_open

    with safe_open(BUNDLED_RUN, framework="numpy") as file:
        names = (f"weights.decoder.net.{layer}" for layer in (0, 2, 4))
        layers = [(file.get_tensor(f"{n}.weight"), file.get_tensor(f"{n}.bias")) for n in names]
    return NumpyDecoder(layers)


def digit(s: tuple[float, float]) -> str:
    decoder = recordings.load("start/decoder") if recordings.source else bundled()
    return _png(decoder.mean(np.array(s)).reshape(SIDE, SIDE))


@cache
def backdrop(reach: float) -> str:
    """What the centre of each tile decodes to. The top row comes first."""
    ticks = reach * (2 * np.arange(TILES) + 1 - TILES) / TILES
    means = bundled().mean(np.stack(np.meshgrid(ticks, ticks[::-1]), -1))
    tiles = means.reshape(TILES, TILES, SIDE, SIDE).transpose(0, 2, 1, 3)
    return _png(tiles.reshape(TILES * SIDE, -1), shades=16)


def _png(pixels: Floats, shades: int = 256) -> str:
    return png_uri((np.round(pixels * (shades - 1)) * 255 / (shades - 1)).astype(np.uint8))

"""Observations, decoded means and densities as small pictures, in data URIs.

Images are drawn as they are, a point as a dot among the data, and a table's row as bars.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np

from elbo_lab.ui import palette
from elbo_lab.ui.images import data_uri, png_uri
from vae_core import Dataset
from vae_core.dataset import SIDE
from vae_core.numpy_decoder import Floats

STAGE, INK = "#111a2e", "#f4f7fb"  # pictures are light on dark in both themes
HEAT = (STAGE, palette.P.colour, palette.P.on_dark, "#f0fdff")
MOST_BARS = 24
BAR_RANGE = 3  # standard deviations of a column, either side of its mean


def tiles(dataset: Dataset, rows: Iterable[Floats]) -> list[str]:
    """One picture for each row."""
    if dataset.kind == "images":
        return [shaded(row.reshape(SIDE, SIDE), (STAGE, INK)) for row in rows]
    if dataset.kind == "table":
        return [_svg(_bars(row)) for row in rows]
    backdrop, reach = _cloud(dataset)
    return [_svg(backdrop + _dots(row[None] / reach, INK, 11)) for row in rows]


def mosaic(dataset: Dataset, rows: Floats) -> str:
    """A grid of decoded means, (down, across, width), as one picture.

    Points have no look of their own, so for them it shows where the grid's lines land.
    """
    down, across, _ = rows.shape
    if dataset.kind == "images":
        pixels = rows.reshape(down, across, SIDE, SIDE).swapaxes(1, 2)
        return shaded(pixels.reshape(down * SIDE, across * SIDE), (STAGE, INK), shades=16)
    if dataset.kind == "table":
        cells = (
            f'<g transform="translate({110 * x + 5} {110 * y + 5})">{_bars(rows[y, x])}</g>'
            for y in range(down)
            for x in range(across)
        )
        return _svg("".join(cells), 110 * across, 110 * down)
    backdrop, reach = _cloud(dataset, 600, 1)
    lines = [*rows[::4], *rows.swapaxes(0, 1)[::4]]
    path = "".join("M" + "L".join(_places(line / reach)) for line in lines)
    return _svg(f'{backdrop}<path d="{path}" fill="none" stroke="{INK}" stroke-width=".25"/>')


def shaded(values: Floats, colours: tuple[str, ...], shades: int = 32) -> str:
    """Values from 0 to 1, along a ramp through the colours."""
    steps = (values.clip(0, 1) * (shades - 1)).round().astype(np.uint8)
    return png_uri(steps, _ramp(colours, shades))


@cache
def _ramp(colours: tuple[str, ...], shades: int) -> list[list[int]]:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in colours])
    at = np.linspace(0, len(stops) - 1, shades)
    ramp = np.stack([np.interp(at, range(len(stops)), channel) for channel in stops.T], 1)
    return [[round(level) for level in colour] for colour in ramp]


def _svg(shapes: str, width: int = 100, height: int = 100) -> str:
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">'
    return data_uri("svg+xml", f"{opening}{shapes}</svg>".encode())


def _bars(row: Floats) -> str:
    heights = (-46 * (row[:MOST_BARS] / BAR_RANGE).clip(-1, 1)).tolist()
    pitch = 88 / len(heights)
    path = "".join(f"M{6 + pitch * (j + 0.5):.1f} 50v{h:.1f}" for j, h in enumerate(heights))
    return (
        f'<path d="M4 50H96" stroke="{palette.PRIOR.on_dark}"/>'
        f'<path d="{path}" stroke="{INK}" stroke-width="{0.7 * pitch:.1f}"/>'
    )


def _cloud(dataset: Dataset, count: int = 120, size: float = 3) -> tuple[str, float]:
    """Some of the data, faintly, and the distance from the origin to the picture's edge."""
    reach = 1.2 * float(np.abs(dataset.test_split.stored).max())
    points = dataset.test_split.spread(count).array()
    return _dots(points / reach, palette.P.colour, size), reach


def _dots(points: Floats, colour: str, size: float) -> str:
    path = "".join(f"M{place}h0" for place in _places(points))
    return f'<path d="{path}" stroke="{colour}" stroke-width="{size}" stroke-linecap="round"/>'


def _places(points: Floats) -> list[str]:
    """From the square between −1 and 1 to the picture's coordinates, whose y points down."""
    return [f"{x:.1f} {y:.1f}" for x, y in (50 + points * [50, -50]).tolist()]

"""A view within a view, with a channel of its own. As a figure, it is trimmed to its picture.

A figure leaves out menus, folds, links and each `aside`. Its author can name more to hide, or to
hold back until a button is pressed. A part answers to its key, its label and its group.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated
from unicodedata import normalize

from pydantic import Field

from elbo_lab.ui.parts import ASIDE, Box, Fold, PageLink, Part, Popover

GONE = "gone"


@dataclass(frozen=True)
class Trim:
    """What makes a view a figure."""

    name: Annotated[str, Field(min_length=1, max_length=200)]
    """Tells apart the figures of a tab, and stays the same after a reload."""
    hide: Sequence[str] = ()
    reveal: Sequence[str] = ()


@dataclass(frozen=True)
class Nested(Part):
    """The view of this name, opened from `query` once it is near the screen."""

    view: str
    query: str
    route: str = ""
    """A query by which a proxy finds the view's replica."""
    figure: Trim | None = None
    height: int = 0
    """The room that is kept for it until then."""
    caption: str = ""
    """Markup of our own."""
    has_page: bool = False


def as_name(text: str) -> str:
    """A label as it can be typed: no capitals, subscripts or mathematical letters."""
    return normalize("NFKC", text).lower().strip()


def _names(part: Part) -> set[str]:
    return {as_name(part.key), as_name(getattr(part, "label", "")), part.group} - {""}


def _left_out(part: Part) -> bool:
    return isinstance(part, Popover | Fold | PageLink) or part.key == ASIDE


def names(parts: Iterable[Part]) -> Iterator[str]:
    """All that `hide` and `reveal` can name in a figure of these parts."""
    for part in parts:
        if not _left_out(part):
            yield from (name for name in _names(part) if "," not in name)  # it parts the names
            yield from names(getattr(part, "parts", ()))


def trimmed(parts: Sequence[Part], trim: Trim) -> list[Part]:
    """Each part keeps its place, if only as an empty box, since `changes.Same` counts on that."""
    return [_trimmed(part, trim) for part in parts]


def _trimmed(part: Part, trim: Trim) -> Part:
    if _left_out(part) or not _names(part).isdisjoint(trim.hide):
        return Box([], GONE)
    held = not _names(part).isdisjoint(trim.reveal)
    if inner := getattr(part, "parts", ()):
        part = replace(part, parts=trimmed(inner, Trim(trim.name, trim.hide) if held else trim))  # type: ignore[call-arg]
    if isinstance(part, Box) and part.parts:
        stay = [not (isinstance(p, Box) and p.style == GONE) for p in part.parts]
        widths = [width for width, stays in zip(part.widths, stay, strict=False) if stays]
        only_signs = part.style.startswith("readout") and not all(stay)
        part = replace(
            part, widths=widths, style=GONE if only_signs or not any(stay) else part.style
        )
    if held and isinstance(part, Box):
        return replace(part, style=f"{part.style} held")
    return Box([part], "held") if held else part

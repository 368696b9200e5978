"""What a scene is built from. Each class is drawn by its namesake in the script beside it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

ASIDE = "aside"


@dataclass(frozen=True)
class Part:
    part: str = field(default="", init=False, repr=False)
    """The script and the class that draw it, such as `ui/parts:Box`."""
    key: str = field(default="", kw_only=True)
    """With a key, a part keeps its element while its neighbours come and go."""
    group: ClassVar[str] = ""
    """The name by which a figure hides all parts of this kind."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        script = cls.__module__.partition(".")[2].replace(".", "/")
        cls.part = f"{script}:{cls.__name__}"


@dataclass(frozen=True)
class Text(Part):
    """Plain text. Whatever a visitor or a course has written goes here."""

    text: str
    style: str = ""
    """CSS classes, such as `caption`, `heading`, `info`, `warning` and `error`."""
    role: str = ""


@dataclass(frozen=True)
class Html(Part):
    """Markup of our own. Any other text in it has to be escaped."""

    group = "text"
    markup: str
    style: str = ""


@dataclass(frozen=True)
class Box(Part):
    parts: Sequence[Part]
    style: str = "stack"
    widths: Sequence[float] = ()
    label: str = ""
    """With a label, it is a named group for a screen reader."""


@dataclass(frozen=True)
class Fold(Part):
    """Parts that show on request. With a key, opening it is a `Set` and the view has the say."""

    label: str
    parts: Sequence[Part]
    open: bool = False


@dataclass(frozen=True)
class Popover(Part):
    """A button that opens a small panel. As a menu, it holds buttons and closes after one."""

    label: str
    parts: Sequence[Part]
    menu: bool = False
    primary: bool = False


@dataclass(frozen=True)
class PageLink(Part):
    """A way to another page of the app, at an address such as `./graph?g=A`."""

    address: str
    label: str
    note: str = ""
    style: str = ""
    new_tab: bool = False


def stack(*parts: Part, key: str = "") -> Box:
    """One under another."""
    return Box(parts, key=key)


def aside(*parts: Part) -> Box:
    """What the full page has, and a figure leaves out."""
    return Box(parts, key=ASIDE)


def row(*parts: Part, widths: Sequence[float] = (), style: str = "") -> Box:
    """Columns, which on a phone stand one under another unless the style has `together`."""
    return Box(parts, f"row {style}", widths)


def bar(*parts: Part, style: str = "") -> Box:
    """Side by side at their natural widths, wrapping like words."""
    return Box(parts, f"line {style}")

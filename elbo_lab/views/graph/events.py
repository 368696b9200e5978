"""All that a student can do in the editor. An `Edit` changes the work; edits.py says how."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from elbo_lab.ui.events import Event

SetName = Literal["a", "b", "given"]
Choice = str | int | None


@dataclass(frozen=True)
class Toggle(Event):
    node: str
    role: SetName


@dataclass(frozen=True)
class Assign(Event):
    node: str
    role: SetName | None


@dataclass(frozen=True)
class Move(Event):
    node: str
    x: float
    y: float
    nudge: bool = False  # by a key


@dataclass(frozen=True)
class AddNode(Event):
    node: str
    x: float
    y: float
    parent: str | None = None


@dataclass(frozen=True)
class Rename(Event):
    node: str
    to: str


@dataclass(frozen=True)
class DeleteNode(Event):
    node: str


@dataclass(frozen=True)
class ChangeEdge(Event):
    how: Literal["add", "delete", "reverse"]
    parent: str
    child: str


@dataclass(frozen=True)
class ChangeAll(Event):
    how: Literal["tidy", "clear", "observe_separator", "draw_part", "draw_all"]


@dataclass(frozen=True)
class Observe(Event):
    """The node is in this state or, if it was already, is no longer observed."""

    node: str
    state: str


@dataclass(frozen=True)
class ChangeState(Event):
    """Rename a state. From None it is added, and to None it is removed."""

    node: str
    state: str | None
    to: str | None


@dataclass(frozen=True)
class SetRow(Event):
    node: str
    row: int
    numbers: list[float]


@dataclass(frozen=True)
class AddPlate(Event):
    nodes: Sequence[str]


@dataclass(frozen=True)
class RemovePlate(Event):
    index: str


@dataclass(frozen=True)
class FollowPrevious(Event):
    """Each copy of the node gets the one before as a parent."""

    index: str
    node: str


@dataclass(frozen=True)
class Resize(Event):
    size: str
    by: Literal[-1, 1]


@dataclass(frozen=True)
class Roll(Event):
    up: bool


Edit = (
    AddPlate
    | RemovePlate
    | FollowPrevious
    | Resize
    | Roll
    | Toggle
    | Assign
    | Move
    | AddNode
    | Rename
    | DeleteNode
    | ChangeEdge
    | ChangeAll
    | Observe
    | ChangeState
    | SetRow
)


@dataclass(frozen=True)
class Write(Event):
    """The Graph box holds this text."""

    text: str
    line: int | None = None
    """The line that is still being typed, if any."""
    over: str | None = None
    """What the box held before, if an edit on its way may since have changed the text."""


@dataclass(frozen=True)
class Click(Event):
    """On a node. What it does is up to the kind of question."""

    node: str


@dataclass(frozen=True)
class Travel(Event):
    how: Literal["undo", "redo"]


@dataclass(frozen=True)
class Explain(Event):
    tab: str = "paths"
    choice: Choice = None  # within the tab: a path, a step or a node. It may no longer exist.


@dataclass(frozen=True)
class Remove(Event):
    """Go on through the topological order, or back. It is relative, so quick presses add up."""

    count: int


@dataclass(frozen=True)
class OpenExample(Event):
    key: str


@dataclass(frozen=True)
class HandOver(Event):
    """The browser's answer to `keeping.TablesWanted`."""

    files: Sequence[str]


@dataclass(frozen=True)
class Dismiss(Event):
    """The message has been read."""

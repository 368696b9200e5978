"""A page of notes. Its link names the slide, while it is being presented."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from elbo_lab.ui.changes import Same
from elbo_lab.ui.events import Event, Set
from elbo_lab.ui.parts import Part
from elbo_lab.ui.view import Lane, Link, Scene, View


@dataclass(frozen=True)
class Deck(Part):
    """The slides, each a box with its name as key. Unless one is `shown`, they are one text."""

    title: str
    parts: Sequence[Part]
    shown: str


class NotesView(View):
    """`of` makes the view of one file."""

    deck: ClassVar[Callable[[], Deck]]
    lane = Lane.DRAWING
    _slide = ""
    _turned = _arrived = False

    @classmethod
    def of(cls, name: str, deck: Callable[[], Deck]) -> type[View]:
        return type(cls.__name__, (cls,), {"name": name, "deck": staticmethod(deck)})

    def follow(self, link: Link) -> None:
        self._slide = link.get("slide", "")[:100]

    def apply(self, event: Event) -> None:
        self._turned = isinstance(event, Set) and not self._arrived
        self._arrived |= not isinstance(event, Set)
        if isinstance(event, Set):
            self._slide = event.value[:100]
        super().apply(event)

    def scene(self) -> Scene:
        link = {"slide": self._slide} if self._slide else {}
        if self._turned:  # the browser has turned the slide already
            return Scene([Same()], link)
        return Scene([replace(type(self).deck(), shown=self._slide)], link)

"""In the worker: the views behind their channel, as shell/relay.py has them on the server."""

import lzma
from collections.abc import Callable
from functools import cache, partial

from elbo_lab import course, views
from elbo_lab.ui import channel, recordings
from elbo_lab.ui.view import View
from elbo_lab.views.notes.view import NotesView

MOST_SEATS = 300  # a view that has lost its seat reopens from its link

_seats: dict[str, channel.Seat] = {}


def start(fetch: Callable[[str], bytes]) -> None:
    """`fetch` gives the file of a recording."""
    recordings.source = lambda name: lzma.decompress(fetch(name))
    course.adopt(recordings.load("course"))


@cache
def _view(name: str) -> type[View]:
    if name.startswith("notes."):
        return NotesView.of(name, partial(recordings.load, name))
    return views.of_page(name)[name]


def answer(name: str, text: str, upload: bytes = b"", file_key: str = "") -> channel.Answer:
    kind, request = _view(name), channel.Request.model_validate_json(text)
    seat = _seats.pop(request.seat, channel.Seat())
    if not kind.pure:
        _seats[request.seat] = seat
    if len(_seats) > MOST_SEATS:
        del _seats[next(iter(_seats))]
    return channel.answer(kind, seat, request, upload, file_key)

"""Finds a view of this course by its name, and tries out figures."""

from functools import lru_cache, partial

from elbo_lab import course, views
from elbo_lab.site import PAGES
from elbo_lab.ui import nested
from elbo_lab.ui.notes import document
from elbo_lab.ui.view import Link, View, Visit
from elbo_lab.views.notes.slides import deck
from elbo_lab.views.notes.view import NotesView

NESTED = {"watch": "train"}
"""Views that have no page of their own, with the page whose view imports and shows them."""

_loaded: dict[str, type[View]] = {}


def loaded(name: str) -> type[View] | None:
    return _loaded.get(name)


def load(name: str) -> type[View] | None:
    """The view in `views/NAME/view.py`, if the course has it as a page or in a figure.

    `notes.NAME` is the view of the course's notes of that name.
    """
    ours = course.current()
    for notes in ours.notes:
        if name == f"notes.{notes.name}":
            return _loaded.setdefault(name, NotesView.of(name, partial(deck, notes, proofread)))
    page = NESTED.get(name, name)
    in_figures = (each.view for notes in ours.notes for _, each in document.read(notes).figures)
    if page not in PAGES or not (page in ours.pages or page in in_figures):
        return None
    _loaded.update(views.of_page(page))
    return _loaded.get(name)


@lru_cache(maxsize=2000)
def proofread(page: str, query: str, trim: nested.Trim) -> list[str]:
    """What is wrong with a figure or a link. Its view is opened, as by a reader's browser."""
    view = views.of_page(page)[page](Visit(figure=trim.name))
    faults = view.proofread(Link(query))
    if asked := {*trim.hide, *trim.reveal}:
        known = sorted(view.names())
        faults += [
            f"This figure has no “{name}” to hide or reveal. It has: {', '.join(known)}."
            for name in sorted(asked.difference(known))
        ]
    return faults

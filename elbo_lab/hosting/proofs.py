"""Tries out a course's notes when the server starts, so that no mistake waits for the lecture."""

from functools import cache

from elbo_lab import course
from elbo_lab.hosting import registry
from elbo_lab.ui.notes import document


@cache
def check() -> None:
    """End the program with a line for each mistake, if there are any."""
    found = [
        mistake
        for notes in course.current().notes
        for mistake in document.mistakes(notes, document.read(notes), registry.proofread)
    ]
    if found:
        raise SystemExit("\n".join(found))

"""A file of notes, cut into slides."""

import re
from collections.abc import Iterator

from elbo_lab import course
from elbo_lab.ui.nested import Nested
from elbo_lab.ui.notes import document
from elbo_lab.ui.notes.targets import Proofreader
from elbo_lab.ui.parts import Box, Html, Text
from elbo_lab.views.notes.view import Deck

BESIDE_A_FIGURE, ON_A_SLIDE = 170, 760  # letters of text
FORMULA_LINE, PICTURE = 110, 400  # as many letters as would take their room
MOST_MISTAKES = 20


def deck(notes: course.Notes, proofread: Proofreader) -> Deck:
    """As the file now stands, with its mistakes on top."""
    read = document.read(notes)
    wrong = document.mistakes(notes, read, proofread)[:MOST_MISTAKES]
    warnings = Box([Text(each) for each in wrong], "stack error notes-mistakes", label="Mistakes")
    slides = [slide for section in read.sections for slide in _slides(section)]
    return Deck(document.title(notes), [warnings, *slides] if wrong else slides, "")


def _slides(section: document.Section) -> Iterator[Box]:
    """A section is one slide. It goes on to another when that is full, and after each figure."""
    slides: list[list[str | Nested]] = [[]]
    taken = 0
    for each in section.content:
        needs = ON_A_SLIDE - BESIDE_A_FIGURE if isinstance(each, Nested) else _room(each)
        if slides[-1] and (taken + needs > ON_A_SLIDE or isinstance(slides[-1][-1], Nested)):
            slides.append([])
            taken = 0
        slides[-1].append(each)
        taken += needs
    for number, content in enumerate(slides, 1):
        text = "".join(each for each in content if isinstance(each, str))
        heading = Html(section.heading, "slide-heading" if number == 1 else "slide-heading again")
        figures = [each for each in content if isinstance(each, Nested)]
        parts = [heading, Html(text, "prose notes-text"), *figures]
        yield Box(parts, "slide", key=section.name if number == 1 else f"{section.name}.{number}")


def _room(markup: str) -> int:
    lines = sum(markup.count(tag) for tag in ('display="block"', "<mtr", "<tr"))
    letters = len(re.sub(r"<[^>]*>", "", markup))
    return letters + FORMULA_LINE * lines + PICTURE * markup.count("<img")

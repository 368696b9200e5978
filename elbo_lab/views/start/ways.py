"""The ways in: a course's own material first, and only pages that it has."""

from itertools import count

from elbo_lab import course
from elbo_lab.course.titles import by_title
from elbo_lab.ui import links
from elbo_lab.ui.parts import Box, Part, Text, bar
from elbo_lab.views.start.topics import PARTS

SHORTCUTS = {
    "train": "Train a VAE →",
    "graph": "Draw a graph →",
    "practice": "Test yourself →",
}


def shortcuts() -> Part:
    ways = list(SHORTCUTS.items())
    if course.LECTURE in course.current().notes:
        ways.insert(0, (course.LECTURE.name, "Read the lecture →"))
    return bar(*(link for to in ways for link in links.to_page(*to, style="framed")))


def own_material() -> list[Part]:
    ours = course.current()
    notes: list[Part] = []
    for each in (each for each in ours.notes if each != course.LECTURE):
        notes += links.to_page(each.name, each.title or _title_in_file(each))
    sets: list[Part] = []
    for title, named in course.sets().items() if ours.practice or ours.questions else ():
        size = f"{named.count} question{'s' * (named.count > 1)}"
        sets += links.to_page("practice", title, {"set": title}, note=size)
    examples: list[Part] = []
    for title, entry in by_title((each.title, each) for each in ours.graphs).items():
        examples += links.to_page("graph", title, {"example": title}, note=entry.note)
    return [
        *_group("Notes to read", notes),
        *_group("Graphs to explore", examples),
        *_group("Questions to answer", sets),
    ]


def topics() -> list[Part]:
    numbers, pages = count(1), course.current().pages
    groups: list[Part] = []
    for title, part in PARTS.items():
        listed: list[Part] = []
        for topic in (topic for topic in part if topic.page in pages):
            label = f"{next(numbers)}. {topic.title}"
            listed += links.to_page(topic.page, label, topic.query, note=topic.line)
        groups += _group(title, listed)
    return groups


def _title_in_file(notes: course.Notes) -> str:
    from elbo_lab.ui.notes import document  # a static site has its titles, and no Markdown

    return document.title(notes)


def _group(title: str, entries: list[Part]) -> list[Part]:
    return [Box([Text(title, "heading", "heading"), Box(entries, "topics")])] if entries else []

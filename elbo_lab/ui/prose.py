"""Our own text: Markdown with LaTeX, in a file beside its view.

A line `# name` begins a passage. `{{name}}` is a gap for plain text. A list item that begins
`{{with graph}}` shows only in a course with that page. In a passage's formulas, o, s and O follow
the course's notation.
"""

import html
import re
from functools import cache
from pathlib import Path

from elbo_lab import course
from elbo_lab.site import PACKAGE
from elbo_lab.ui import recordings
from elbo_lab.ui.parts import Html, Part, aside, row


@cache
def passages(folder: str) -> dict[str, str]:
    """Those of a folder of the package, such as `views/kl`. An export has set them ahead."""
    if recordings.source:
        return dict(recordings.load("prose")[folder])

    from elbo_lab.ui.typesetting import markdown, ours

    text = (PACKAGE / folder / "prose.md").read_text("utf-8")
    _, *pieces = re.split(r"^# (.+)$", text, flags=re.MULTILINE)
    return dict(zip(pieces[::2], map(ours, map(markdown().render, pieces[1::2])), strict=True))


class Prose:
    """The passages of the `prose.md` beside a module."""

    def __init__(self, module_file: str) -> None:
        self._folder = Path(module_file).parent.relative_to(PACKAGE).as_posix()

    def markup(self, passage: str, /, **gaps: object) -> str:
        text = re.sub(
            r"(?s)<li>\{\{with ([\w-]+)\}\}(.*?</li>)",
            lambda item: f"<li>{item[2]}" * course.current().has(item[1]),
            passages(self._folder)[passage],
        )
        return re.sub(r"\{\{(\w+)\}\}", lambda gap: html.escape(str(gaps[gap[1]])), text)

    def __call__(self, passage: str, /, **gaps: object) -> Html:
        return Html(self.markup(passage, **gaps), "prose")

    def notes(self, passage: str, /, **gaps: object) -> Part:
        """A passage in two columns, parted at its last heading. A closing quote spans both."""
        text, quote, warning = self.markup(passage, **gaps).partition("<blockquote>")
        before, heading, to_try = text.rpartition("<h2>")
        columns = row(Html(before, "prose"), Html(heading + to_try, "prose"))
        return aside(columns, Html(quote + warning, "prose")) if quote else aside(columns)

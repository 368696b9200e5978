"""What `elbo-lab export` has worked out ahead, for a browser that has no torch and no server.

A view that needs torch has two more files beside its `view.py`. In `recording.py`, `record` runs at
export. In `recorded.py`, a view of the same name plays what it gave, and imports no torch.
"""

import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Any, TypeVar
from urllib.parse import urljoin

from elbo_lab import course
from elbo_lab.ui import links
from elbo_lab.ui.parts import Html, Part

Run = TypeVar("Run")
Recorder = Callable[[Sequence[str]], Iterator[tuple[str, object]]]
"""Takes the queries of the course's figures of its view. Gives each recording with its name."""

source: Callable[[str], bytes] | None = None
"""Fetches a recording's file. Only the static site has one."""

store: Callable[[str, Callable[[], bytes]], bytes] = lambda _, make: make()  # noqa: E731
"""Gives the bytes for a key, made if need be. An export puts its cache here."""


def kept(recipe: object, train: Callable[[], Run]) -> Run:
    """One run, which an export trains again only if the `repr` of its recipe or our code is new.

    A new one passes through its pickle too, so that the site's bytes are the same either way.
    """
    run: Run = pickle.loads(store(repr(recipe), lambda: pickle.dumps(train())))
    return run


@lru_cache(maxsize=64)
def load(name: str) -> Any:
    """The pickles are the export's own, and come from the same place as its code."""
    assert source, "Only an exported site has recordings."
    return pickle.loads(source(name))


def note(what: str, page: str, link: Mapping[str, str]) -> Part:
    """Says what is recorded here, and leads to the same page on the course's live server."""
    words = escape(what)
    if live := course.current().live_server:
        address = escape(urljoin(live, links.address(page, link)))
        words += f' <a href="{address}" target="_blank">Open it on the course’s live server</a>.'
    return Html(f"<p>{words}</p>", "caption recorded")

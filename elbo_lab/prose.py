"""The recurring kinds of text on a page, and how users' own text stays text."""

import html
import re
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

import streamlit as st

WORD_JOINER = "\u2060"

Entry = TypeVar("Entry")


def escape_markdown(text: str) -> str:
    """Make text show as typed in Streamlit's Markdown, labels included.

    Streamlit looks for `:emoji:`, addresses and arrows after backslashes are gone, so those are
    broken up by an invisible character instead.
    """
    text = re.sub(
        r"(:(?=\S)|@|(?<=www)(?=\.)|[<-](?=[-=])|[->](?=[>=]))", rf"\1{WORD_JOINER}", text
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text).replace("\n", " ")


def by_title(entries: Iterable[tuple[str, Entry]]) -> dict[str, Entry]:
    """A menu's entries. It knows them by their titles, so one that repeats gets a number."""
    named: dict[str, Entry] = {}
    repeats: Counter[str] = Counter()
    for title, entry in entries:
        name = title
        while name in named:
            repeats[title] += 1
            name = f"{title} ({repeats[title] + 1})"
        named[name] = entry
    return named


def escape_plotly(text: str) -> str:
    """Make text show as typed in a chart, whose labels read tags and `%{templates}`."""
    return html.escape(text, quote=False).replace("%{", "%&#123;")


def watch_out(text: str) -> None:
    """Point out a slip that students meet in their notes. The text is Markdown."""
    st.warning(f"**Watch out.** {text}")


def things_to_try(*suggestions: str) -> None:
    """List two or three experiments, in Markdown."""
    st.markdown("**Things to try**\n" + "".join(f"\n- {line}" for line in suggestions))

"""What surrounds every page: the menu, the style, the title and the way on."""

import streamlit as st

from elbo_lab import course, links, palette, prose
from elbo_lab.runs import session
from elbo_lab.site import PACKAGE, PAGES

STYLE = f"<style>{(PACKAGE / 'style.css').read_text('utf-8')}{palette.stylesheet()}</style>"
ICON = (PACKAGE / "icon.svg").read_text("utf-8")


def show_page() -> None:
    """Run the page that the visitor asked for."""
    ours = course.current()
    menu = {
        name: st.Page(
            PAGES[name].script, title=PAGES[name].title, url_path=name, default=place == 0
        )
        for place, name in enumerate(ours.pages)
    }
    chosen = st.navigation(list(menu.values()), position="top")
    name = chosen.url_path or ours.pages[0]
    title = ours.title if name == "start" else f"{chosen.title} · {ours.title}"
    st.set_page_config(page_title=title, page_icon=ICON, layout="wide")
    st.html(STYLE)
    session.attend()
    st.title(prose.escape_markdown(ours.title) if name == "start" else chosen.title, anchor=False)

    chosen.run()

    for following in ours.pages[ours.pages.index(name) + 1 :][:1]:
        with st.container(key="next-page", horizontal_alignment="right"):
            links.page_link(following, f"Next: {PAGES[following].title} →")


def apologise(error: Exception) -> bool:
    """Stand in for a traceback, which Streamlit has already written to the log."""
    st.error("Something went wrong on our side, and the server's log says what. Try reloading.")
    return True

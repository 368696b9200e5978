"""The editor's place in the session, and its agreement with the page's address."""

import streamlit as st

from elbo_lab import links
from elbo_lab.editor import workbench
from elbo_lab.editor.editor import Editor
from elbo_lab.editor.explanations import View
from elbo_lab.editor.opening import KEYS

SPELLINGS = {"a": ("a", "A"), "b": ("b", "B"), "given": ("given", "c", "C")}


def open_editor() -> Editor:
    """This visitor's editor, showing what the address asked for on arrival or on Back."""
    if "graph-editor" not in st.session_state:
        st.session_state["graph-editor"] = Editor()
    editor: Editor = st.session_state["graph-editor"]
    # On any other rerun the address cannot be trusted: it may predate the last edit.
    if workbench.KEY not in st.session_state or links.from_history():
        editor.arrive(_query())
    return editor


def _query() -> dict[str, str]:
    """The address. Written by hand, it may repeat a set, or call the observed one `c`."""
    query = st.query_params.to_dict()
    for key, spellings in SPELLINGS.items():
        if lists := [names for each in spellings for names in st.query_params.get_all(each)]:
            query[key] = ",".join(filter(None, lists))
    return query


def publish(editor: Editor) -> None:
    """Put the work in the address, in one step of the browser's history."""
    wanted = dict(editor.address)
    if editor.view.tab != View().tab:
        wanted["show"] = editor.view.tab
    current = _query()
    if wanted != {key: current[key] for key in (*KEYS, "show") if key in current}:
        st.query_params.from_dict(wanted)  # this leaves what widgets have put there

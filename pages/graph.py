"""Draw a graph, question it, and see why each verdict holds."""

import streamlit as st

from elbo_lab import prose
from elbo_lab.editor import address, files, workbench
from elbo_lab.independence import check

RULES = """
**The three blocking rules.** C d-separates A from B when it blocks every path between them,
whichever way the path's edges point. One inner node *m* is enough to block a path:

| shape at the node | blocks when |
| --- | --- |
| chain, *a* → *m* → *b* or *a* ← *m* ← *b* | *m* is in C |
| fork, *a* ← *m* → *b* | *m* is in C |
| v-structure, *a* → *m* ← *b* | neither *m* nor any descendant of *m* is in C |

d-separation implies independence in every distribution that factorizes over the graph.
The converse fails: d-connected nodes *may* depend on each other.
"""

editor = address.open_editor()
files.receive_text(editor)
workbench.receive(editor)  # before an example or a file replaces the graph that was clicked on

drawing, side = st.columns([4, 1])
with side:
    with st.container(horizontal=True):
        files.examples(editor)
        files.share(editor)
    typing = st.container()
    files.upload(editor)


@st.fragment
def edit() -> None:
    """All that runs again after an edit."""
    files.receive_text(editor)  # first, since a click on the canvas is what ends the typing
    workbench.receive(editor)
    with drawing:
        workbench.show(editor)
    with typing:
        files.text_box(editor)
    address.publish(editor)
    numbers = st.expander("Check it with numbers", key="numbers", bind="query-params")
    if numbers.open:
        with numbers:
            check.panel(editor.work.document)


edit()

rules, notes = st.columns(2, gap="large")
rules.markdown(RULES)
with notes:
    prose.watch_out("A v-structure is *a* → *d* ← *b*. Some notes print *a* ← *d* → *b*, a fork.")
    prose.watch_out("Not every directed graph factorizes: only one without a directed cycle.")
    prose.things_to_try(
        "In the lecture's example, put E in A and G in B. Observe D, and then H as well.",
        "Drag H onto D. Which cycle would that edge close?",
        "Add an edge from F to I. What happens to the blocks given E, and to the parameters?",
    )

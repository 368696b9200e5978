"""Conditional independence, checked on three variables whose tables the student sets."""

import streamlit as st

from elbo_lab.components import canvas
from elbo_lab.independence import STYLE, definitions, inputs
from elbo_lab.independence.stories import STORIES
from elbo_lab.widgets import controls, layout
from graphs.probability import triples

st.html(layout.STYLE)
st.html(STYLE)
story = STORIES[controls.choice("Story", "story", list(STORIES), labelled=False)]
with st.container(key="lesson-independence"):
    told, verdicts, tables, worked = (
        st.container(key=f"part_{name}") for name in ("story", "verdicts", "tables", "definitions")
    )

with verdicts:
    asked = inputs.question(story)

with told:
    st.markdown(story.text)
    roles = canvas.roles_of(given=asked.given)
    canvas.show_graph("triple", story.dag, positions=story.positions, roles=roles, height=150)

with tables:
    chances = inputs.tables(story)

joint = triples.joint(story.dag, chances, asked.axes, observed=asked.observed)

with verdicts:
    definitions.verdicts(story.dag, joint, asked)

with worked:
    left, right = st.columns(2)
    with left:
        definitions.show(definitions.PRODUCT, joint, asked)
    with right:
        definitions.show(definitions.NO_NEWS, joint, asked)
    st.markdown(definitions.about_the_events(joint, asked))

layout.notes(
    r"Events $X$ and $Y$ are independent given $Z$, written $X \perp Y \mid Z$, when "
    r"$p(X,Y \mid Z) = p(X \mid Z)\,p(Y \mid Z)$. Where $p(Y,Z) > 0$ that is the same as "
    r"$p(X \mid Y,Z) = p(X \mid Z)$. For variables it must hold at all their values. "
    r"The mutual information $I$ sums up the differences, and is 0 exactly when there are none.",
    *story.to_try,
    watch_out="d-separation promises independence for all tables. Its opposite promises nothing: "
    "d-connected variables *may* depend on each other, and for some tables they do not.",
)

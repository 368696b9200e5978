"""What the student sets: the tables, the question and the events."""

from dataclasses import dataclass
from itertools import groupby

import streamlit as st

from elbo_lab.independence.stories import Story
from elbo_lab.widgets import controls
from graphs.probability import triples

PAIRS = {"A and B": ("A", "B", "C"), "A and C": ("A", "C", "B"), "B and C": ("B", "C", "A")}


@dataclass(frozen=True)
class Asked:
    """Is the first variable independent of the second, given the third if it is observed?"""

    axes: tuple[str, str, str]
    observed: bool
    events: tuple[int, int, int]
    """An index on each axis of the joint."""

    @property
    def given(self) -> tuple[str, ...]:
        return self.axes[2:] if self.observed else ()

    def names(self, values: tuple[int, ...]) -> tuple[str, str, str]:
        """The three events as text, such as 'A=1'. The third is empty if nothing is observed."""
        a, b, c = (f"{node}={value}" for node, value in zip(self.axes, values, strict=True))
        return a, b, c if self.observed else ""


def tables(story: Story) -> dict[triples.Row, float]:
    """A slider for p(node = 1 | parents) in each row of each table."""
    rows = triples.rows(story.dag)
    defaults = dict(zip(rows, story.chances, strict=True))
    chances = {}
    # Two to a line: the nodes without parents, then rows that differ in their last parent.
    for _, line in groupby(rows, lambda row: (row[0], row[1][:-1]) if row[1] else None):
        for column, row in zip(st.columns(2, gap="medium", wrap=False), line, strict=False):
            with column:
                chances[row] = _slider(story, row, defaults[row])
    return chances


def _slider(story: Story, row: triples.Row, default: float) -> float:
    node, values = row
    parents = zip(story.dag.parents(node), values, strict=True)
    label = written(f"{node}=1", *(f"{parent}={value}" for parent, value in parents))
    key = f"{story.key}_{node}{''.join(map(str, values))}"
    return round(controls.slider(label, key, (0.0, 1.0), float(default), 0.01), 2)


def written(of: str, *given: str) -> str:
    """p(of | given), leaving out empty conditions."""
    condition = ", ".join(filter(None, given))
    return f"p({of} | {condition})" if condition else f"p({of})"


def question(story: Story) -> Asked:
    with st.container(horizontal=True, gap="medium"):
        pair = controls.choice("Compare", f"{story.key}_pair", list(PAIRS), default=story.pair)
        axes = PAIRS[pair]
        options = ["nothing", "the third"]
        seen = controls.choice(
            "Observe",
            f"{story.key}_observe",
            options,
            default=options[story.observed],
        )
        observed = seen == "the third"
        a, b, c = (
            int(controls.choice(f"{node} =", f"event_{node}", ["0", "1"], default="1"))
            if observed or node != axes[2]
            else 0
            for node in axes
        )
    return Asked(axes, observed, (a, b, c))

import itertools
import re

import pytest

from elbo_lab.ui.events import Press, Set
from elbo_lab.views.sequences.view import Sequences
from tests.views.tab import Tab

ENCODERS = "sequences_view=Five+encoders"


def given(tab):
    return {node.name for node in tab.parts("Figure")[0].picture.nodes if node.role == "given"}


def progress(tab):
    return tab.send().parts("Chart")[0].layout.xaxis.title.text


def test_a_link_sets_the_step_and_the_model():
    assert given(Tab(Sequences, "t=6&feedback=true")) == {"s_5", "o_5", "o_6"}


@pytest.mark.parametrize(("skip", "feedback"), list(itertools.product([False, True], repeat=2)))
def test_an_encoder_needs_its_parents_and_what_is_yet_to_be_seen(skip, feedback):
    tab = Tab(Sequences).set("Skip edges", skip).set("Feedback edges", feedback)
    for t in range(1, 7):
        parents = {f"s_{t - 1}": t > 1, f"s_{t - 2}": skip and t > 2}
        parents[f"o_{t - 1}"] = feedback and t > 1
        ahead = {f"o_{u}" for u in range(t, 7)}
        assert given(tab.set("Step t", t)) == ahead | {n for n, so in parents.items() if so}


def test_a_bad_value_in_a_link_is_named():
    tab = Tab(Sequences, f"{ENCODERS}&observation_noise=0")
    assert "must be a number from 0.05 to 5" in tab.notices[0]
    assert re.search(r"Filtering[^.]*–2\.38", tab.text)


def test_encoders_outlast_the_other_sections_but_not_their_model():
    tab = Tab(Sequences, f"{ENCODERS}&persistence=0.5").press("Step").press("Step")
    tab.until(lambda tab: progress(tab) == "step 2 of 3,000")
    tab.set("Section", "Pendulum").reload().open("sequences_view=Pendulum")
    assert progress(tab.set("Section", "Five encoders")) == "step 2 of 3,000"
    assert tab.link["persistence"] == "0.5"

    tab.send(Set("persistence", "0"), Press("step"))
    assert "A new model needs new encoders" in tab.notices[0]
    tab.until(lambda tab: progress(tab) == "step 1 of 3,000")
    assert progress(tab.press("Reset")) == "step 0"


def test_the_statements_follow_the_model():
    text = Tab(Sequences, "t=5&skip=true").text
    assert "p(o1:6,s1:6)=p(s1)p(o1∣s1)p(s2∣s1)p(o2∣s2)p(s3∣s1,s2)p(o3∣s3)" in text
    assert "q(s5∣s3,s4,o5,o6)" in text
    assert "s5⟂s1,s2,o1,o2,o3,o4∣s3,s4,o5,o6" in text

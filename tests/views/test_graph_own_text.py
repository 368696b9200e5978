"""A gesture rewrites only those statements in the Graph box that it changes, where they stand."""

import pytest

from elbo_lab.views.graph.events import (
    AddNode,
    ChangeEdge,
    ChangeOverlay,
    Click,
    Rename,
    Resize,
    ShowTab,
    Write,
)
from elbo_lab.views.graph.numbers.events import SetCell
from elbo_lab.views.graph.variational.kind import Mend
from tests.views.test_graph import Student

CAUSES = "a ~ N(0,1)\nb ~ N(0, 1)  # the rarer cause\n\n# noisy\no ~ N(a + b, 0.5^2)\n"
ONE_LINE = "a ~ N(0,1), b ~ N(0,1), o ~ N(a + b, 1/4)\n"
TABLES = "a->o\nb->o\np(a)=.3  # a guess\np(b)=1/4\np(o|a,b)=.9|.8|.7|.1\n"
WALK = "plate t = 1..T\ns_t ~ N(s_{t-1}, 0.5^2)  # drift\no_t ~ N(s_t, 1/4)\n"


def typed(text, tab="elbo"):
    return Student("").send(Write(text), ShowTab(tab))


@pytest.mark.parametrize("p", [CAUSES, ONE_LINE, TABLES])
def test_an_edge_of_q_adds_q_beneath_p_as_it_was_typed(p):
    student = typed(p).send(Click("o"), Mend("a", "b"))
    assert student.box.text == p + "q(a | o)\nq(b | a, o)\n"


@pytest.mark.parametrize(
    ("q", "after"),
    [
        ("q(a|o) q(b|o)", "q(a | o)\nq(b | a, o)"),
        ("q(a|o)\nq(b|o)", "q(a|o)\nq(b | a, o)"),
        ("q(a|o); q(b|o)", "q(a|o); q(b | a, o)"),
    ],
)
def test_a_typed_q_changes_in_its_place(q, after):
    student = typed(f"# mine\n{q}\n\n{CAUSES}").send(Click("o"), Mend("a", "b"))
    assert student.box.text == f"# mine\n{after}\n\n{CAUSES}"


def test_an_edge_of_q_leaves_the_p_of_a_plate_as_it_was_typed():
    student = typed(f"{WALK}given o_t\nq(s_t | o_t)\n").send(Mend("s_{t-1}", "s_t"))
    assert student.box.text == WALK + "q(s_t | o_t, s_{t-1})\n"


def test_a_changed_table_keeps_its_place_and_its_comment():
    student = typed(TABLES, "tables").send(SetCell("a", 0, 0, "0.4"))
    assert student.box.text == TABLES.replace("p(a)=.3", "p(a)=0.4")


def test_a_comment_stays_beside_its_statement_when_the_graph_changes():
    student = typed(TABLES, "tables").send(ChangeEdge("add", "a", "b"))
    assert "p(a)=.3  # a guess" in student.box.text.splitlines()
    assert student.box.text.count("# a guess") == 1


def test_each_factor_of_q_keeps_its_own_comment():
    text = f"{CAUSES}q(a|o)  # for a\nq(b|o)  # for b\n"
    student = typed(text).send(Click("o"), ChangeOverlay("delete", "o", "b"))
    assert student.box.text == text.replace("q(b|o)", "q(b)")


ROWS = "a->o\np(a)=.3\np(o|a=true)=90%  # often\np(o|a=false)=.1  # seldom\n"


def test_a_changed_cell_changes_its_own_row_alone():
    student = typed(ROWS, "tables").send(SetCell("o", 1, 0, "0.2"))
    assert student.box.text == ROWS.replace("=.1", "=0.2")


def test_a_comment_on_one_row_is_not_set_beside_another():
    lines = typed(ROWS, "tables").send(Rename("a", "c")).box.text.splitlines()
    assert [line for line in lines if "#" in line] == ["# often", "# seldom"]


def test_a_rename_that_changes_the_nodes_order_leaves_the_lines_in_theirs():
    lines = typed(CAUSES).send(Rename("a", "z")).box.text.splitlines()
    assert lines[:4] == ["z ~ N(0, 1)", *CAUSES.splitlines()[1:4]]


def test_a_resized_plate_changes_its_size_in_place():
    text = "mu ~ N(0, 10)\nplate n = 1..N\nN = 4\no_n ~ N(mu, 0.5^2)\n\n# guide\nq(mu)\n"
    assert typed(text).send(Resize("N", 1)).box.text == text.replace("N = 4", "N = 5")


def test_an_edge_of_p_changes_only_its_childs_gaussian():
    student = typed(CAUSES).send(ChangeEdge("add", "a", "b"))
    assert student.box.text == CAUSES.replace("N(0, 1)", "N(a, 1)")


def test_a_renamed_node_keeps_its_place_under_its_heading():
    text = "# causes\nb->o\na->o\n\n# priors\np(a)=.3  # a guess\np(b)=1/4\n"
    student = typed(text, "tables").send(Rename("a", "c"))
    assert student.box.text == text.replace("a->o", "c -> o").replace("(a)=.3", "(c) = 0.3, 0.7")


def test_a_new_child_gets_one_line_among_the_edges():
    text = TABLES.replace("->", " -> ")
    student = typed(text, "tables").send(AddNode("c", 300, 300, "o"))
    assert student.box.text == text.replace("b -> o\n", "b -> o\no -> c\n")


def test_comments_stay_when_the_graph_is_too_long_to_amend():
    parents, children = (",".join(f"{stem}{i}" for i in range(16)) for stem in ("cause", "effect"))
    student = typed(f"# all to all\n{{{parents}}} -> {{{children}}}\np(cause0)=.3\n", "paths")
    lines = student.send(ChangeEdge("delete", "cause1", "effect1")).box.text.splitlines()
    assert (lines[0], lines[-1], len(lines)) == ("# all to all", "p(cause0)=.3", 257)

"""From a graph in the editor to its q and its gap, and on to the board and /inside."""

import math
from urllib.parse import urlencode

import numpy as np
import pytest
import torch

import vae_core
from elbo_lab.runs.tab_runs import service
from elbo_lab.runs.vae.job import make
from elbo_lab.ui.events import Press, Set
from elbo_lab.views.graph import events as on
from elbo_lab.views.graph.variational.kind import ChooseShape, Mend
from elbo_lab.views.graph.variational.training import SetRole
from elbo_lab.views.inside.live import open_run
from elbo_lab.views.inside.view import Inside
from elbo_lab.views.train import readouts
from elbo_lab.views.train.board import board
from elbo_lab.views.train.contents import BoardContents, ShownRun
from elbo_lab.views.train.view import TrainView
from tests.views.tab import Tab
from tests.views.test_graph import UNDO, Student
from vae_core.factors import Factors
from vae_core.sampling import infer
from vae_core.structure import MODELS, Structure, Variable

TWO_LAYERS = "u ~ N(0, 1)\ns ~ N(u, 1)\no ~ N(s, 1)\ngiven o=3\n"
ODD = {
    "no Gaussian": (Variable("c", "category", 3, (), ("x",)), Variable("x", "row", 0, ("c",))),
    "the row has no parent": (Variable("x", "row"), Variable("z", "gaussian", 1, ("x",), ("x",))),
    "a label below": (
        Variable("z_1", "gaussian", 3, (), ("<x>",)),
        Variable("w", "gaussian", 1, (), ()),
        Variable("<x>", "row", 0, ("w", "z_1")),
        Variable("y", "label", 0, ("z_1",)),
    ),
}
EVERY = {**MODELS, **{name: Structure(nodes) for name, nodes in ODD.items()}}


def shown(student):
    return str(student.json)


def test_mean_field_leaves_a_gap_that_one_edge_closes():
    student = Student("g=").send(on.Write(TWO_LAYERS), on.ShowTab("elbo"))
    assert f"{math.log(4 / 3) / 2:.4f}" == "0.1438" and "0.1438" in shown(student)
    assert "cannot be the true posterior" in shown(student)
    student.send(Mend("u", "s"))
    assert "This q can be the true" in shown(student) and "0.1438" not in shown(student)
    assert "This q can be the true" in shown(Student(student.query))
    assert "0.1438" in shown(student.send(UNDO))


def test_a_q_that_ignores_an_observation_says_the_mean_gap_that_it_is_best_at():
    student = Student("g=").send(on.Write(f"{TWO_LAYERS}q(u) q(s|u)"), on.ShowTab("elbo"))
    assert "mean gap" in shown(student) and "1.0000" in shown(student) and " = 3" in shown(student)
    student.send(Mend("o", "u"), Mend("o", "s"))
    assert "mean gap" not in shown(student)


def test_the_gap_tab_lists_the_true_posterior_beside_q():
    said = shown(Student("example=burglary&evidence=John=true,Mary=true&show=gap"))
    assert "p: 0.2842" in said and said.count("beside-p") == 3
    three = "A->B;A in {x,y,z};p(A)=.5 .3 .2;p(B|A)=.1|.5|1"
    said = shown(Student("g=").send(on.Write(f"{three}\ngiven B=true"), on.ShowTab("gap")))
    assert all(f"p: {share / 0.4:.4f}" in said for share in (0.05, 0.15, 0.2))


@pytest.mark.parametrize(
    ("graph", "said"),
    [
        ("g=A->B", "Nothing is observed"),
        ("g=A->B&given=A,B", "Nothing is hidden"),
        ("g=A->B->C;q(A|B);q(B|A)&given=C", "cycle"),
        ("g=A->B;p(A)=0.5;B~N(0,1)&given=B", "Gaussian"),
    ],
)
def test_where_there_is_no_gap_the_cause_is_named(graph, said):
    assert said in shown(Student(f"{graph}&show=gap".replace("~", "%7E")))


def test_a_label_makes_the_drawing_the_conditional_model():
    student = Student("g=s->o<-y").press("Train this model")
    assert "cannot be trained yet" in shown(student)
    link = student.send(SetRole("y", "label")).labelled("Train this model", "PageLink")
    tab = Tab(TrainView, link.address.partition("?")[2])
    assert tab.link == {"model": "conditional"} and not tab.notices
    service().leave(tab.secret)


def test_what_stands_in_the_way_of_training_is_named_as_the_drawing_names_it():
    said = shown(Student("example=world-model&show=train"))
    assert "cannot be trained yet" in said and "['a', 't−1', True], ' ', 'ties'" in said


def trained(structure, dataset, steps=30, hidden=(16,)):
    job = make(vae_core.Settings(dataset, model=structure, hidden=hidden))
    for _ in range(steps):
        job.step()
    return job


@pytest.mark.parametrize("dataset", ["mnist", "clusters", "penguins"])
@pytest.mark.parametrize("name", EVERY)
def test_the_terms_on_the_board_are_the_nodes_and_add_up_to_its_elbo(name, dataset):
    job = trained(EVERY[name], dataset)
    frame, trainer = job.still_frame(), job.trainer
    terms, half = readouts.terms(frame), 0.05 if dataset == "mnist" else 0.005
    score = vae_core.elbo.curve_score(trainer.model, trainer.curve_split)
    true = score.by_node(frame.settings.structure)
    assert list(terms.values()) == pytest.approx(true, abs=2 * half * len(terms))
    assert sum(terms.values()) == pytest.approx(score.elbo, abs=half)
    for runs in [ShownRun(frame)], [ShownRun(frame, "one"), ShownRun(job.frame_at(0), "two")]:
        text = str(board(BoardContents(runs, frame), [Press("")]))
        assert (", y)" in text) == bool(frame.settings.structure.label)


def test_a_held_node_has_a_row_for_each_state_and_a_mixture_its_components():
    spaces = trained("mixture", "clusters", 1250, hidden=(128, 64)).still_frame().spaces
    rows = spaces.held["y"].drawn
    assert len(rows) == len(spaces.latents.components) >= 5
    assert rows.std(1).mean() < 0.4 * rows.mean(1).std(0).mean()
    assert [*trained("conditional", "fashion", 0).frame().spaces.held] == ["", "s", "y"]


@pytest.mark.parametrize("name", [name for name in EVERY if name != "vae"])
def test_inside_decodes_as_the_model_does_and_its_sums_hold(name):
    job = trained(EVERY[name], "clusters")
    run, model, test = open_run(job.save()), job.trainer.model, job.trainer.dataset.test_split
    seen, found = run.observe(3), run.examine(3, (), False)
    values = infer(model, test.tensor([3]), torch.zeros(model.latent), test.label_tensor([3]))
    true = Factors(model).p(run.settings.structure.row, values).mean.detach().flatten()
    assert np.allclose(run.decode(seen.mean, seen), true, atol=1e-4)
    assert found.log_evidence > found.fit.elbo - 0.1


@pytest.mark.parametrize("name", ["conditional", "two-layer", "no Gaussian", "a label below"])
def test_inside_opens_a_drawn_run_and_says_what_it_leaves_out(name):
    tab = Tab(TrainView, urlencode({"model": EVERY[name].text, "dataset": "moons"})).press("Step")
    tab.until(lambda _: "step 1" in tab.text)
    inside = Tab(Inside)
    inside.secret = tab.secret
    assert "Left out here" in inside.open("run=own").text
    for section in "plane", "between", "dimensions":
        said = inside.send(Set("view", section)).text
        assert not inside.notices and "Left out" not in said
        assert ("no space to move in" in said) == (name == "no Gaussian")
    service().leave(tab.secret)


def test_a_run_that_scores_the_label_too_is_not_set_beside_one_that_does_not():
    tab = Tab(TrainView, "dataset=moons").press("Step")
    tab.until(lambda _: "step 1" in tab.text).set("Model", "conditional").press("Step")
    tab.until(lambda _: "step 1" in tab.text and "log p(o, y)" in tab.text)
    assert [each.label for each in tab.parts("Reading")].count("log p(o)") == 0
    assert "These scores are not alike" in tab.set("plain VAE", True).text
    service().leave(tab.secret)


def test_a_dataset_without_labels_is_refused_for_a_model_that_observes_one():
    tab = Tab(TrainView, "dataset=csv&model=conditional")
    tab.upload(
        "csv", "plain.csv", b"u,v\n" + b"".join(b"%d.5,%d.1\n" % (n, n % 7) for n in range(60))
    )
    tab.until(lambda _: "Reading" not in tab.text)
    assert "this dataset has none" in tab.text
    assert "this dataset has none" in tab.send(Press("start")).notices[0]
    service().leave(tab.secret)


def test_a_q_that_differs_between_copies_leaves_the_plates_gaussians_to_every_copy():
    student = Student("example=random-walk").send(Mend("o_2", "s_1"))
    assert "no edges yet into “s_5”" in student.send(on.Resize("T", 1)).message.text
    student.send(*(on.Resize("T", by) for by in (-1, -1, 1)))
    assert student.work.document.gaussians.keys() == set(student.work.document.dag.nodes)
    assert student.work.document.q["s_1"] == ("o_1", "o_2")
    assert "is shown unrolled" in student.send(on.Roll(up=True)).message.text


def test_rolling_up_keeps_q_in_sight_and_undo_takes_back_a_shape():
    student = Student("example=world-model&show=gap").send(on.Roll(up=True))
    assert student.link["show"] == "elbo" and student.work.document.rolled_up
    assert student.send(ChooseShape("exact")).link["q"] == "exact"
    assert "q" not in student.send(UNDO).link and student.work.document.q


def test_a_new_tab_opens_on_the_tab_that_the_work_was_left_in():
    browser, calls = {}, "given John=true, Mary=true"
    first = Student("example=burglary", storage=browser)
    first.send(on.Write(f"{first.box.text}\n{calls}\n"))
    assert "0.2842" in shown(Student("", storage=browser))

"""The VAE as a job, and a visitor's runs in a real worker."""

import math
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from pydantic_core import to_json

import vae_core
from elbo_lab.course.limits import SizeLimits
from elbo_lab.runs.job import JobError
from elbo_lab.runs.run import State
from elbo_lab.runs.service import Budget, RunService
from elbo_lab.runs.vae import views
from elbo_lab.runs.vae.current import record
from elbo_lab.runs.vae.held_table import ColumnChoice, from_csv
from elbo_lab.runs.vae.job import make
from elbo_lab.site import ROOT
from elbo_lab.ui import curves
from elbo_lab.views.train import readouts, settings_form
from elbo_lab.views.train.board import board
from elbo_lab.views.train.contents import BoardContents, ShownRun
from elbo_lab.views.train.records import names
from elbo_lab.views.train.run_control import RunControl
from tests.app.waiting import until
from vae_core import Settings, Trainer
from vae_core.history import Score

SMALL = Settings("moons", hidden=(8,), batch_size=500, epochs=1)
LIMITS = SizeLimits(parameters=300_000, draws_per_step=1000)


def table(columns, rows=60):
    numbers = 100 + 10 * np.random.default_rng(0).normal(size=(rows, columns))
    header = ",".join([*(f"<b>c{n}" for n in range(columns)), "kind"])
    lines = [",".join([*map(str, row), "ab"[n % 2]]) for n, row in enumerate(numbers)]
    return "\n".join([header, *lines]).encode()


def held(columns):
    return from_csv(table(columns), "mine.csv", ColumnChoice()).save()


@pytest.fixture(scope="module")
def service():
    service = RunService(Budget(workers=1), lambda session: True)
    yield service
    service.close()


@pytest.fixture
def control(service, request):
    yield RunControl(service, service.visitor(request.node.name), LIMITS)
    service.leave(request.node.name)


def step(control, settings):
    (run,) = control.prepare(settings)
    control.service.step(run)
    run.settle()
    return run


def finish(control, settings):
    (run,) = control.prepare(settings)
    control.service.start(run)
    until(lambda: not run.active)
    return run


def test_a_seed_gives_the_same_run_paused_watched_stored_and_beside_others(service, control):
    settings = Settings(hidden=(16,), batch_size=1000, epochs=1)
    alone = Trainer(settings)
    while not alone.finished:
        alone.step()

    neighbour = RunControl(service, service.visitor("neighbour"), LIMITS, may_forget=True)
    for _ in range(3):
        step(control, settings)
    for seed in range(5):  # enough idle runs to push ours out of memory
        step(neighbour, replace(SMALL, seed=seed))
    service.start(*neighbour.prepare(replace(SMALL, epochs=1000)))
    run = finish(control, settings)
    service.leave("neighbour")

    served = vae_core.load_run(run.ask("save"))
    assert served.history.points == alone.history.points
    assert all(map(torch.equal, served.model.parameters(), alone.model.parameters()))
    assert run.frame.equation.point == alone.now()
    assert run.frame.moments[:4] == (0, 1, 2, 3)
    last = served.history.gaps[-1]
    assert last.step == alone.steps
    assert last.exact
    assert last.gap > 0


def test_other_settings_begin_a_new_run_and_keep_the_old_one_with_its_weights(control):
    first = step(control, SMALL)
    assert step(control, SMALL) is first
    second = step(control, replace(SMALL, beta=4))
    assert names([*control.kept.values(), control.current]) == ["β = 1", "β = 4"]
    assert control.bring_back(*control.kept) == SMALL
    assert list(control.kept.values()) == [second]
    assert step(control, SMALL).frame.steps == 3


def test_more_epochs_extend_a_finished_run(control):
    run = finish(control, SMALL)
    assert (run.state, run.frame.steps) == (State.FINISHED, 40)
    assert finish(control, replace(SMALL, epochs=2)) is run
    assert (run.frame.steps, record(run).settings.epochs, control.kept) == (80, 2, {})


def test_runs_kept_on_purpose_never_make_room(control):
    def seeds():
        return [record(run).settings.seed for run in control.kept.values()]

    control.may_forget = True
    step(control, SMALL)
    control.keep()
    for seed in range(1, 7):
        step(control, replace(SMALL, seed=seed))
    assert seeds() == [0, 3, 4, 5]
    for seed in range(7, 10):
        control.keep()
        last = step(control, replace(SMALL, seed=seed))
    with pytest.raises(JobError, match="At most 4"):
        control.prepare(replace(SMALL, seed=10))
    assert (seeds(), control.current) == ([0, 6, 7, 8], last)


@pytest.mark.parametrize(
    ("large", "cause"),
    [(Settings(hidden=(256,)), "weights"), (replace(SMALL, samples=3), "Batch size × L")],
)
def test_settings_and_saved_runs_meet_the_same_limits(control, large, cause):
    run = step(control, SMALL)
    with pytest.raises(JobError, match=cause):
        control.prepare(large)
    with pytest.raises(JobError, match=cause):
        control.load(vae_core.save_run(Trainer(large)))
    assert (control.current, control.kept) == (run, {})


def test_a_damaged_file_leaves_the_run_and_a_good_one_goes_on(control):
    run = step(control, SMALL)
    saved = run.ask("save")
    for damaged in (b"", b"not a run", saved[:-9]):
        with pytest.raises(JobError) as refusal:
            control.load(damaged)
        assert "log" not in str(refusal.value).split()
        assert control.owner.runs == {"train": run}
    assert control.load(saved) == SMALL
    assert step(control, SMALL).frame.steps == 2


def test_a_run_stays_with_the_table_that_it_began_with(control):
    settings = Settings("csv", hidden=(8,))
    with pytest.raises(JobError, match="Choose a CSV"):
        control.prepare(settings)
    control.table.read(table(3), "three.csv")
    first = step(control, settings)
    control.table.read(table(5), "five.csv")
    assert step(control, settings).frame.data.width == 5
    control.bring_back(*control.kept)
    assert step(control, settings) is first
    assert step(control, replace(settings, beta=2)).frame.data.width == 3


def test_a_diverging_run_stops_with_a_message_and_can_be_drawn(control):
    run = finish(control, Settings(learning_rate=1, hidden=(64, 64, 64, 64), epochs=2))
    assert run.state is State.STOPPED
    assert "diverged" in run.message
    assert not re.search(
        rb"[\[,:](NaN|-?Infinity)", to_json(board(BoardContents([ShownRun(run.frame)], run.frame)))
    )


@pytest.mark.parametrize("latent", [1, 2, 5])
@pytest.mark.parametrize("data", ["fashion", "ring", "penguins", 1, 2, 30])
def test_every_kind_of_run_can_be_drawn(data, latent):
    own = isinstance(data, int)
    settings = Settings("csv" if own else data, latent, hidden=(8,))
    job = make(settings, held=held(data) if own else None)
    job.step()
    frame = job.still_frame()
    drawn = to_json(board(BoardContents([ShownRun(frame)], frame, columns=(0, 25)))).decode()
    assert "<b>c" not in drawn
    assert not re.search(r"[\[,:]NaN", drawn)
    assert frame.spaces.latents.kl.sum() == pytest.approx(frame.curves["kl"][-1], rel=1e-4)
    assert ("bound" in readouts.equations(frame)[0].parts[0].label) == (latent > 2)


def test_the_density_is_drawn_in_the_tables_own_units_and_holds_all_the_mass():
    frame = make(Settings("csv", hidden=(8,)), held=held(2)).still_frame()
    x, y, z = (getattr(frame.spaces.density, part) for part in "xyz")
    assert z.sum() * np.diff(x)[0] * np.diff(y)[0] == pytest.approx(1, abs=0.01)
    samples = frame.spaces.points.samples
    assert (z.sum(0) @ x / z.sum(), z.sum(1) @ y / z.sum()) == pytest.approx(
        samples.mean(0), abs=0.5
    )
    assert frame.spaces.points.test.mean() == pytest.approx(100, abs=10)


def test_a_long_history_is_drawn_with_few_points_that_mostly_stay_the_same():
    first = Trainer(SMALL).history.points[0]
    points = [replace(first, step=125 * n) for n in range(1, 401)]
    before, after = (views.thinned(points[:length]) for length in (399, 400))
    assert views.CURVE_POINTS / 2 < len(after) <= views.CURVE_POINTS
    assert (after[0], after[-1]) == (points[0], points[-1])
    assert len(set(before) - set(after)) <= 1


def test_a_bound_is_never_drawn_as_the_evidence():
    job = make(SMALL)
    point = job.trainer.now()
    job.trainer.history.add_gap(vae_core.GapPoint(1, 0.1, -1.0, -2.0, True, point))
    job.trainer.history.add_gap(vae_core.GapPoint(2, 0.2, -3.0, -4.0, False, point))
    assert job.frame().gaps.log_evidence.tolist() == [-1.0]


def test_the_equation_adds_up_as_printed():
    frame = make(Settings(hidden=(8,))).frame()
    point = vae_core.Point(0, 0.0, Score(0, 0), Score(-140.04, 5.04), 1.0, 2)
    frame = replace(frame, equation=vae_core.GapPoint(0, 0.0, -142.04, -145.08, True, point))
    printed = [[term.value for term in line.parts[::2]] for line in readouts.equations(frame)]
    assert printed == [["−142.0", "−145.1", "3.1"], ["−145.1", "−140.0", "5.1"]]


def test_the_axis_leaves_out_the_steep_start_but_not_a_later_fall():
    epochs = np.array([0, 0.01, 1, 5, 10])
    steady = curves.readable_range([(epochs, np.array([-543.0, -300, -160, -150, -145]))])
    assert -165 < steady["minallowed"] < -160 < -145 < steady["maxallowed"] < -140
    fallen = curves.readable_range([(epochs, np.array([-543.0, -300, -160, -150, -400]))])
    assert fallen["minallowed"] < -400


@pytest.mark.parametrize(
    "settings",
    [
        Settings(),
        Settings("penguins"),
        Settings("ring", 3, (), 0.5, 100, 1e-5, 16, 7, 2**32 - 1, 2.5, True),
        Settings(batch_size=4096, samples=4),
    ],
)
def test_settings_survive_their_link(settings):
    assert settings_form.from_query(settings_form.to_query(settings)) == (settings, [])


def test_a_hand_written_link_keeps_what_it_can_and_names_the_rest():
    query = {"latent": "20", "beta": "much", "L": "10", "epoch": "3", "dataset": "penguins"}
    settings, problems = settings_form.from_query(query)
    assert settings == replace(settings_form.usual("penguins"), latent=20, samples=10)
    assert settings.epochs > 100
    assert "'much'" in problems[0]
    assert "Did you mean epochs" in problems[1]


def test_the_server_needs_no_torch_for_the_page():
    script = (
        "import sys, vae_core; from elbo_lab.views.train import view, settings_form;"
        "vae_core.DEMONSTRATIONS; settings_form.usual('penguins'); print('torch' in sys.modules)"
    )
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True
    )
    assert result.stdout.strip() == "False", result.stderr


def test_collapse_is_not_announced_from_views_older_than_the_curves():
    frame = replace(make(settings=SMALL).still_frame(), epoch=2.0)
    frame.spaces.latents.kl[:] = 0
    for kl, collapsed in (0.01, True), (3.0, False):
        frame.curves["kl"][-1] = kl
        assert any("Collapse" in remark for remark in readouts.remarks(frame)) == collapsed


def test_the_curves_have_their_three_panels_before_there_is_a_run():
    traces = curves.training_curves([], 0, height=400).traces
    assert [trace["yaxis"] for trace in traces] == ["y", "y2", "y3"]


def test_a_curve_of_two_points_is_drawn_whole():
    fitted = curves.readable_range([(np.array([0.01, 0.7]), np.array([-280.0, -167.0]))])
    assert fitted["minallowed"] < -280 < -167 < fitted["maxallowed"]


def test_a_running_curve_waits_beneath_the_printed_evidence_and_goes_on_when_it_is_measured():
    running = make(Settings(dataset="moons", hidden=(8,), learning_rate=0.01))
    running.still_frame()
    for _ in range(100):
        running.trainer.step()  # past the job, which would measure
    frame = running.frame()
    drawn = readouts.beneath_the_evidence(frame)
    assert frame.curves["elbo"][-1] > frame.equation.log_evidence >= drawn["elbo"].max()
    assert frame.curves["elbo"][len(drawn["elbo"])] > frame.equation.log_evidence
    assert readouts.beneath_the_evidence(running.still_frame())["step"][-1] == 100


def test_a_curve_that_waits_for_the_evidence_has_it_measured_sooner():
    running = make(Settings(dataset="moons", hidden=(8,), learning_rate=0.01))
    running.still_frame()
    for _ in range(100):
        running._gap.due, running._gap.due_if_urgent = math.inf, 0  # as after a costly measurement
        running.step()
        frame = running.frame()
        assert readouts.beneath_the_evidence(frame)["step"][-1] == frame.curves["step"][-1]
    assert 1 < len(running.trainer.history.gaps) < len(running.trainer.history.points)


def test_the_chart_has_room_for_an_early_moment_and_for_the_swing_of_the_kl():
    steps, elbo = np.array([0.0, 10, 500, 1000]), np.array([-543.0, -300, -150, -140])
    lines = {"elbo": elbo, "reconstruction": elbo, "kl": np.array([0.0, 13, 5, 6])}
    run = {"step": steps, "epoch": steps / 50, **lines}
    run |= {f"train_{name}": line for name, line in lines.items()}
    early, late = (
        curves.training_curves([curves.RunCurves(run, marked=step)], 0, height=400).layout
        for step in (10, 1000)
    )
    lowest = [layout["yaxis"]["autorangeoptions"]["minallowed"] for layout in (early, late)]
    assert lowest[0] < -300 < -160 < lowest[1]
    assert not late["yaxis3"]["autorangeoptions"]


def test_the_gap_is_measured_where_the_decoder_freezes():
    running = make(Settings(dataset="moons", hidden=(8,), batch_size=500, freeze_after=2))
    while running.trainer.epoch < 3:
        running.step()
    assert 2 in running.frame().gaps.epoch

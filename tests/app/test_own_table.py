"""A visitor's own table, read and held by real processes."""

import sys
import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from elbo_lab.course.limits import SizeLimits
from elbo_lab.runs.job import JobError, Recipe
from elbo_lab.runs.service import Budget, RunService
from elbo_lab.views.train.bench import Bench
from elbo_lab.views.train.cards import card, names
from tests.app.waiting import until
from vae_core import Settings

SETTINGS = Settings("csv", hidden=(8,))


def table(seed=0):
    numbers = np.random.default_rng(seed).normal(size=(30, 2)).round(4)
    rows = (f"{i},{a},{b},{'ab'[i % 2]}\n" for i, (a, b) in enumerate(numbers))
    return ("id,height,mass,species\n" + "".join(rows)).encode()


@pytest.fixture(scope="module")
def service():
    service = RunService(Budget(workers=1), lambda session: True)
    yield service
    service.close()


@pytest.fixture
def bench(service, request):
    yield Bench(service, service.visitor(request.node.name), SizeLimits(10**5, 1000))
    service.leave(request.node.name)


def step(bench, settings=SETTINGS):
    (run,) = bench.prepare(settings)
    bench.service.step(run)
    run.settle()
    return run


def tick(bench, name, used):
    bench.table.choose_columns(lambda choice: choice.ticked(name, used))


def test_ticks_choose_the_columns_and_a_run_brings_its_own_back(bench):
    bench.table.read(table(), "birds.csv")
    assert bench.table.reading.columns[0][:3] == ("id", list("01234"), "it only numbers the rows")
    first = step(bench)
    tick(bench, "mass", False)
    tick(bench, "mass", True)
    assert bench.continues(SETTINGS)
    tick(bench, "mass", False)
    tick(bench, "id", True)
    second = step(bench)
    assert second.frame.data.columns == ("id", "height")
    assert names([first, second]) == ["birds.csv", "birds.csv without mass with id"]
    bench.bring_back(*bench.kept)
    assert [c.name for c in bench.table.reading.columns if not c.unused] == ["height", "mass"]


def test_a_column_that_has_the_table_refused_can_be_unticked(bench):
    bench.table.read(table().replace(b"\n5,", b"\nfive,"), "slip.csv")
    assert "'five' is not a number" in bench.table.reading.refusal
    tick(bench, "id", False)
    assert step(bench).frame.data.width == 2


def test_no_older_table_stands_in_for_one_that_is_refused(bench):
    bench.table.read(table(), "good.csv")
    run = step(bench)
    bench.table.read(b"words", "bad.csv")
    for settings in SETTINGS, replace(SETTINGS, beta=2):
        with pytest.raises(JobError, match=r"bad\.csv was not read"):
            bench.prepare(settings)
    bench.table.adopt(run)
    assert step(bench) is run


def test_runs_on_two_files_are_named_by_them_and_not_overlaid(bench):
    bench.table.read(table(0), "a.csv")
    first = step(bench)
    second = step(bench, replace(SETTINGS, beta=2))
    assert card(first).shown
    bench.table.read(table(1), "b.csv")
    third = step(bench)
    assert names([first, third]) == ["a.csv", "b.csv"]
    assert names([second, third]) == ["a.csv, β = 2", "b.csv, β = 1"]
    assert not card(first).shown
    assert not card(second).shown


def test_a_refused_upload_is_let_go(bench):
    upload = bytes(1000)
    holders = sys.getrefcount(upload)
    bench.aside("Loading", partial(bench.load, upload, "zeros"))
    assert "not a run" in bench.notes.pending.work.result()
    until(lambda: sys.getrefcount(upload) == holders)


def test_large_errands_hold_up_neither_small_ones_nor_runs(bench, tmp_path):
    began, go_on = tmp_path / "began", tmp_path / "go on"
    slow = Recipe("tests.app.jobs:wait_for", {"began": began, "go_on": go_on})
    other = threading.Thread(target=bench.service.errand, args=(slow,), kwargs={"large": True})
    other.start()
    try:
        until(began.exists)
        bench.table.read(table(), "small.csv")
        assert step(bench).frame.steps == 1
        assert other.is_alive()
    finally:
        go_on.touch()
        other.join()

import re
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from elbo_lab.runs import pace
from elbo_lab.runs.job import JobError, Recipe
from elbo_lab.runs.job_store import IDLE_IN_MEMORY
from elbo_lab.runs.presenter import Attempts
from elbo_lab.runs.run import State
from elbo_lab.runs.service import Budget, RunService
from elbo_lab.site import ROOT
from tests.app.waiting import until

BUDGET = Budget(runs=2, turn_seconds=1e9, first_turn_seconds=1e9, workers=1)


def counter(**options):
    return Recipe("tests.app.jobs:Counter", options)


@pytest.fixture
def gone():
    """The tabs that have closed."""
    return set()


@pytest.fixture
def service(gone):
    service = RunService(BUDGET, lambda s: s not in gone)
    yield service
    service.close()


def start(service, name, **options):
    run = service.open(service.visitor(name), "slot", counter(**options))
    service.start(run)
    return run


def count(run):
    return run.frame["count"] if run.frame else 0


def test_a_run_steps_pauses_and_finishes_exactly(service):
    run = service.open(service.visitor("a"), "slot", counter(until=200))
    for _ in range(3):
        service.step(run)
    run.settle()
    assert (run.state, count(run)) == (State.PAUSED, 3)
    service.start(run)
    until(lambda: count(run) > 3)
    service.pause(run)
    run.settle()
    assert run.ask("frame")["count"] == count(run)
    service.start(run)
    until(lambda: run.state is State.FINISHED)
    assert count(run) == 200

    service.tell(run, "extend", 210)
    run.settle()
    service.start(run)
    until(lambda: run.state is State.FINISHED)
    assert count(run) == 210


def test_the_queue_is_first_come_first_served_and_shows_places(service):
    runs = [start(service, name) for name in "abcde"]
    assert [service.place(run) for run in runs] == [0, 0, 1, 2, 3]
    service.pause(runs[0])
    service.start(runs[0])
    assert [service.place(run) for run in runs] == [3, 0, 0, 1, 2]
    assert runs[4].worker is None  # waiting costs nothing


def test_everyone_gets_a_turn_within_the_budget(service):
    service.budget = replace(service.budget, turn_seconds=0.2)
    runs = [start(service, str(name)) for name in range(7)]

    def all_have_trained():
        assert service.counts()["running"] <= 2
        return all(map(count, runs))

    until(all_have_trained)
    assert all(run.active for run in runs)


def test_newcomers_go_first_for_short_turns_and_each_is_told_its_wait(service):
    with service._lock:  # so that no time passes but by our hand
        service.budget = replace(BUDGET, runs=1, first_turn_seconds=1, turn_seconds=15)

        def train(run, seconds):
            run.training.trained += seconds
            run.training.steps += 100 * seconds
            service._schedule()

        a = start(service, "a")
        train(a, 100)
        b, c, d = (start(service, name) for name in "bcd")
        assert [service.place(run) for run in (a, b, c, d)] == [3, 0, 1, 2]
        assert [service.wait_seconds(run) for run in (b, c, d, a)] == [0, 1, 2.5, 4]
        for run in b, c, d:
            assert run.state is State.RUNNING
            train(run, 1)
        assert [service.wait_seconds(run) for run in (a, b, c)] == [0, 15, 18.5]
        train(a, 14)
        assert a.state is State.RUNNING
        e = start(service, "e")
        assert e.state is State.RUNNING
        assert [service.place(run) for run in (b, c, d, a)] == [1, 2, 3, 4]


@pytest.mark.parametrize(("steps", "seconds"), [(100, 1), (25, 2), (1, 3)])
def test_a_first_turn_waits_for_a_curve_but_not_for_long(service, steps, seconds):
    with service._lock:
        service.budget = replace(BUDGET, runs=1, first_turn_seconds=1, turn_seconds=15)
        slow, waiting = start(service, "a"), start(service, "b")
        while waiting.state is State.QUEUED:
            slow.training.trained += 1
            slow.training.steps += steps
            service._schedule()
        assert slow.training.trained == seconds


def test_a_turn_is_not_used_up_before_the_run_is_ready(service):
    run = service.open(service.visitor("a"), "slot", Recipe("tests.app.jobs:slow_to_build", {}))
    service.start(run)
    until(lambda: run.training.seconds > 0 and count(run))
    assert run.training.trained < run.training.seconds


def test_a_run_ends_at_the_time_limit_and_can_still_be_saved(service):
    service.budget = replace(service.budget, run_seconds=0.5)
    run = start(service, "a")
    until(lambda: run.state is State.STOPPED)
    service.start(run)
    assert run.state is State.STOPPED
    assert "at most 0.5 seconds" in run.message
    assert run.ask("save")


def test_the_presenter_never_queues_and_has_a_process_of_higher_priority(service):
    students = [start(service, name) for name in "abc"]
    teacher = service.visitor("t")
    service.present(teacher)
    run = start(service, "t")
    assert run.state is State.RUNNING
    assert [service.place(other) for other in students] == [0, 0, 1]
    until(lambda: count(run) and count(students[0]))
    theirs, ours = (psutil.Process(r.frame["pid"]) for r in (students[0], run))
    assert theirs != ours
    assert ours.nice() == psutil.Process().nice()
    until(lambda: theirs.nice() == min(ours.nice() + 10, 19))

    assert service.presenter(teacher.watch_token) is teacher
    assert re.fullmatch("[A-Z2-9]{8}", teacher.watch_token)  # to be read from the back row
    for guess in ("", "t", "é", teacher.watch_token[:-1]):
        assert service.presenter(guess) is None

    token = teacher.watch_token
    service.stop_presenting(teacher)
    service.start(run)
    assert (service.presenter(token), service.place(run)) == (None, 2)


def test_a_run_is_held_when_its_tab_goes_resumes_on_return_and_is_at_last_forgotten(service, gone):
    service.budget = replace(service.budget, away_seconds=0.1)
    run = start(service, "a")
    until(lambda: count(run))
    gone.add("a")
    until(lambda: run.state is not State.RUNNING)
    run.settle()
    held = count(run)
    assert run.ask("frame")["count"] == held

    gone.clear()
    assert service.visitor("a").runs["slot"] is run
    until(lambda: count(run) > held)

    service.budget = replace(service.budget, forget_seconds=0.2)
    gone.add("a")
    until(lambda: service.counts()["visitors"] == 0)
    assert service.counts()["runs"] == service.counts()["queued"] == 0
    with pytest.raises(JobError, match="gone"):
        run.ask("save")


def test_idle_runs_leave_memory_and_go_on_where_they_were(service):
    runs = [service.open(service.visitor(str(n)), "slot", counter()) for n in range(12)]
    for steps in (1, 2):
        for run in runs:
            service.step(run)
        runs[-1].settle()
        assert [count(run) for run in runs] == [steps] * 12
        assert runs[-1].ask("in_memory") <= IDLE_IN_MEMORY


def test_a_failing_run_stops_alone_and_a_bug_goes_only_to_the_log(capfd, service):
    diverging, buggy = start(service, "a", fail_at=5), start(service, "b", crash_at=5)
    healthy = start(service, "c", until=20)
    until(lambda: healthy.state is State.FINISHED and not buggy.active and not diverging.active)
    assert (diverging.message, count(diverging)) == ("It diverged.", 5)
    assert buggy.state is State.STOPPED
    assert "secret" not in buggy.message
    assert "ZeroDivisionError" in capfd.readouterr().err


def test_a_refused_load_leaves_the_current_run(service):
    run = start(service, "a")
    with pytest.raises(JobError, match="Not this one"):
        service.load(run.owner, "slot", counter(refuse=True))
    assert run.owner.runs == {"slot": run}
    assert run.state is State.RUNNING
    loaded = service.load(run.owner, "slot", counter(saved=b"7 9"))
    assert (count(loaded), loaded.recipe.options, service.counts()["runs"]) == (7, {}, 1)


def test_a_dead_workers_runs_are_lost_and_the_next_run_gets_a_new_worker(service):
    run = start(service, "a")
    until(lambda: count(run))
    run.worker.process.terminate()
    until(lambda: run.state is State.LOST)
    assert "lost" in run.message
    with pytest.raises(JobError, match="lost"):
        run.ask("save")
    again = start(service, "a")
    until(lambda: count(again))


def test_a_second_worker_comes_when_needed_and_goes_when_not(service):
    service.budget = replace(service.budget, workers=2)
    first, second = start(service, "a"), start(service, "b")
    assert first.worker is not second.worker
    spare = second.worker
    service.leave("b")
    until(lambda: spare.process.poll() is not None)
    assert service.counts()["workers"] == 1


def test_the_runs_of_a_pair_share_a_worker_so_that_neither_waits_for_a_new_one(service):
    service.budget = replace(service.budget, workers=2)
    first = start(service, "a")
    second = service.open(first.owner, "other", Recipe("tests.app.jobs:Counter"))
    service.start(second)
    assert first.worker is second.worker is not None


def test_a_worker_exits_when_its_server_is_killed():
    script = """
from elbo_lab.runs.job import Recipe
from elbo_lab.runs.service import Budget, RunService
service = RunService(Budget(), lambda session: True)
run = service.load(service.visitor("a"), "slot", Recipe("tests.app.jobs:Counter"))
service.start(run)
print(run.frame["pid"], flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, **pipes) as server:
        pid = int(server.stdout.readline())
        assert psutil.Process(pid).ppid() == server.pid
        server.kill()

    def ended():
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(ended)


def test_guessing_the_key_is_limited_by_tab_and_by_address():
    now = [0.0]
    attempts = Attempts(lambda: now[0])

    def refusal(given, tab="t", address="hall"):
        return attempts.refusal(given, "clé", tab=tab, address=address)

    assert refusal("clé") == ""
    assert all("not the" in refusal("guess") for _ in range(Attempts.PER_TAB))
    assert "Too many" in refusal("clé")
    assert refusal("clé", tab="another") == ""
    for tab in range(Attempts.PER_ADDRESS):
        refusal("guess", tab=str(tab))
    assert "Too many" in refusal("clé", tab="fresh")
    assert refusal("clé", tab="fresh", address="lectern") == ""
    now[0] += Attempts.SECONDS + 1
    assert refusal("clé") == ""
    assert attempts.refusal("", "", tab="t", address="hall")  # no key set: nobody presents


def test_a_copy_replaces_a_run_only_if_nothing_happened_to_it_meanwhile(service):
    visitor = service.visitor("a")
    run = service.load(visitor, "slot", counter())
    as_of = run.last_request
    service.load(visitor, "spare", counter())
    service.step(run)
    assert not service.replace("slot", run, "spare", as_of)
    assert visitor.runs == {"slot": run}

    copy = service.load(visitor, "spare", counter())
    assert service.replace("slot", run, "spare", run.last_request)
    assert visitor.runs == {"slot": copy}

    service.load(visitor, "spare", counter())
    assert not service.replace("slot", run, "spare", run.last_request)
    assert visitor.runs == {"slot": copy}


def test_a_waiting_hall_shares_one_rate_of_refreshes(service):
    runs = [start(service, f"student {number}") for number in range(200)]
    intervals = [pace.interval(service, run.owner, [run], previewing=True) for run in runs]
    assert intervals[:2] == [pace.FAST, pace.FAST]
    assert sum(1 / seconds for seconds in intervals[2:]) <= pace.SHARED_RATE

    presenter = service.visitor("presenter")
    assert pace.interval(service, presenter, [], previewing=False) is None
    assert pace.interval(service, presenter, [], previewing=True) >= 2 * pace.FAST
    service.present(presenter)
    assert pace.interval(service, presenter, [], previewing=True) == pace.FAST

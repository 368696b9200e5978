import csv
import io

import numpy as np

from vae_core import GapPoint, History, Point, Score
from vae_core.history import MAX_GAPS, MAX_POINTS


def point(step):
    return Point(step, step / 10, Score(-100.0, 5.0), Score(-110.0, 6.0), 1.0, 2)


def test_a_long_history_is_bounded_and_has_no_holes():
    history = History()
    steps = [*range(20), *range(156, 400_000, 156)]
    for step in steps:
        history.add(point(step))
    kept = [p.step for p in history.points]
    assert len(kept) == MAX_POINTS
    assert (kept[0], kept[-1]) == (0, steps[-1])
    assert np.diff(kept).max() < 0.02 * steps[-1]
    assert sum(step < steps[-1] / 100 for step in kept) > 20


def test_gap_points_are_bounded_ordered_and_one_to_a_step():
    history = History()
    for step in [*range(300), 299, 0]:
        history.add_gap(GapPoint(step, 0.0, -1.0, -3.0, exact=True))
    steps = [gap.step for gap in history.gaps]
    assert steps == sorted(set(steps))
    assert len(steps) == MAX_GAPS
    assert history.gaps[0].gap == 2


def test_the_csv_keeps_the_evidence_and_its_bound_apart():
    gaps = [
        GapPoint(5, 0.5, -90.0, -95.0, exact=True),
        GapPoint(10, 1.0, -80.0, -85.0, exact=False),
    ]
    rows = list(csv.DictReader(io.StringIO(History([point(0), point(10)], gaps).to_csv())))
    assert [row["step"] for row in rows] == ["0", "5", "10"]
    assert [row["test_elbo"] for row in rows] == ["-116.0", "", "-116.0"]
    assert [row["train_kl"] for row in rows] == ["5.0", "", "5.0"]
    assert [row["log_evidence"] for row in rows] == ["", "-90.0", ""]
    assert [row["importance_weighted_bound"] for row in rows] == ["", "", "-80.0"]

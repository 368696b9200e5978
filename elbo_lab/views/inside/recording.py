"""Each run's picker, and whatever else the course's figures show, worked out for recorded.py."""

import hashlib
import sys
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import product
from typing import TypeVar

from elbo_lab import course
from elbo_lab.ui.controls import Input
from elbo_lab.ui.view import Link
from elbo_lab.views.inside.findings import Findings
from elbo_lab.views.inside.inputs import AXES, DRAWING, IMAGE, NOISE, RUN, TO
from elbo_lab.views.inside.live import open_run
from elbo_lab.views.inside.page import BUNDLED, files
from elbo_lab.views.inside.recorded import RecordedSpecimen
from elbo_lab.views.inside.specimen import Axes, Specimen, Which
from vae_core import VaeError
from vae_core.notebook import notebook

SEEDS = range(100)  # of ε
Value = TypeVar("Value")


def record(queries: Sequence[str]) -> Iterator[tuple[str, object]]:
    saved, keys, figures = files(), {}, [Link(query) for query in queries]
    for title, file in saved.items():
        try:
            run = open_run(file.read_bytes())
        except VaeError as error:
            print(f"/inside leaves out “{title}”. {error}", file=sys.stderr)
            continue
        own = [f for f in figures if title == (f[RUN.key] if f.get(RUN.key) in saved else BUNDLED)]
        kept = _kept(title, run, own)
        keys[title] = kept.key
        yield f"inside/{kept.key}/run", kept
        for which in kept.observations:
            found = {how: _examine(run, which, *how) for how in product(kept.slices, (False, True))}
            yield kept.name(which), (found, run.bounds(which))
        written = notebook(run.settings, run.dataset, course.current().notation, public=True)
        yield f"inside/{kept.key}/notebook", written
    yield "inside/runs", keys


def _kept(title: str, run: Specimen, figures: list[Link]) -> RecordedSpecimen:
    """The run without its model, and without the rows of data that no picture shows."""
    asked = [i for i in (*_asked(IMAGE, figures), *_asked(TO, figures)) if i < run.count]
    offered = list(dict.fromkeys([*run.offered, *asked]))
    drawings = _asked(DRAWING, figures) if run.dataset.kind == "images" else []
    shown: list[Which] = [*offered, *filter(None, drawings)]
    slices = sorted({run.axes(), *map(run.axes, filter(run.has_axes, _asked(AXES, figures)))})
    seeds = [*SEEDS, *_asked(NOISE, figures)]
    test = run.dataset.test_split
    none = replace(test, stored=test.stored[:0], labels=test.labels[:0])
    cloud = test if run.dataset.kind == "points" else none
    key = hashlib.sha256(repr((title, run.key, shown, slices, seeds)).encode()).hexdigest()[:16]
    whole = RecordedSpecimen(
        **{field.name: getattr(run, field.name) for field in fields(Specimen)},
        observations={which: run.observe(which) for which in shown},
        slices=slices,
        noise={seed: run.epsilon(seed) for seed in seeds},
    )
    dataset = replace(run.dataset, train_split=none, test_split=cloud)
    return replace(whole, key=key, dataset=dataset, offered=offered)


def _asked(declared: Input[Value], figures: list[Link]) -> list[Value]:
    values = (declared.read(link[declared.key]) for link in figures if declared.key in link)
    return [value for value in values if value is not None]


def _examine(run: Specimen, which: Which, axes: Axes, optimised: bool) -> Findings | str:
    try:
        return run.examine(which, axes, optimised)
    except VaeError as error:
        return str(error)

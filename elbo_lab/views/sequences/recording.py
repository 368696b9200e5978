"""The two runs, trained at export by the jobs that train them live."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import torch

from elbo_lab.runs.job import Frame, Recipe
from elbo_lab.runs.player import Player
from elbo_lab.runs.sequences.frames import PendulumFrame
from elbo_lab.ui import recordings
from elbo_lab.ui.view import Link, Visit
from elbo_lab.views.sequences import encoders, pendulum
from elbo_lab.views.sequences.recorded import INDEX, RecordedSequences
from vae_core.sequences.linear_gaussian import LinearChain

STEPS = {0, 1, 2, 5, 10, 20, *range(50, 750, 50), *range(750, 3000, 250)}
"""Those that are kept, besides the last."""


def record(queries: Sequence[str]) -> Iterator[tuple[str, object]]:
    players = {}
    for number, model in enumerate(dict.fromkeys([None, *map(_model, ["", *queries])])):
        recipe = encoders.recipe(model) if model else pendulum.RECIPE
        frames = recordings.kept(recipe, partial(_frames, recipe))
        players[model] = Player(f"sequences/{number}", last=len(frames) - 1, wraps=True)
        for place, frame in enumerate(frames):
            yield f"sequences/{number}/{place}", frame if model else _in_256_greys(frame)
    yield INDEX, players


def _frames(recipe: Recipe) -> list[Frame]:
    torch.set_num_threads(1)  # as in a worker, so that sums round the same way
    job = recipe.build()
    frames, step = [job.frame()], 0
    while not job.finished:
        job.step()
        step += 1
        if step in STEPS or job.finished:
            frames.append(job.frame())
    return frames


def _model(query: str) -> LinearChain:
    view = RecordedSequences(Visit())
    view.follow(Link(query))
    return encoders.model_of(view)


def _in_256_greys(frame: PendulumFrame) -> PendulumFrame:
    """The strips show no more, and the rest would not compress."""
    return replace(frame, films=((255 * frame.films).round() / 255).astype("float32"))

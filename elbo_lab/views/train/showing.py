"""All that a board depends on: the runs on it, each as it is now or as it was at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from elbo_lab.runs.vae.frames import Facts, VaeFrame
from elbo_lab.ui import palette
from elbo_lab.ui.curves import STYLES, RunStyle

if TYPE_CHECKING:  # a static site has no tables, nor the libraries that read them
    from elbo_lab.runs.vae.held_table import TableFrame


@dataclass(frozen=True)
class Shown:
    """One run on the board."""

    frame: VaeFrame
    name: str = ""  # what tells it from the others, if there are any
    style: RunStyle = STYLES[0]


@dataclass(frozen=True)
class Showing:
    runs: Sequence[Shown] = ()  # in the order of their styles, so that none changes its place
    frame: VaeFrame | None = None  # the current run's or, before there is one, an untrained model's
    status: str = ""
    title: str = ""
    table: "TableFrame | None" = None  # one that has no model yet
    columns: tuple[int, int] = (0, 1)
    revision: int = -1  # a chart keeps its zoom until this changes
    moments: Sequence[int] = ()  # the steps that the current run can go back to
    earlier: bool = False  # whether the board has gone back
    playing: bool = False
    whole_start: bool = False

    @property
    def data(self) -> Facts | None:
        source = self.frame or self.table
        return source.data if source else None


def style_of(place: int, *, grouped: bool) -> RunStyle:
    """A demonstration's runs are compared from the start, so each has one colour throughout."""
    style = STYLES[place]
    return replace(style, own_colour=style.colour(palette.ELBO)) if grouped else style


def step_at(frame: VaeFrame | None, epoch: float) -> int:
    """Runs with different minibatches reach an epoch at different steps."""
    return round(epoch * frame.steps / frame.epoch) if frame and frame.steps else 0

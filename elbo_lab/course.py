"""The course file: what an instructor changes to make the app their own."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
)

from elbo_lab.site import PAGES

VARIABLE = "ELBO_LAB_COURSE"
Title = Annotated[str, Field(min_length=1, max_length=120)]


class CourseError(ValueError):
    """A mistake in the course file, named by its key."""


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class Limits(Table):
    runs_at_once: int = Field(4, ge=1, le=64)
    """Students' runs that train at the same time. The presenter's is extra."""
    turn_seconds: float = Field(30, gt=0)
    """How long a run trains before it makes way, if others are waiting."""
    run_minutes: float = Field(60, gt=0)
    """Training time after which a run ends."""
    parameters: int = Field(1_000_000, ge=1)
    """Weights in one network."""
    draws_per_step: int = Field(5120, ge=1)
    """Batch size times L."""


class ExampleGraph(Table):
    title: Title
    text: str
    """In any format that the editor reads."""
    a: list[str] = []
    b: list[str] = []
    given: list[str] = []
    note: str = ""


class Preset(Table):
    title: Title
    note: str = ""
    settings: dict[str, Any]
    """Keyword arguments for `vae_core.Settings`."""


class PracticeSet(Table):
    title: Title
    kind: str = "mixed"
    level: int = Field(2, ge=1, le=3)
    seed: int = Field(0, ge=0, le=999_999_999)
    count: int = Field(10, ge=1, le=100)


class SavedRun(Table):
    title: Title
    file: Path = Field(strict=False)


class Course(Table):
    title: Title = "ELBO Lab"
    welcome: str = ""
    pages: list[str] = list(PAGES)
    graphs: list[ExampleGraph] = []
    presets: list[Preset] = []
    practice: list[PracticeSet] = []
    runs: list[SavedRun] = []
    limits: Limits = Limits()


@cache
def current() -> Course:
    return Course()

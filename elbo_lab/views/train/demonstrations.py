"""What the page has ready: the course's presets and saved runs, and our demonstrations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from elbo_lab import course
from elbo_lab.course.limits import SizeLimits
from elbo_lab.course.titles import by_title
from elbo_lab.views.train.settings_form import from_query
from vae_core.data.bundled import load_dataset
from vae_core.dataset import PIXELS
from vae_core.demonstrations import DEMONSTRATIONS
from vae_core.errors import SettingsError
from vae_core.settings import DATASETS, Settings


@dataclass(frozen=True)
class ReadyRuns:
    """Runs to start side by side, with a sentence on what to watch. Or else a saved run to open."""

    title: str
    runs: Sequence[Settings] = ()
    note: str = ""
    file: Path | None = None
    share_table: bool = False  # whether students may have the training rows in that file


def bundled_shape(dataset: str) -> tuple[int, int]:
    """Its width and how many classes it has, without reading any images."""
    if DATASETS[dataset].kind == "images":
        return PIXELS, 10
    data = load_dataset(dataset)
    return data.width, len(data.classes)


@lru_cache(maxsize=256)  # every refresh of the page asks about every demonstration
def in_budget(settings: Settings, limits: SizeLimits) -> bool:
    try:
        limits.check(settings, *bundled_shape(settings.dataset))
    except SettingsError:
        return False
    return True


def demonstrations(limits: SizeLimits) -> dict[str, ReadyRuns]:
    """By their titles in the menu. Those of ours that are too large are left out."""
    ours = course.current()
    entries = [ReadyRuns(p.title, [from_query(p.settings)[0]], p.note) for p in ours.presets]
    for shown in DEMONSTRATIONS.values():
        if all(in_budget(settings, limits) for settings in shown.runs):
            entries.append(ReadyRuns(shown.title, shown.runs, shown.watch))
    titled = [(entry.title, entry) for entry in entries]
    saved = [ReadyRuns(r.title, file=r.file, share_table=r.share_table) for r in ours.runs]
    titled += [(f"Open: {entry.title}", entry) for entry in saved]
    return by_title(titled)

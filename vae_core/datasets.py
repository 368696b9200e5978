"""The bundled datasets, split into training and test observations."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .errors import SettingsError
from .settings import DATASETS, Settings

if TYPE_CHECKING:
    from torch import Tensor

FOLDER = Path(__file__).parent / "data"
SIDE = 28
PIXELS = SIDE * SIDE

Index = slice | list[int] | NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Split:
    """Observations with their classes. Images stay packed, eight pixels to a byte, until used."""

    stored: NDArray[Any]  # (N, 98) bytes for images, otherwise (N, width) float32
    labels: NDArray[np.uint8]  # (N,), each an index into the dataset's `classes`

    def __len__(self) -> int:
        return len(self.stored)

    def array(self, index: Index = slice(None)) -> NDArray[np.float32]:
        """The chosen observations as fresh float rows."""
        rows = self.stored[index]
        return (np.unpackbits(rows, axis=-1) if rows.dtype == np.uint8 else rows).astype(np.float32)

    def tensor(self, index: Index = slice(None)) -> Tensor:
        import torch  # here, so that data can be read and shown without it

        return torch.from_numpy(self.array(index))

    def spread(self, count: int) -> Split:
        """At most `count` observations, evenly spaced and always the same."""
        count = min(count, len(self))
        index = np.arange(count) * len(self) // count
        return Split(self.stored[index], self.labels[index])


@dataclass(frozen=True, eq=False)
class Dataset:
    """What a run learns from. Labels only colour the plots: the model never sees them."""

    name: str  # a key of DATASETS
    train_split: Split
    test_split: Split
    classes: tuple[str, ...]
    notes: tuple[str, ...]  # plain sentences: the source, what was used, how it was scaled
    columns: tuple[str, ...] = ()  # for points and tables, where
    mean: tuple[float, ...] = ()  # original value = mean + scale · o
    scale: tuple[float, ...] = ()
    label: str = ""  # for tables: the column behind `classes`,
    label_choices: tuple[str, ...] = ()  # and all that could be

    @property
    def title(self) -> str:
        return DATASETS[self.name].title

    @property
    def kind(self) -> str:
        """'images', 'points' or 'table'."""
        return DATASETS[self.name].kind

    @property
    def width(self) -> int:
        """The number of dimensions of an observation."""
        return PIXELS if self.kind == "images" else len(self.columns)

    @property
    def train(self) -> Tensor:
        """All training observations as float rows, made on demand."""
        return self.train_split.tensor()

    @property
    def test(self) -> Tensor:
        """All test observations as float rows, made on demand."""
        return self.test_split.tensor()


@cache
def load_dataset(name: str) -> Dataset:
    """A bundled dataset, read once and shared by all runs."""
    name = Settings(dataset=name).dataset
    if name == "csv":
        raise SettingsError("The dataset csv needs a table of your own: choose a CSV file first.")
    if name == "penguins":
        return _penguins()
    return _images(name) if DATASETS[name].kind == "images" else _points(name)


_CLOTHES = "T-shirt,trousers,pullover,dress,coat,sandal,shirt,trainer,bag,ankle boot"
_IMAGES = {
    "mnist": (tuple("0123456789"), "MNIST, by Yann LeCun and Corinna Cortes (CC BY-SA 3.0)."),
    "fashion": (tuple(_CLOTHES.split(",")), "Fashion-MNIST, by Zalando SE (MIT licence)."),
}


def _images(name: str) -> Dataset:
    classes, credit = _IMAGES[name]
    with np.load(FOLDER / f"{name}.npz") as file:
        train, test = (Split(file[split], file[f"{split}_labels"]) for split in ("train", "test"))
    notes = (
        credit,
        f"The standard split: {len(train):,} training and {len(test):,} test images.",
        "Each pixel is thresholded at 0.5, so it is 0 or 1. Scores under another binarisation "
        "cannot be compared with these.",
    )
    return Dataset(name, train, test, classes, notes)


def _points(name: str) -> Dataset:
    """A shape in the plane, blurred by Gaussian noise."""
    train, test = 20_000, 2_000
    random = np.random.RandomState(0)  # its stream is frozen, so saved runs keep their data
    classes, blur = {"moons": (2, 0.05), "ring": (4, 0.05), "clusters": (5, 0.03)}[name]
    labels = random.randint(classes, size=train + test, dtype=np.uint8)
    along = random.rand(train + test)
    if name == "moons":
        centres = (np.exp(1j * np.pi * along) - 0.5 - 0.25j) * np.where(labels, -1, 1)
    else:
        centres = np.exp(2j * np.pi * (labels + (along if name == "ring" else 0)) / classes)
    o = np.stack([centres.real, centres.imag], 1) + blur * random.randn(train + test, 2)
    o = o.astype(np.float32)
    return Dataset(
        name,
        Split(o[:train], labels[:train]),
        Split(o[train:], labels[train:]),
        classes=tuple(f"part {k + 1}" for k in range(classes)),
        notes=(f"{train:,} training and {test:,} test points, made with noise of σ = {blur}.",),
        columns=("o₁", "o₂"),
        mean=(0.0, 0.0),
        scale=(1.0, 1.0),
    )


def _penguins() -> Dataset:
    from .table import read_table  # here, since it builds on this module

    table = read_table((FOLDER / "penguins.csv").read_bytes(), "species", leave_out=["year"])
    credit = "Palmer penguins, collected by Kristen Gorman and Palmer Station LTER (CC0)."
    return replace(table, name="penguins", notes=(credit, *table.notes), label_choices=())

"""A run's weights, frozen for inspection, with what every view needs to know about them."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
import streamlit as st
import torch
from torch import Tensor

from vae_core import VAE, Dataset, Evaluation, Settings, VaeError, load_run
from vae_core.elbo import evaluate

MAPPED = 1000  # test observations on the latent map
OFFERED = 20  # test observations in the picker

torch.set_num_threads(1)  # the other core is for training, and for everybody else's pages
_one_at_a_time = threading.Lock()

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Specimen:
    """It never changes, so visitors who look at the same weights share it and its results."""

    key: str
    model: VAE
    settings: Settings
    dataset: Dataset
    steps: int
    epoch: float
    score: Evaluation
    codes: Tensor  # (mapped, latent): μ of some test observations
    labels: Tensor  # (mapped,)

    @property
    def noun(self) -> str:
        """What to call one observation."""
        return {"images": "image", "points": "point", "table": "row"}[self.dataset.kind]

    @property
    def by_activity(self) -> list[int]:
        """The latent dimensions, the one with the most KL first."""
        return sorted(range(self.model.latent), key=lambda d: -self.score.kl_per_dimension[d])

    @property
    def offered(self) -> list[int]:
        """A few test observations, sorted by class, with the classes taking equal turns."""
        labels = self.dataset.test_split.labels[:MAPPED]
        turn = np.zeros(len(labels), int)
        for label in np.unique(labels):
            turn[labels == label] = np.arange((labels == label).sum())
        chosen: list[int] = np.argsort(turn, kind="stable")[:OFFERED].tolist()
        return sorted(chosen, key=lambda index: labels[index])


def remembered(
    entries: int,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Share a function's latest results among all visitors, and compute one at a time.

    However many students click at once, this page then takes no more than one core. Functions
    that are remembered must not call each other.
    """

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def in_turn(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
            with _one_at_a_time, torch.no_grad():
                return function(*arguments, **keywords)

        by_content: dict[Any, Any] = {
            Specimen: lambda run: run.key,
            Tensor: lambda o: o.numpy().tobytes(),
        }
        cache = st.cache_resource(max_entries=entries, show_spinner=False, hash_funcs=by_content)
        return cache(in_turn)

    return decorate


def open_run(saved: bytes) -> Specimen:
    """Open a saved run. Raises `VaeError` if it is damaged or its weights have blown up."""
    return _open(hashlib.sha256(saved).hexdigest(), saved)


@remembered(4)
def _open(key: str, _saved: bytes) -> Specimen:
    trainer = load_run(_saved)
    model, mapped = trainer.model, trainer.dataset.test_split.spread(MAPPED)
    model.requires_grad_(False).zero_grad()
    score = evaluate(model, mapped)
    if not np.isfinite(score.elbo):
        raise VaeError("This run has diverged: its weights no longer give finite numbers.")
    codes, labels = model.encoder(mapped.tensor()).mean, torch.tensor(mapped.labels)
    return Specimen(
        key,
        model,
        trainer.settings,
        replace(trainer.dataset, train_split=mapped),  # lets go of a large table's training rows
        trainer.steps,
        trainer.epoch,
        score,
        codes,
        labels,
    )

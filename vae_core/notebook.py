"""A run's settings as a notebook of plain PyTorch, for a student to take home and change.

The notebook does what model.py, elbo.py and trainer.py do, with only the branches that these
settings take. Writing it needs no torch, and running it needs no ELBO Lab.
"""

import base64
import io
import json
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from .dataset import Dataset
from .notation import LECTURE, Notation
from .settings import Settings

CELLS = ("settings", "data", "model", "training", "curves")

INTRODUCTION = """\
# A variational auto-encoder: {title}

The encoder $q_\\phi(𝘴|𝘰)$ and the decoder $p_\\theta(𝘰|𝘴)$ are scored by the ELBO, in nats per
observation, with the prior $p(𝘴) = N(0, I)$:

$$\\mathcal{{L}}(\\theta, \\phi; 𝘰) = E_{{q_\\phi(𝘴|𝘰)}}[\\log p_\\theta(𝘰|𝘴)]
- \\mathrm{{KL}}(q_\\phi(𝘴|𝘰) \\,\\|\\, p(𝘴))$$

Run all cells. They need `torch`, `numpy` and `matplotlib`{more}. The noise differs from ELBO Lab's,
so the score will be near the one there, and not the same."""

SETTINGS = """\
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn
from torch.distributions import {distributions}, kl_divergence

latent = {s.latent}  # dimensions of 𝘴
{objective}
learning_rate, batch_size, epochs, seed = {s.learning_rate}, {s.batch_size}, {s.epochs}, {s.seed}"""

IMAGES = """\
try:  # ELBO Lab's own copy of the images, if it is installed
    from vae_core import load_dataset
    train, test = load_dataset("{name}").train, load_dataset("{name}").test
except ImportError:  # the same images, downloaded once; each pixel becomes 0 or 1
    from torchvision.datasets import {source}
    splits = ({source}("data", train=part, download=True) for part in (True, False))
    train, test = ((split.data.flatten(1) > 127).float() for split in splits)"""

ROWS = """\
# The observations 𝘰, one to a row, as ELBO Lab scaled and split them.
import base64, io
columns = {columns}
rows = np.load(io.BytesIO(base64.b64decode("{packed}")))
train, test = torch.tensor(rows["train"]), torch.tensor(rows["test"])"""

CSV = """\
# Put the table beside this notebook as table.csv: a header, then one observation to a row, with no
# totals or thousands separators. For a table of your own, change the names of the columns.
import pandas as pd
columns = {columns}
rows = pd.read_csv("table.csv", sep=",", decimal=".")[columns].dropna().to_numpy(float)
𝘰 = torch.tensor((rows - rows.mean(0)) / rows.std(0)).float()
order = np.random.RandomState(0).permutation(len(𝘰))
train, test = 𝘰[order[len(𝘰) // 5 :]], 𝘰[order[: len(𝘰) // 5]]"""

MODEL = """\
class VAE(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.encoder = nn.Sequential(  # its weights are φ
{encoder}
        )
        self.decoder = nn.Sequential(  # its weights are θ
{decoder}
        ){parameters}

    def q(self, 𝘰):  # q_φ(𝘴|𝘰)
        mu, log_var = self.encoder(𝘰).chunk(2, dim=-1)
        return {q}

    def p(self, 𝘴):  # p_θ(𝘰|𝘴)
        return {p}

    def elbo_terms(self, 𝘰, L):  # ELBO = reconstruction − KL
        q = self.q(𝘰)
        epsilon = {epsilon}
        𝘴 = q.mean + q.stddev * epsilon  # the reparameterisation trick
        reconstruction = self.p(𝘴).log_prob(𝘰).sum(-1).mean()
        kl = kl_divergence(q, Normal(0.0, 1.0)).sum(-1).mean()
        return reconstruction, kl"""

SIGMA = """
        self.log_sigma = nn.Parameter(torch.full((width,), {excess}).log())  # also part of θ"""

TRAINING = """\
@torch.no_grad()
def score(𝘰):
    model.eval()
    terms = model.elbo_terms(𝘰, L=max(1, 10_000 // len(𝘰)))
    model.train()
    return [term.item() for term in terms]

torch.manual_seed(seed)
model = VAE(width=train.shape[1])
optimiser = torch.optim.Adam(model.parameters(), learning_rate)
history = [score(test)]
for epoch in range(epochs):
    order = np.random.default_rng([seed, epoch]).permutation(len(train))
    batches = torch.tensor(order).split(batch_size)
    for number, batch in enumerate(batches):{schedule}
        reconstruction, kl = model.elbo_terms(train[batch], L)
        loss = {loss}  # the optimiser descends, and we want to climb
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    history.append(score(test))"""

FREEZING = """
        if epoch + number / len(batches) >= freeze_after:  # from here on, only φ learns
            model.requires_grad_(False).encoder.requires_grad_(True)"""

WARMING = """
        kl_weight = beta * min(1, (epoch + number / len(batches)) / warmup)"""

CURVES = """\
reconstruction, kl = np.array(history).T
elbo = reconstruction - kl
print(f"Test ELBO: {elbo[-1]:.2f} = reconstruction {reconstruction[-1]:.2f} - KL {kl[-1]:.2f}")

figure, axes = plt.subplots(1, 3, figsize=(12, 3), layout="constrained")
for axis, name, curve in zip(axes, ["ELBO", "reconstruction", "KL"], [elbo, reconstruction, kl]):
    axis.plot(curve)
    axis.set(title=f"Test {name}", xlabel="epoch", ylabel="nats per observation")
plt.show()"""


def notebook(
    settings: Settings,
    dataset: Dataset | None = None,
    notation: Notation = LECTURE,
    *,
    public: bool = False,
) -> str:
    """The text of an .ipynb file. `dataset` is needed only for a table of the user's own.

    A `public` notebook holds no row of such a table, and asks its reader for the CSV file.
    """
    from . import load_dataset  # here, since a browser has no datasets and does need `ipynb`

    dataset = dataset or load_dataset(settings.dataset)
    images = dataset.kind == "images"
    if public and dataset.name == "csv":
        more = ", and `pandas` to read the table, **which you supply as `table.csv`**"
        data, folded = CSV.format(columns=repr(list(dataset.columns))), ""
    else:
        more = ", and `torchvision` to fetch the images" if images else ""
        data = _data(dataset)
        folded = "" if images else data
    cells = (
        _settings(settings, images),
        data,
        _model(settings, dataset),
        _training(settings),
        CURVES,
    )
    return ipynb(INTRODUCTION.format(title=dataset.title, more=more), cells, notation, folded)


def ipynb(prose: str, code: Sequence[str], notation: Notation, folded: str = "") -> str:
    """A cell of Markdown, then the cells of code, of which one may be folded away."""
    top = {"cell_type": "markdown", "id": "top", "metadata": {}, "source": notation.spell(prose)}
    cells: list[object] = [top]
    for name, source in zip(CELLS, code, strict=True):
        metadata = {"jupyter": {"source_hidden": True}} if source == folded else {}
        unrun: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
        cells.append(unrun | {"id": name, "metadata": metadata, "source": notation.spell(source)})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    whole = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1)


def _settings(settings: Settings, images: bool) -> str:
    if settings.autoencoder:
        lines = ["L = 1  # a plain auto-encoder draws no noise"]
    else:
        lines = [
            f"L = {settings.samples}  # draws of 𝘴 per observation",
            f"beta = {settings.beta}  # the weight of the KL term in training; the ELBO has 1",
        ]
        if settings.warmup:
            lines.append(f"warmup = {settings.warmup}  # epochs over which it rises from 0")
    if settings.freeze_after:
        lines.append(f"freeze_after = {settings.freeze_after}  # epochs until θ is frozen")
    distributions = "Bernoulli, Normal" if images else "Normal"
    return SETTINGS.format(s=settings, distributions=distributions, objective="\n".join(lines))


def _data(dataset: Dataset) -> str:
    """Images are fetched. Other data is small or private, and travels inside the notebook.

    The columns' names are the only text of the user's, and are written as string literals.
    """
    if dataset.kind == "images":
        source = {"mnist": "MNIST", "fashion": "FashionMNIST"}[dataset.name]
        credit = f"# {dataset.notes[0]}\n"
        return credit + IMAGES.format(name=dataset.name, source=source)
    file = io.BytesIO()
    np.savez_compressed(file, train=dataset.train_split.stored, test=dataset.test_split.stored)
    packed = base64.b64encode(file.getvalue()).decode()
    return ROWS.format(columns=repr(list(dataset.columns)), packed=packed)


def _layers(sizes: list[object]) -> str:
    lines = [f"            nn.Linear({inputs}, {outputs})," for inputs, outputs in pairwise(sizes)]
    return " nn.ReLU(),\n".join(lines)


def _model(settings: Settings, dataset: Dataset) -> str:
    q = "Normal(mu, (log_var.clamp(-20, 10) / 2).exp())"
    epsilon = "torch.randn(L, len(𝘰), latent)"
    if settings.autoencoder:
        q = "Normal(mu, 0.01)  # nearly a point: a true one would have infinite KL"
        epsilon = f"0 if self.training else {epsilon}"
    p, parameters = "Bernoulli(logits=self.decoder(𝘴))", ""
    if dataset.kind != "images":
        p = "Normal(self.decoder(𝘴), 0.01 + self.log_sigma.exp())  # σ has a floor"
        parameters = SIGMA.format(excess=0.09 if dataset.width <= 2 else 0.99)
    return MODEL.format(
        encoder=_layers(["width", *settings.hidden, "2 * latent"]),
        decoder=_layers(["latent", *reversed(settings.hidden), "width"]),
        parameters=parameters,
        q=q,
        p=p,
        epsilon=epsilon,
    )


def _training(settings: Settings) -> str:
    schedule, loss = FREEZING if settings.freeze_after else "", "-(reconstruction - beta * kl)"
    if settings.autoencoder:
        loss = "-reconstruction"
    elif settings.warmup:
        schedule, loss = schedule + WARMING, "-(reconstruction - kl_weight * kl)"
    return TRAINING.format(schedule=schedule, loss=loss)

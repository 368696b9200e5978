"""log p(o) on a late, sharp model: its error against a brute-force grid, and its speed.

Then the same for the mean beside the curves, on every dataset, and what measuring costs a run.
"""

import math
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from benchmarks.harness import cpu_seconds, report
from elbo_lab.runs.vae.job import make
from elbo_lab.site import PACKAGE
from vae_core import VAE, Dataset, Settings, Trainer, load_run, log_evidence, read_table
from vae_core.evidence import gap_point, importance_weighted_bound

RUN: Path = PACKAGE / "views" / "inside" / "bundled.safetensors"


@torch.no_grad()
def brute_force(model: VAE, o: Tensor, points: int, reach: float) -> Tensor:
    """log p(o) for images, as a sum over an even grid. It shares no code with `log_evidence`."""
    ticks, step = torch.linspace(-reach, reach, points), 2 * reach / (points - 1)
    rows = []
    for height in ticks:
        s = torch.stack([ticks, height.expand(points)], 1)
        logits = model.decoder.net(s)
        log_likelihood = logits @ o.T + logsigmoid(-logits).sum(1, keepdim=True)
        rows.append((log_likelihood - (s**2).sum(1, keepdim=True) / 2).logsumexp(0))
    return torch.stack(rows).logsumexp(0) + math.log(step**2 / (2 * math.pi))


def sharp_table() -> Dataset:
    """Forty columns that two numbers all but decide, so that the posteriors become very narrow."""
    random = np.random.default_rng(0)
    rows = np.tanh(random.normal(size=(1500, 2)) @ random.normal(size=(2, 40)))
    rows += 0.02 * random.normal(size=rows.shape)
    return read_table("\n".join(",".join(map(str, row)) for row in rows).encode())


def check_the_mean(name: str, trainer: Trainer) -> None:
    start = time.thread_time()
    gap = gap_point(trainer)
    taken = time.thread_time() - start
    truth = log_evidence(trainer.model, trainer.curve_split.tensor()).mean().item()
    where = f"{name}, epoch {trainer.epoch:g}, gap {gap.gap:.3f}, in {taken:.2f} s"
    report(f"Error of the mean: {where}", 1000 * abs(gap.log_evidence - truth), "mnats", most=100)


def every_dataset() -> None:
    for name, settings in {
        "MNIST": Settings(epochs=50),
        "Fashion": Settings("fashion"),
        "auto-encoder": Settings(autoencoder=True, epochs=3),
        "collapsed": Settings(beta=30, epochs=3),
        **{name: Settings(name, epochs=50) for name in ("moons", "ring", "clusters")},
        "moons, one latent": Settings("moons", latent=1),
        "penguins": Settings("penguins", epochs=1000),
        "sharp table": Settings("csv", epochs=300),
    }.items():
        trainer = Trainer(settings, sharp_table() if settings.dataset == "csv" else None)
        while not trainer.finished:
            trainer.step()
        check_the_mean(name, trainer)


def cost_of_measuring(settings: Settings) -> None:
    """A job and a bare trainer take turns, so that a busy machine slows both alike."""
    job, bare, taken = make(settings), Trainer(settings), [0.0, 0.0]
    while not bare.finished:
        turn = min(50, bare.total_steps - bare.steps)
        for which, step in enumerate((bare.step, job.step)):
            start = time.thread_time()
            for _ in range(turn):
                step()
            taken[which] += time.thread_time() - start
    name = f"{settings.dataset}, latent {settings.latent}"
    report(f"Speed with log p(o) and timeline: {name}", 100 * taken[0] / taken[1], "%", least=80)
    kept = f"  its {len(job.timeline.moments)} moments"
    report(kept, job.timeline.size / 1e6, "MB", most=24)


def main() -> None:
    torch.set_num_threads(1)
    trainer = load_run(RUN.read_bytes())
    model, o = trainer.model, trainer.dataset.test_split.tensor(slice(200))
    print(f"MNIST, two latent dimensions, {trainer.epoch:g} epochs, one thread")

    hundred = cpu_seconds(lambda: log_evidence(model, o[:100]), 3)
    report("log_evidence, 100 images", hundred, "s", most=2)
    report("One point of the gap curve", cpu_seconds(lambda: gap_point(trainer), 3), "s", most=0.36)

    truth = brute_force(model, o, points=1600, reach=8)
    for name, estimate, most in (
        ("log_evidence", log_evidence(model, o), 0.1),
        ("a fixed 200² grid", brute_force(model, o, points=200, reach=6), None),
        ("importance sampling", importance_weighted_bound(model, o, draws=1000), None),
    ):
        error = (estimate - truth).abs().max().item()
        report(f"Worst of 200 images against a 1600² grid: {name}", error, "nats", most=most)

    for settings in (Settings(), Settings(latent=20, epochs=5), Settings("moons")):
        cost_of_measuring(settings)
    every_dataset()


if __name__ == "__main__":
    main()

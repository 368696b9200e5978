"""The two runs of /sequences, each on one core: `python -m benchmarks.sequences`."""

import time

import torch

from benchmarks.harness import report
from vae_core.sequences.families import FAMILIES, smallest_gap
from vae_core.sequences.linear_gaussian import LinearChain
from vae_core.sequences.linear_trainer import LinearTrainer
from vae_core.sequences.pendulum_trainer import PendulumTrainer

TARGET_GAPS = (10.06, 3.39, 2.38, 0.01, 0.01)  # nats per sequence, in the order of FAMILIES


def finish(trainer: LinearTrainer | PendulumTrainer) -> None:
    while not trainer.ascent.finished:
        trainer.step()


def encoders() -> None:
    start = time.perf_counter()
    trainer = LinearTrainer(LinearChain())
    finish(trainer)
    report("Five linear encoders, trained to the end", time.perf_counter() - start, "s", most=20)
    gaps = trainer.gaps()
    for family, target in zip(FAMILIES, TARGET_GAPS, strict=True):
        best = smallest_gap(trainer.model, family)
        what = f"{family.name}: gap (best possible {best:.3f})"
        report(what, gaps[family.name], "nats", least=max(target - 0.1, 0), most=target + 0.1)


def pendulum() -> None:
    start = time.perf_counter()
    trainer = PendulumTrainer()
    finish(trainer)
    report("Pendulum VAE, trained to the end", time.perf_counter() - start, "s", most=60)
    errors = trainer.forecast_errors()
    report("Squared error five frames ahead: the last frame", errors.last_frame)
    report("Squared error five frames ahead: the average frame", errors.average_frame)
    half = round(min(errors.last_frame, errors.average_frame) / 2, 2)
    report("Squared error five frames ahead: the forecast", errors.model, most=half)


if __name__ == "__main__":
    torch.set_num_threads(1)
    encoders()
    pendulum()

"""log p(o) on a late, sharp model: its error against a brute-force grid, and its speed."""

import math
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from benchmarks.harness import report
from elbo_lab.site import PACKAGE
from vae_core import VAE, load_run, log_evidence, posterior
from vae_core.close_up import Slice, true_posterior
from vae_core.evidence import gap_point, importance_weighted_bound

RUN: Path = PACKAGE / "inside" / "bundled.safetensors"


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


def seconds(job: Callable[[], object]) -> float:
    """The median of three runs."""
    taken = []
    for _ in range(3):
        start = time.perf_counter()
        job()
        taken.append(time.perf_counter() - start)
    return sorted(taken)[1]


def main() -> None:
    torch.set_num_threads(1)
    trainer = load_run(RUN.read_bytes())
    model, o = trainer.model, trainer.dataset.test_split.tensor(slice(200))
    print(f"MNIST, two latent dimensions, {trainer.epoch:g} epochs, one thread")

    report("log_evidence, 100 images", seconds(lambda: log_evidence(model, o[:100])), "s", most=2)
    report("One point of the gap curve", seconds(lambda: gap_point(trainer)), "s", most=0.36)
    q = posterior.encode(model, o[0])
    plane = Slice(model, (0, 1), q.mean)
    report(
        "One image's true posterior", 1000 * seconds(lambda: true_posterior(plane, o[0], q)), "ms"
    )
    report(
        "Optimising its q", 1000 * seconds(lambda: posterior.best_gaussian(model, o[0], [q])), "ms"
    )

    truth = brute_force(model, o, points=1600, reach=8)
    for name, estimate, most in (
        ("log_evidence", log_evidence(model, o), 0.1),
        ("a fixed 200² grid", brute_force(model, o, points=200, reach=6), None),
        ("importance sampling", importance_weighted_bound(model, o, draws=1000), None),
    ):
        error = (estimate - truth).abs().max().item()
        report(f"Worst of 200 images against a 1600² grid: {name}", error, "nats", most=most)


if __name__ == "__main__":
    main()

"""Training speed beside a tutorial loop and the bare matrix products, on one thread each.

All three use the default network and batch size. They take turns, so that they meet the same
machine, and are timed in processor seconds. Ours includes recording its curves.
"""

import time
from collections.abc import Callable, Iterator
from itertools import pairwise
from timeit import timeit

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from benchmarks.harness import report
from vae_core import Settings, Trainer, load_dataset
from vae_core.dataset import PIXELS, SIDE

SETTINGS = Settings(epochs=7)
TURNS = 21
PEER_STEPS = 40  # per turn


class TutorialImages(Dataset[Tensor]):
    """Grey bytes that pass through a PIL image and become floats, one image at a time."""

    def __init__(self) -> None:
        bits = np.unpackbits(load_dataset("mnist").train_split.stored, axis=1)
        self.images = (255 * bits).reshape(-1, SIDE, SIDE)

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, index: int) -> Tensor:
        image = Image.fromarray(self.images[index])
        return torch.from_numpy(np.asarray(image, dtype=np.float32) / 255)


def networks() -> list[nn.Sequential]:
    """An encoder and a decoder of plain torch layers, in the sizes that our model has."""
    nets = []
    for sizes in SETTINGS.layer_sizes(PIXELS):
        layers = [part for pair in pairwise(sizes) for part in (nn.Linear(*pair), nn.ReLU())]
        nets.append(nn.Sequential(*layers[:-1]))
    return nets


def tutorial_loop() -> Iterator[float]:
    """A DataLoader, a sigmoid followed by cross-entropy, autograd, and Adam as it comes."""
    encoder, decoder = networks()
    adam = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], SETTINGS.learning_rate)
    loader = DataLoader(TutorialImages(), SETTINGS.batch_size, shuffle=True)
    while True:
        for images in loader:
            o = images.flatten(1)
            adam.zero_grad()
            mean, log_var = encoder(o).chunk(2, dim=1)
            s = mean + (log_var / 2).exp() * torch.randn_like(mean)
            loss = nn.functional.binary_cross_entropy(decoder(s).sigmoid(), o, reduction="sum")
            loss = loss + (mean**2 + log_var.exp() - 1 - log_var).sum() / 2
            loss.backward()
            adam.step()
            yield loss.item()


def matrix_products() -> Iterator[None]:
    """Only the dense products of a step: forward, to the weights, and back to the inputs."""
    layers = [part for net in networks() for part in net if isinstance(part, nn.Linear)]
    products = []
    for layer in layers:
        weight = layer.weight.detach()
        before, after = (torch.randn(SETTINGS.batch_size, size) for size in weight.T.shape)
        products += [(before, weight.T), (after.T, before)]
        if layer is not layers[0]:
            products.append((after, weight))
    results = [left @ right for left, right in products]
    while True:
        for (left, right), result in zip(products, results, strict=True):
            torch.mm(left, right, out=result)
        yield


def seconds(step: Callable[[], object], count: int) -> float:
    return timeit(step, "gc.enable()", time.process_time, count)


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    trainer = Trainer(SETTINGS)
    peers = [tutorial_loop().__next__, matrix_products().__next__]
    for peer in peers:
        seconds(peer, 5)
    spent = np.zeros(3)
    for turn in range(1, TURNS + 1):
        steps = trainer.total_steps * turn // TURNS - trainer.steps
        spent += [seconds(trainer.step, steps), *(seconds(peer, PEER_STEPS) for peer in peers)]
    peer_images = TURNS * PEER_STEPS * SETTINGS.batch_size
    ours, tutorial, products = np.array([trainer.seen, peer_images, peer_images]) / spent
    report("Tutorial loop", tutorial, "images/s")
    report("ELBO Lab", ours, "images/s")
    report("Bare matrix products", products, "images/s")
    report("ELBO Lab against the tutorial loop", ours / tutorial, "times", least=3)
    report("Test ELBO after 7 epochs", trainer.evaluate().elbo, "nats", least=-147)


if __name__ == "__main__":
    main()

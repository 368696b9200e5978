"""Films of a swinging pendulum: the state is an angle and a speed, but a frame shows no speed."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

HEIGHT, WIDTH = 16, 24
PIXELS = HEIGHT * WIDTH

GRAVITY = 0.25  # per frame², which makes one full swing last about 14 frames
KICK = 0.01  # standard deviation of the random push on the speed between two frames
AMPLITUDES = (0.4, 1.2)  # radians from straight down

PIVOT_ROW, ROD_LENGTH, ROD_RADIUS, BOB_RADIUS = 2.5, 9.0, 0.9, 2.9  # pixels

SEEN = 10  # frames that a model is shown
FOLLOWING = 10  # further frames of a test film, to judge forecasts by
HORIZON = 5  # how many frames ahead the forecast is scored
TRAIN_FILMS, TEST_FILMS = 1024, 128


class Films(NamedTuple):
    """The dataset. No pendulum of the test films appears in training."""

    train: NDArray[np.bool_]  # (TRAIN_FILMS, SEEN, PIXELS)
    seen: NDArray[np.bool_]  # (TEST_FILMS, SEEN, PIXELS): how each test film begins
    following: NDArray[np.bool_]  # (TEST_FILMS, FOLLOWING, PIXELS): how it goes on

    def average_frame(self) -> NDArray[np.float64]:
        return np.asarray(self.train.mean((0, 1)))

    def forecast_error(self, frames: NDArray[np.floating] | NDArray[np.bool_]) -> float:
        """The squared error HORIZON frames ahead, summed over pixels and averaged over films."""
        truth = self.following[:, HORIZON - 1].astype(np.float64)
        return float(np.square(frames - truth).sum(-1).mean())


class ForecastErrors(NamedTuple):
    """`Films.forecast_error` of a model, and of two forecasts that need no model."""

    model: float
    average_frame: float
    last_frame: float


@cache
def films() -> Films:
    """The same films for every run."""
    random = np.random.default_rng(0)
    train = np.stack([draw(angles) for angles in swing(TRAIN_FILMS, SEEN, random)])
    test = draw(swing(TEST_FILMS, SEEN + FOLLOWING, random))
    return Films(train, test[:, :SEEN], test[:, SEEN:])


def swing(count: int, length: int, random: np.random.Generator) -> NDArray[np.float64]:
    """Angles, (count, length), of pendulums caught at a random point of a random swing."""
    amplitude = random.uniform(*AMPLITUDES, count)
    angle = amplitude * np.sin(random.uniform(-np.pi / 2, np.pi / 2, count))
    speed = np.sqrt(2 * GRAVITY * (np.cos(angle) - np.cos(amplitude)))  # energy is conserved
    speed *= random.choice([-1, 1], count)

    angles = np.empty((count, length))
    for t in range(length):
        angles[:, t] = angle
        speed += KICK * random.standard_normal(count) - 0.5 * GRAVITY * np.sin(angle)
        angle = angle + speed
        speed -= 0.5 * GRAVITY * np.sin(angle)  # half before and half after keeps the energy
    return angles


def draw(angles: NDArray[np.float64]) -> NDArray[np.bool_]:
    """One frame per angle, (..., PIXELS): a pixel is on if its centre lies in the rod or bob."""
    rows, columns = np.indices((HEIGHT, WIDTH), dtype=np.float32).reshape(2, PIXELS)
    down, right = rows - PIVOT_ROW, columns - (WIDTH - 1) / 2
    angle = angles[..., None].astype(np.float32)
    along = right * np.sin(angle) + down * np.cos(angle)
    across = right * np.cos(angle) - down * np.sin(angle)
    rod = (np.abs(across) < ROD_RADIUS) & (along > -ROD_RADIUS) & (along < ROD_LENGTH)
    bob = across**2 + (along - ROD_LENGTH) ** 2 < BOB_RADIUS**2
    return np.asarray(rod | bob)

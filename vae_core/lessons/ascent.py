"""Gradient ascent that keeps its path, so that the climb can be watched."""

from collections.abc import Callable

import numpy as np

from vae_core.lessons.distributions import Array

Objective = Callable[[Array], tuple[float, Array]]  # parameters -> (value, gradient)

MOST_STEPS = 1000
MOST_MILESTONES = 40
FLAT = 1e-5  # a gradient this small counts as the top


def ascend(objective: Objective, start: Array, longest_step: float) -> Array:
    """Follow the gradient to the top of the nearest hill. One row per step, each one higher.

    Steps are kept short, so as not to leap from one hill to the next.
    """
    path = [start]
    value, gradient = objective(start)
    rate = 1.0
    for _ in range(MOST_STEPS):
        steepness = float(np.linalg.norm(gradient))
        if steepness < FLAT:
            break
        rate = min(rate, longest_step / steepness)
        step = rate * gradient
        next_value, next_gradient = objective(path[-1] + step)
        if next_value <= value:
            rate /= 2
            continue
        # Barzilai and Borwein's rate: one over the curvature met along the last step.
        bend = float(step @ (gradient - next_gradient))
        rate = float(step @ step) / bend if bend > 0 else 2 * rate
        path.append(path[-1] + step)
        value, gradient = next_value, next_gradient
    return np.array(path)


def milestones(path: Array) -> list[int]:
    """The first step, the last and some between, about evenly spaced by distance travelled."""
    travelled = np.append(0.0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
    steps = np.searchsorted(travelled, np.linspace(0, travelled[-1], MOST_MILESTONES))
    return sorted({*steps.tolist(), len(path) - 1})

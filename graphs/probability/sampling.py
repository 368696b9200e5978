"""Ancestral sampling: draw each node from its table's row, once its parents have been drawn."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from graphs.probability.network import Network, generator
from graphs.support.limits import MAX_HELD, check_cost
from graphs.tables import state_index

Samples = dict[str, NDArray[np.intp]]  # for each node, the index of its state in every sample


def sample(network: Network, count: int, seed: int = 0) -> Samples:
    """Samples from the joint. With the same seed, a larger count begins with the same ones."""
    dag = network.dag
    check_cost(count * len(dag.nodes), MAX_HELD, "draws")
    network.check_size(dag.nodes)
    drawn: Samples = {}
    for node in dag.order:
        row = tuple(drawn[parent] for parent in dag.parents(node))
        uniform = generator(seed, f"sample {node}").random(count)
        drawn[node] = np.zeros(count, np.intp)
        for threshold in np.moveaxis(network.table(node).cumsum(-1), -1, 0)[:-1]:
            drawn[node] += uniform >= threshold[row]
    return drawn


def agreeing(network: Network, samples: Samples, evidence: Mapping[str, str]) -> Samples:
    """The samples that agree with the evidence, which are samples from the posterior."""
    if not evidence:
        return samples
    agrees = [samples[n] == state_index(network.states[n], n, s) for n, s in evidence.items()]
    kept = np.logical_and.reduce(agrees)
    return {node: states[kept] for node, states in samples.items()}


def histograms(network: Network, samples: Samples) -> dict[str, list[float]]:
    """The share of the samples in each state of each node, if there are any."""
    return {
        node: (np.bincount(drawn, minlength=len(network.states[node])) / len(drawn)).tolist()
        for node, drawn in samples.items()
        if len(drawn)
    }

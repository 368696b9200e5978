"""Posteriors on BIF networks: `python -m benchmarks.inference FOLDER`.

They are timed beside pyAgrum's and checked against pgmpy's, so it needs both installed.
"""

import argparse
import random
import statistics
from functools import partial
from pathlib import Path

import numpy as np
import pyagrum
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

import graphs
from benchmarks.harness import cpu_seconds, report
from graphs import probability

QUESTIONS = 20
OBSERVED = 3
RACED = ("alarm", "andes")

Evidence = dict[str, str]


def possible_evidence(network: probability.Network) -> list[Evidence]:
    """A few nodes of each of some samples."""
    samples, chance = probability.sample(network, QUESTIONS), random.Random(0)
    return [
        {n: network.states[n][samples[n][i]] for n in chance.sample(network.dag.nodes, OBSERVED)}
        for i in range(QUESTIONS)
    ]


def race(file: Path, network: probability.Network) -> None:
    """All marginals after a change of evidence. Both keep their engine, and take turns."""
    pyagrum.setNumberOfThreads(1)
    model = pyagrum.loadBN(str(file))
    engine = pyagrum.LazyPropagation(model)

    def theirs(evidence: Evidence) -> object:
        engine.setEvidence(evidence)
        engine.makeInference()
        return [engine.posterior(node) for node in network.dag.nodes]

    ours = partial(probability.posteriors, network)
    ours({})  # it plans the first time
    times = [
        [1000 * cpu_seconds(partial(answer, evidence)) for answer in (ours, theirs)]
        for evidence in possible_evidence(network)
    ]
    our_time, their_time = map(statistics.median, zip(*times, strict=True))
    report(f"{file.stem}: all marginals in pyAgrum, median", their_time, "ms")
    report(f"{file.stem}: all marginals, median", our_time, "ms", most=their_time)


def check(file: Path, network: probability.Network) -> None:
    """One node's posterior at a time, read from the whole tree where that is within the limit."""
    peer, chance = VariableElimination(BIFReader(str(file)).get_model()), random.Random(1)
    differences, refused = [], 0
    for evidence in possible_evidence(network):
        node = chance.choice([node for node in network.dag.nodes if node not in evidence])
        try:
            wanted = [node] if len(network.dag.nodes) > 500 else None
            ours = probability.posteriors(network, evidence, wanted).of[node]
        except graphs.GraphError:
            refused += 1
            continue
        theirs = peer.query([node], evidence, show_progress=False)
        assert tuple(theirs.state_names[node]) == network.states[node]
        differences.append(float(np.abs(ours - theirs.values).max()))
    print(f"{file.stem}: within {max(differences):.1e} of pgmpy; {refused} of {QUESTIONS} refused")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = parser.parse_args().folder.rglob("*.bif")
    for file in sorted(files, key=lambda file: file.stat().st_size):
        network = probability.network_of(graphs.read_document(file))
        assert network is not None
        if file.stem in RACED:
            race(file, network)
        check(file, network)


if __name__ == "__main__":
    main()

"""Exact inference on BIF networks, beside pgmpy: `python -m benchmarks.inference FOLDER`."""

import argparse
import random
import time
from pathlib import Path

import numpy as np
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

import graphs
from benchmarks.harness import report
from graphs import probability

QUESTIONS = 20


def check(file: Path) -> float:
    """Ask for p(a | b, c) with random nodes, and return the largest difference from pgmpy."""
    document = graphs.read_document(file)
    network = probability.network_of(document)
    assert network is not None
    peer = VariableElimination(BIFReader(str(file)).get_model())
    chance = random.Random(0)
    seconds, differences, refused = [], [], 0
    for _ in range(QUESTIONS):
        a, b, *given = chance.sample(document.dag.nodes, 4)
        start = time.perf_counter()
        try:
            comparison = probability.compare(network, a, b, given)
        except graphs.GraphError:
            refused += 1
            continue
        finally:
            seconds.append(time.perf_counter() - start)
        p_bc = comparison.joint.sum(0)
        at_b, at_c = chance.choices(list(np.ndindex(p_bc.shape)), p_bc.ravel().tolist())[0]
        evidence = comparison.assignment(1, at_b) | comparison.assignment(2, at_c)
        theirs = peer.query([a], evidence, show_progress=False)
        assert tuple(theirs.state_names[a]) == document.states[a]
        ours = comparison.joint[:, at_b, at_c] / p_bc[at_b, at_c]
        differences.append(float(np.abs(ours - theirs.values).max()))
    what = (
        f"{file.stem}, {len(document.dag.nodes)} nodes, {refused} of {QUESTIONS} refused: slowest"
    )
    report(what, 1000 * max(seconds), "ms", most=1000 if file.stem == "alarm" else None)
    return max(differences, default=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = parser.parse_args().folder.rglob("*.bif")
    for file in sorted(files, key=lambda file: file.stat().st_size):
        print(f"  largest difference from pgmpy in a posterior: {check(file):.1e}", flush=True)


if __name__ == "__main__":
    main()

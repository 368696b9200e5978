"""d-separation against NetworkX, and reading BIF against pgmpy.

    python -m benchmarks.graph_core FOLDER

The folder, or its `bif` subfolder, holds the bnlearn repository's networks.
"""

import argparse
import logging
import random
import time
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np

import graphs
from benchmarks.harness import cpu_seconds, report

NETWORKS = ("asia", "alarm", "andes", "munin")


def separation(dag: graphs.Dag) -> None:
    graph, rng = nx.DiGraph(dag.edges), random.Random(0)
    graph.add_nodes_from(dag.nodes)
    ours, theirs = [], []
    for observed in (0, 1, 5, 20, 100) * 6:
        a, b, *rest = rng.sample(dag.nodes, 2 + observed)
        given = set(rest)
        if (b in graphs.separated_from(dag, {a}, given)) != nx.is_d_separator(graph, a, b, given):
            raise SystemExit(f"NetworkX disagrees on {a} and {b} given {given}")
        ours.append(1000 * cpu_seconds(partial(graphs.separated_from, dag, {a}, given), 5))
        theirs.append(1000 * cpu_seconds(partial(nx.is_d_separator, graph, a, b, given), 5))
    report("munin: all nodes separated from a set", float(np.mean(ours)), "ms")
    report("munin: one yes-or-no query in NetworkX", float(np.mean(theirs)), "ms")
    report("munin: our time as a share of NetworkX's", sum(ours) / sum(theirs), most=0.5)


def reading(file: Path) -> None:
    from pgmpy.readwrite import BIFReader

    document = graphs.read_document(file)
    ours = 1000 * cpu_seconds(partial(graphs.read_document, file), 3)
    start = time.process_time()
    model = BIFReader(str(file)).get_model()
    theirs = 1000 * (time.process_time() - start)
    for cpd in model.get_cpds():
        axes = [*document.dag.parents(cpd.variable), cpd.variable]
        table = cpd.values.transpose([cpd.variables.index(axis) for axis in axes])
        if not np.allclose(document.tables[cpd.variable], table, atol=1e-5):
            raise SystemExit(f"pgmpy reads another table for {cpd.variable} in {file.name}")
    what = f"{file.name}: {ours:,.1f} ms against pgmpy's {theirs:,.0f} ms"
    report(what, theirs / ours, "times", least=10)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the graph core beside NetworkX and pgmpy.")
    parser.add_argument("folder", type=Path)
    files = {file.stem: file for file in parser.parse_args().folder.rglob("*.bif")}
    if missing := [f"{name}.bif" for name in NETWORKS if name not in files]:
        parser.error(f"the folder has no {', '.join(missing)}")
    logging.disable(logging.WARNING)  # pgmpy remarks on every rounded row
    separation(graphs.read(files["munin"]))
    for name in NETWORKS:
        reading(files[name])


if __name__ == "__main__":
    main()

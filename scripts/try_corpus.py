"""Read a folder of other people's graph files and compare with its `answers.json`.

    python -m scripts.try_corpus FOLDER

`answers.json` maps each file's path to its `nodes`, `edges` and d-separation `queries`, or to
`"acyclic": false` or `refused` where the file should not load. Each graph that loads is also
written in every format and read back.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import graphs


def differences(file: Path, expected: dict[str, Any]) -> Iterator[str]:
    should_load = expected.get("acyclic", False)
    try:
        document = graphs.read_document(file)
    except graphs.GraphError as error:
        if should_load or isinstance(error, graphs.CycleError) == ("refused" in expected):
            yield f"refused: {error}"
        return
    if not should_load:
        yield "should have been refused"
        return
    yield from (what for what, agrees in comparisons(document, expected) if not agrees)
    for key in graphs.FORMATS:
        again = graphs.load_document(graphs.export(document, key))
        if again.dag != document.dag or (key != "latex" and again != document):
            yield f"round trip through {key}"


def comparisons(document: graphs.Document, expected: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    dag, question = document.dag, document.question
    added = set(dag.nodes) - set(expected["nodes"])  # one hidden parent for each two-headed arrow
    named = dag.subgraph(expected["nodes"])
    yield "nodes", set(named.nodes) == set(expected["nodes"])
    yield "edges", set(named.edges) == set(map(tuple, expected["edges"]))
    pairs = sorted(sorted(dag.children(parent)) for parent in added)
    yield "hidden parents", pairs == sorted(map(sorted, expected.get("bidirected", [])))
    marked = (question.a, question.b, question.given, document.latent - added)
    for key, nodes in zip(("exposure", "outcome", "adjusted", "latent"), marked, strict=True):
        yield key, nodes == set(expected.get(key, []))
    if "free_parameters" in expected:
        count = graphs.factorization(dag).free_parameters(document.sizes)
        yield "free parameters", count == expected["free_parameters"]
    for query in expected.get("queries", []):
        separated = graphs.separated_from(dag, query["a"], query["given"]) - added
        yield f"separated from {query['a']}", separated == set(query["separated"])


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare the graph readers with known answers.")
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    answers = json.loads((folder / "answers.json").read_text("utf-8"))
    failures = 0
    for name, expected in answers.items():
        found = list(differences(folder / name, expected))
        failures += bool(found)
        print(f"{name:60} {'; '.join(found) or 'ok'}")
    print(f"{len(answers) - failures} of {len(answers)} files agree")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

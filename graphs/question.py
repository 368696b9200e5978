"""The question "is A independent of B given C?", checked against a graph."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import combinations

from graphs.dag import Dag
from graphs.errors import GraphError, quote
from graphs.limits import MAX_NAME_LENGTH

Nodes = Iterable[str]  # a lone string is one name


@dataclass(frozen=True)
class Question:
    a: frozenset[str] = frozenset()
    b: frozenset[str] = frozenset()
    given: frozenset[str] = frozenset()


def ask(dag: Dag, a: Nodes = (), b: Nodes = (), given: Nodes = ()) -> Question:
    """The three sets, once they are known to be in the graph and disjoint."""
    question = Question(known(dag, a), known(dag, b), known(dag, given))
    sets = {"A": question.a, "B": question.b, "the observed set C": question.given}
    for first, second in combinations(sets, 2):
        if shared := sets[first] & sets[second]:
            raise GraphError(
                f"{quote(min(shared))} is in both {first} and {second}. "
                "The three sets must be disjoint."
            )
    return question


def ask_about_both(dag: Dag, a: Nodes, b: Nodes, given: Nodes = ()) -> Question:
    """As `ask`, for a question that makes no sense without both A and B."""
    question = ask(dag, a, b, given)
    if not (question.a and question.b):
        raise GraphError("The sets A and B each need at least one node.")
    return question


def known(dag: Dag, nodes: Nodes) -> frozenset[str]:
    """The nodes as a set; a name that is not in the graph is refused, with the nearest that is."""
    names = frozenset([nodes] if isinstance(nodes, str) else nodes)
    if unknown := [str(name) for name in names if name not in dag]:
        name = min(unknown)
        folded = {node.casefold(): node for node in dag.nodes}
        close = get_close_matches(name[:MAX_NAME_LENGTH].casefold(), folded, n=1)
        hint = f" Did you mean {quote(folded[close[0]])}?" if close else ""
        raise GraphError(f"{quote(name)} is not in the graph.{hint}")
    return names

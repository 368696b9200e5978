"""d-separation, in one pass over the graph.

A path is open when every inner node m lets it through:

    chain  a → m → b   and   fork  a ← m → b     unless m is observed
    v-structure  a → m ← b                       only if m or a descendant of m is observed

There can be exponentially many paths, but what happens at m depends only on whether we came in
from a parent or from a child. So each node is visited at most twice, once each way.
"""

from graphs.dag import Dag
from graphs.question import Nodes, ask, ask_about_both


def connected_to(dag: Dag, a: Nodes, given: Nodes = ()) -> frozenset[str]:
    """Every node outside A and `given` that an open path joins to A."""
    question = ask(dag, a, given=given)
    observed = question.given
    opens_v_structure = observed | dag.ancestors(*observed)

    going_up = list(question.a)  # reached from a child; a start may leave by any edge, too
    going_down: list[str] = []  # reached from a parent
    seen_going_up: set[str] = set()
    seen_going_down: set[str] = set()
    while going_up or going_down:
        if going_up:
            node = going_up.pop()
            if node not in seen_going_up:
                seen_going_up.add(node)
                if node not in observed:
                    going_up += dag.parents(node)  # chain: child ← node ← parent
                    going_down += dag.children(node)  # fork: child ← node → child
        else:
            node = going_down.pop()
            if node not in seen_going_down:
                seen_going_down.add(node)
                if node not in observed:
                    going_down += dag.children(node)  # chain: parent → node → child
                if node in opens_v_structure:
                    going_up += dag.parents(node)  # v-structure: parent → node ← parent
    return frozenset((seen_going_up | seen_going_down) - question.a - observed)


def separated_from(dag: Dag, a: Nodes, given: Nodes = ()) -> frozenset[str]:
    """Every node outside A and `given` that is d-separated from A."""
    question = ask(dag, a, given=given)
    connected = connected_to(dag, question.a, question.given)
    return frozenset(dag.nodes).difference(connected, question.a, question.given)


def d_separated(dag: Dag, a: Nodes, b: Nodes, given: Nodes = ()) -> bool:
    """Does `given` block every path between A and B? If so, A ⊥ B | given."""
    question = ask_about_both(dag, a, b, given)
    return question.b.isdisjoint(connected_to(dag, question.a, question.given))

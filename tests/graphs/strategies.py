"""Random graphs and questions, and the same graphs in NetworkX."""

from itertools import combinations, pairwise

import networkx as nx
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

import graphs


def quick(examples):
    return settings(
        max_examples=examples,
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def as_networkx(dag):
    graph = nx.DiGraph(dag.edges)
    graph.add_nodes_from(dag.nodes)
    return graph


def random_dag(rng, size, density):
    nodes = [f"n{i}" for i in range(size)]
    rng.shuffle(nodes)
    return graphs.Dag(nodes, [pair for pair in combinations(nodes, 2) if rng.random() < density])


def random_question(rng, dag):
    """Disjoint A, B and C, for a graph of four nodes or more."""
    nodes = rng.sample(dag.nodes, len(dag.nodes))
    a, b = set(nodes[: rng.randint(1, 2)]), set(nodes[2 : rng.randint(3, 4)])
    return a, b, {node for node in nodes[4:] if rng.random() < 0.3}


def chain(length):
    return graphs.Dag(edges=pairwise(f"n{i}" for i in range(length)))


AWKWARD_NAMES = [
    *("x_a_b", "m%", "wet grass", "dose:low", "theta", "θ", "s_1", "s_{1}", "s₁", "s_{t-1}"),
    *("s_{1:3}", "X'", "X’", "雨", "Größe", "node", "graph", "dag", "digraph", "bb", "p", "from"),
    *("to", "a,b", "a|b", "a->b", "<b>x</b>", "&amp;", "$x$", "#1", "a;b", '"', "\\", "a\\", "\\N"),
    *("a\\nb", "[a]", "{", "1", "-1", "1.5", "1a", "007", " a", "a  b", "exposure", "pos=", "U_1"),
    *("network", "\\input{x}", "^^M", "p(A)", "</metadata>", "%|", "a//b", "/*", "--", "```"),
]

names = st.sampled_from(AWKWARD_NAMES) | st.text(
    st.characters(exclude_categories=("Cc", "Cs", "Cn", "Zl", "Zp")), min_size=1, max_size=6
).filter(str.strip)


@st.composite
def documents(draw):
    nodes = draw(st.lists(names, min_size=1, max_size=6, unique=True))
    edges = [pair for pair in combinations(nodes, 2) if draw(st.booleans())]
    dag = graphs.Dag(nodes, edges)
    roles = {node: draw(st.sampled_from("abc---")) for node in nodes}
    question = graphs.ask(dag, *([n for n in nodes if roles[n] == role] for role in "abc"))
    coordinate = st.floats(-2000, 2000)
    labels = draw(st.dictionaries(st.sampled_from(nodes), names.map(lambda n: " ".join(n.split()))))
    return graphs.Document(
        dag,
        draw(st.dictionaries(st.sampled_from(nodes), st.tuples(coordinate, coordinate))),
        {node: label for node, label in labels.items() if label != " ".join(node.split())},
        question,
        frozenset(draw(st.sets(st.sampled_from(nodes), max_size=1))),
    )

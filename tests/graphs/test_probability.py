import itertools
import math
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from scipy.stats import entropy

import graphs
from graphs import probability
from graphs.probability import triples


def random_dag(seed, size, density):
    rng = random.Random(seed)
    names = rng.sample([f"n{i}" for i in range(size)], size)
    edges = [pair for pair in itertools.combinations(names, 2) if rng.random() < density]
    return graphs.Dag(names, edges)


def oracle(dag):
    graph = nx.DiGraph(dag.edges)
    graph.add_nodes_from(dag.nodes)
    return graph


def dirichlet_network(dag, seed):
    rng = np.random.default_rng(seed)
    states = {node: tuple("abc"[: rng.integers(2, 4)]) for node in dag.nodes}
    tables = {
        node: rng.dirichlet(np.ones(len(states[node])), [len(states[p]) for p in dag.parents(node)])
        for node in dag.nodes
    }
    return probability.network_of(graphs.Document(dag, states=states, tables=tables))


def enumerated(network, nodes):
    dag, total = network.dag, np.zeros([len(network.states[node]) for node in nodes])
    tables = {node: network.table(node) for node in dag.nodes}
    for values in itertools.product(*(range(len(network.states[node])) for node in dag.nodes)):
        at = dict(zip(dag.nodes, values, strict=True))
        total[tuple(at[node] for node in nodes)] += math.prod(
            tables[node][tuple(at[n] for n in (*dag.parents(node), node))] for node in dag.nodes
        )
    return total


@pytest.mark.parametrize("seed", range(12))
def test_marginals_and_information_match_enumeration(seed):
    dag = random_dag(seed, 6, 0.5)
    network = dirichlet_network(dag, seed)
    nodes = random.Random(seed).sample(dag.nodes, 3)
    p = enumerated(network, nodes)
    assert probability.marginal(network, nodes) == pytest.approx(p, abs=1e-14)

    def h(*axes):
        return entropy(p.sum(axes).ravel())

    information = probability.compare(network, *([node] for node in nodes)).information
    assert information == pytest.approx(h(1) + h(0) - h() - h(0, 1), abs=1e-12)


def test_d_separated_means_no_information():
    separated = 0
    for seed in range(250):
        dag = random_dag(seed, 10, 0.2)
        nodes = random.Random(-seed).sample(dag.nodes, 3 + seed % 4)
        a, b, given = set(nodes[:2]), {nodes[2]}, set(nodes[3:])
        if nx.is_d_separator(oracle(dag), a, b, given):
            separated += 1
            network = dirichlet_network(dag, seed)
            assert probability.compare(network, a, b, given).information < 1e-14
    assert separated > 50


def test_d_connected_means_some_information_with_strong_tables():
    connected = 0
    for seed in range(300):
        dag = random_dag(seed, 5, 0.45)
        a, b, *given = random.Random(-seed).sample(dag.nodes, 2 + seed % 3)
        if not nx.is_d_separator(oracle(dag), a, b, set(given)):
            connected += 1
            network = probability.random_network(dag, seed)
            assert probability.compare(network, a, b, given).information > probability.TOO_SMALL
    assert connected > 150


def chain(length):
    return graphs.Dag(edges=itertools.pairwise(f"n{i}" for i in range(length)))


def test_strong_tables_carry_dependence_along_twelve_nodes_but_not_two_hundred():
    for seed in range(10):
        network = probability.random_network(chain(200), seed)
        assert probability.compare(network, "n0", "n11").information > 1e-6
    assert probability.compare(network, "n0", "n199").information < probability.TOO_SMALL


def test_a_table_stays_when_another_part_of_the_graph_changes():
    before = probability.random_network(graphs.parse("A -> B"), 3)
    after = probability.random_network(graphs.parse("Z -> A -> B -> C"), 3)
    assert (before.table("B") == after.table("B")).all()
    assert (before.table("B") != probability.random_network(before.dag, 4).table("B")).any()


def grid(side):
    return graphs.Dag(
        edges=[
            (f"n{i}_{j}", f"n{k}_{m}")
            for i, j in np.ndindex(side, side)
            for k, m in ((i + 1, j), (i, j + 1), (i + 1, j + 1))
            if max(k, m) < side
        ]
    )


@pytest.mark.parametrize(
    ("dag", "nodes", "named"),
    [
        (chain(40), [f"n{i}" for i in range(20)], "combinations"),
        (chain(900), ["n899"], "900 tables"),
        (graphs.Dag(edges=[(f"p{i}", "x") for i in range(60)]), ["x"], "60 parents"),
        (graphs.Dag(edges=[(f"p{i}", "x") for i in range(25)]), ["x"], "in its tables"),
        (grid(22), ["n21_21"], "in memory"),
    ],
)
def test_a_question_too_large_is_refused_before_any_table_is_made(dag, nodes, named):
    network = probability.Network(dag, dict.fromkeys(dag.nodes, ("0", "1")), pytest.fail)
    with pytest.raises(graphs.GraphError, match=named):
        probability.marginal(network, nodes)


def either(axes, observed):
    dag = graphs.parse("A -> C <- B")
    chances = dict(zip(triples.rows(dag), [0.5, 0.5, 0, 1, 1, 1], strict=True))
    return triples.joint(dag, chances, axes, observed=observed)


def test_explaining_away_gives_the_lectures_values():
    alone, given_c = (either(("A", "B", "C"), observed) for observed in (False, True))
    assert probability.sides(alone, 1, 1, 0).not_knowing_b == Fraction(1, 2)
    at_ones = probability.sides(given_c, 1, 1, 1)
    assert (at_ones.not_knowing_b, at_ones.knowing_b) == (Fraction(2, 3), Fraction(1, 2))
    assert (at_ones.together, at_ones.product) == (Fraction(1, 3), Fraction(4, 9))
    assert probability.is_independent(alone)
    assert not probability.is_independent(given_c)
    assert probability.mutual_information(alone) == 0
    assert probability.mutual_information(given_c) == pytest.approx(0.130812, abs=1e-6)


def test_an_impossible_condition_has_no_value():
    impossible_pair = probability.sides(either(("A", "B", "C"), True), 0, 1, 0)
    assert impossible_pair == probability.Sides(0, 0, None, 1)
    joint = np.array([[[0, 0.5], [0, 0]], [[0, 0], [0, 0.5]]])
    assert probability.sides(joint, 0, 0, 0) == probability.Sides(None, None, None, None)
    assert probability.mutual_information(joint) == pytest.approx(math.log(2))


def test_the_largest_changes_come_first_and_impossible_ones_never():
    network = probability.random_network(graphs.parse("A -> C <- B"), 0)
    joint = either(("A", "B", "C"), True).astype(float)
    comparison = probability.Comparison(network, (("A",), ("B",), ("C",)), joint)
    cases = comparison.largest_changes(100)
    assert cases[:2] == [(0, 0, 1), (1, 0, 1)]
    assert len(cases) == 6
    assert all(case[1:] != (1, 0) for case in cases)
    two = probability.compare(probability.random_network(chain(3), 0), ["n1", "n0"], "n2")
    assert two.assignment(0, 1) == {"n0": "0", "n1": "1"}
    assert two.assignment(2, 0) == {}

from itertools import product

import networkx as nx
import numpy as np
import pytest

import graphs
from graphs.state_space import candidates, needed, state, unrolled

VARIANTS = [{"skip": a, "feedback": b} for a, b in product((False, True), repeat=2)]


def test_the_plain_model_factorizes_as_in_the_lecture():
    factors = set(map(str, graphs.factorization(unrolled(2))))
    assert factors == {"p(s_1)", "p(o_1|s_1)", "p(s_2|s_1)", "p(o_2|s_2)"}


@pytest.mark.parametrize(
    ("t", "variant", "expected"),
    [
        (1, {}, "o_1 o_2 o_3 o_4 o_5 o_6"),
        (4, {}, "s_3 o_4 o_5 o_6"),
        (6, {}, "s_5 o_6"),
        (4, {"skip": True}, "s_2 s_3 o_4 o_5 o_6"),
        (4, {"feedback": True}, "s_3 o_3 o_4 o_5 o_6"),
        (4, {"skip": True, "feedback": True}, "s_2 s_3 o_3 o_4 o_5 o_6"),
    ],
)
def test_what_an_encoder_needs(t, variant, expected):
    assert needed(unrolled(6, **variant), t) == tuple(expected.split())


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_rest_can_be_dropped_together_and_nothing_more(variant):
    dag = unrolled(6, **variant)
    oracle = nx.DiGraph(dag.edges)
    for t in range(2, 7):
        kept = set(needed(dag, t))
        dropped = set(candidates(dag, t)) - kept
        assert nx.is_d_separator(oracle, {state(t)}, dropped, kept)
        for node in kept:
            assert not nx.is_d_separator(oracle, {state(t)}, dropped | {node}, kept - {node})


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_needed_nodes_are_those_a_gaussian_posterior_uses(variant):
    dag = unrolled(6, **variant)
    place = {node: i for i, node in enumerate(dag.nodes)}
    random = np.random.default_rng(0)
    weights = np.zeros((12, 12))
    for parent, child in dag.edges:
        weights[place[child], place[parent]] = random.uniform(0.5, 1)
    root = np.linalg.inv(np.eye(12) - weights)
    covariance = root @ root.T
    for t in range(1, 7):
        known = candidates(dag, t)
        rows = [place[node] for node in known]
        slopes = np.linalg.solve(covariance[np.ix_(rows, rows)], covariance[rows, place[state(t)]])
        used = tuple(node for node, slope in zip(known, slopes, strict=True) if abs(slope) > 1e-9)
        assert used == needed(dag, t)

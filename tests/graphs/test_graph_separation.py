"""d-separation and all that follows from it, against NetworkX and brute force."""

import random
from itertools import combinations, pairwise, product

import networkx as nx
import pytest

import graphs
from tests.graphs.strategies import as_networkx, chain, random_dag, random_question

LECTURE = graphs.GALLERY["lecture"].document.dag


def all_dags(size):
    nodes = "ABCD"[:size]
    pairs = list(combinations(nodes, 2))
    for directions in product((0, 1, -1), repeat=len(pairs)):
        edges = [pair[::way] for pair, way in zip(pairs, directions, strict=True) if way]
        if nx.is_directed_acyclic_graph(nx.DiGraph(edges)):
            yield graphs.Dag(nodes, edges)


def cases(count, size, density):
    rng = random.Random(size)
    for _ in range(count):
        dag = random_dag(rng, size, density)
        yield dag, as_networkx(dag), *random_question(rng, dag)


@pytest.mark.parametrize(("size", "count"), [(2, 3), (3, 25), (4, 543)])
def test_every_question_on_every_small_dag(size, count):
    dags = list(all_dags(size))
    assert len(dags) == count
    for dag in dags:
        graph = as_networkx(dag)
        for roles in product("abc-", repeat=size):
            a, b, c = ({n for n, r in zip(dag.nodes, roles, strict=True) if r == x} for x in "abc")
            if a and b and min(a) < min(b):
                expected = nx.is_d_separator(graph, a, b, c)
                assert graphs.d_separated(dag, a, b, c) == expected
                assert graphs.d_separated(dag, b, a, c) == expected


def test_separated_nodes_on_random_graphs():
    for dag, graph, a, _, given in cases(100, 25, 0.08):
        others = set(dag.nodes) - a - given
        expected = {node for node in others if nx.is_d_separator(graph, a, {node}, given)}
        assert graphs.separated_from(dag, a, given) == expected
        assert graphs.connected_to(dag, a, given) == others - expected


def test_the_lectures_statements():
    assert graphs.d_separated(LECTURE, set("DGH"), set("FI"), {"E"})
    assert list(map(str, graphs.independence("DGH", "FI", "E").equations())) == [
        "p(D,G,H | E,F,I) = p(D,G,H | E)",
        "p(F,I | D,E,G,H) = p(F,I | E)",
        "p(D,F,G,H,I | E) = p(D,G,H | E) p(F,I | E)",
    ]
    assert graphs.independent_blocks(LECTURE, {"E"}) == [set("DGH"), {"F"}, {"I"}]
    assert graphs.block_product(LECTURE, {"E"}).latex() == (
        r"p(D, F, G, H, I \mid E) = p(D, G, H \mid E)\, p(F \mid E)\, p(I \mid E)"
    )
    assert len(graphs.independent_blocks(LECTURE, {"D"})) == 1
    assert graphs.separated_from(LECTURE, {"G"}, {"D"}) == set("EFI")
    assert not graphs.d_separated(LECTURE, {"E"}, {"G"}, {"D", "H"})
    assert graphs.d_separated(LECTURE, {"D"}, {"H"}, {"E", "G"})
    assert not graphs.d_separated(LECTURE, {"D"}, {"H"}, {"E"})


def test_the_gallery_shows_what_it_says():
    verdicts = {
        key: graphs.d_separated(e.document.dag, e.a, e.b, e.given)
        for key, e in graphs.GALLERY.items()
        if e.b
    }
    assert [key for key, separated in verdicts.items() if not separated] == ["descendant"]
    vae, states = graphs.GALLERY["vae"], graphs.GALLERY["state-space"]
    assert graphs.separated_from(vae.document.dag, vae.a, vae.given) == {"s_2", "s_3"}
    earlier = graphs.separated_from(states.document.dag, states.a, states.given)
    assert earlier == {"s_1", "o_1", "o_2"}


def test_overlapping_or_empty_sets_get_no_verdict():
    dag = graphs.parse("P -> Q -> R")
    with pytest.raises(graphs.GraphError, match=r"R.*disjoint"):
        graphs.d_separated(dag, {"P"}, {"R"}, given={"R"})
    with pytest.raises(graphs.GraphError, match="at least one"):
        graphs.d_separated(dag, {"P"}, set())


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(graphs.GraphError, match=r"“Rain” is not in the graph.*mean “rain”"):
        graphs.separated_from(graphs.parse("rain -> wet"), {"Rain"})


def test_lists_of_names():
    dag = graphs.parse('"a,b" -> "wet grass" -> s_1 -> x_{1,2}')
    assert graphs.parse_names(' "a,b", wet grass,s_{1},x_{1,2},', dag) == dag.nodes
    assert graphs.parse_names("a,b", dag) == ("a,b",)


def test_a_descendant_opens_a_collider():
    dag = graphs.parse("P -> R <- Q; R -> S")
    separated = [graphs.separated_from(dag, "P", given) for given in ((), "R", "S")]
    assert separated == [{"Q"}, {"S"}, set()]
    (path,) = graphs.find_paths(dag, "P", "Q", "S").paths
    assert str(path) == "P → R ← Q"
    assert path.steps[0].reason() == (
        "The v-structure at R lets the path through, because its descendant S is observed."
    )


def test_no_open_path_is_not_an_error():
    found = graphs.find_paths(graphs.parse("P -> R <- Q"), "P", "Q")
    assert not found.cut
    assert [[(s.node, s.shape, s.blocks) for s in p.steps] for p in found.paths] == [
        [("R", "v-structure", True)]
    ]


def test_seven_diamonds():
    dag = graphs.parse("\n".join(f"n{i} -> {{l{i} r{i}}} -> n{i + 1}" for i in range(7)))
    for limit, count, cut in [(200, 128, False), (128, 128, False), (127, 127, True)]:
        found = graphs.find_paths(dag, "n0", "n7", limit=limit)
        assert (len(set(found.paths)), found.cut) == (count, cut)


def is_open(graph, nodes, given):
    for before, node, after in zip(nodes, nodes[1:], nodes[2:], strict=False):
        if graph.has_edge(before, node) and graph.has_edge(after, node):
            if not given & {node, *nx.descendants(graph, node)}:
                return False
        elif node in given:
            return False
    return True


def test_paths_against_brute_force():
    for dag, graph, a, b, given in cases(150, 8, 0.35):
        every = (p for x in a for p in nx.all_simple_paths(graph.to_undirected(), x, b))
        expected = {tuple(p): is_open(graph, p, given) for p in every if not (a | b) & set(p[1:-1])}
        found = graphs.find_paths(dag, a, b, given, limit=10_000)
        assert not found.cut
        assert sorted((p.nodes, p.is_open) for p in found.paths) == sorted(expected.items())
        ranks = [(not path.is_open, len(path.nodes)) for path in found.paths]
        assert ranks == sorted(ranks)
        for step in (step for path in found.paths for step in path.steps if step.opened_by):
            assert step.opened_by in given & nx.descendants(graph, step.node)


def test_connected_sets_always_get_an_open_path_even_with_no_work_to_spare(monkeypatch):
    for dag, graph, a, b, given in cases(150, 40, 0.06):
        monkeypatch.setattr("graphs.path_search.MAX_MOVES", 2 * len(dag.edges))
        paths = graphs.find_paths(dag, a, b, given, limit=1).paths
        assert any(p.is_open for p in paths) != nx.is_d_separator(graph, a, b, given)
        for path in paths:
            assert nx.is_simple_path(graph.to_undirected(), path.nodes)
            assert path == graphs.explain_path(dag, path.nodes, given)


def test_one_long_open_path_is_found_among_countless_short_blocked_ones():
    tangle = list(combinations(["a", *(f"t{i}" for i in range(120))], 2))
    long_way = ["a", *(f"n{i}" for i in range(1800)), "b"]
    dag = graphs.Dag(edges=[*tangle, ("b", "t119"), *pairwise(long_way)])
    found = graphs.find_paths(dag, "a", "b")
    assert found.paths[0].nodes == tuple(long_way)
    assert found.cut


@pytest.mark.parametrize("nodes", [["D"], ["D", "H"], ["D", "E", "D"], ["D", "X"]])
def test_only_real_paths_are_explained(nodes):
    with pytest.raises(graphs.GraphError):
        graphs.explain_path(LECTURE, nodes)


def test_no_separator_differs_from_the_empty_one():
    dag = graphs.parse("Rain -> Wet <- Hose")
    assert graphs.minimal_separator(dag, "Rain", "Wet") is None
    assert graphs.minimal_separator(dag, "Rain", "Hose") == set()


def test_a_separator_does_not_open_a_collider():
    dag = graphs.parse("U -> X, U -> M, V -> M, V -> Y, M -> X")
    assert not graphs.d_separated(dag, "X", "Y", {"M"})
    assert graphs.minimal_separator(dag, "X", "Y") == {"V"}
    assert graphs.minimal_separator(dag, "X", "Y", avoid={"V"}) == {"M", "U"}
    assert graphs.minimal_separator(dag, "X", "Y", avoid={"V", "U"}) is None


def test_separators_against_networkx():
    for dag, graph, a, b, avoid in cases(300, 12, 0.2):
        separator = graphs.minimal_separator(dag, a, b, avoid)
        allowed = set(dag.nodes) - a - b - avoid
        if separator is None:
            assert nx.find_minimal_d_separator(graph, a, b, restricted=allowed) is None
        else:
            assert separator <= allowed
            assert nx.is_d_separator(graph, a, b, separator)
            assert not any(nx.is_d_separator(graph, a, b, separator - {n}) for n in separator)


def test_undirected_graphs_blocks_and_blankets_against_networkx():
    for dag, graph, _, _, given in cases(100, 14, 0.12):
        moral = nx.moral_graph(graph)
        assert sorted(map(sorted, graphs.moral_graph(dag))) == sorted(map(sorted, moral.edges))
        assert sorted(map(sorted, graphs.skeleton(dag))) == sorted(map(sorted, graph.edges))
        assert graphs.markov_blanket(dag, "n0") == set(moral["n0"])
        moral.remove_nodes_from(given)
        blocks = graphs.independent_blocks(dag, given)
        assert sorted(map(sorted, blocks)) == sorted(map(sorted, nx.connected_components(moral)))


def test_markov_blankets():
    dag = graphs.parse("P -> R <- Q; Z")
    assert [graphs.markov_blanket(dag, node) for node in "RPZ"] == [set("PQ"), set("QR"), set()]


def test_local_markov_statements():
    statements = graphs.local_markov(chain(20))
    assert len(statements) == 18
    assert str(statements[1]) == "n3 ⊥ n0,n1 | n2"
    for dag, graph, *_ in cases(30, 10, 0.25):
        for s in graphs.local_markov(dag):
            assert nx.is_d_separator(graph, set(s.a), set(s.b), set(s.given))

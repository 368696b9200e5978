"""Generated exercises and their marks, against NetworkX and brute force."""

from collections import Counter
from functools import cache
from itertools import chain, combinations, permutations

import networkx as nx
import pytest

import graphs
from graphs.exercises import (
    KINDS,
    Chance,
    DrawGraph,
    FindSeparated,
    FindSeparator,
    GiveOrder,
    IsSeparated,
    WriteFactorization,
    generate,
    rules_for,
)
from graphs.exercises.rules import deciding_rule

LEVELS = (1, 2, 3)
LECTURE = graphs.parse("D -> E; D -> G; E -> F; E -> H; G -> H; E -> I")


@cache
def sample(kind, level, count=12):
    rules = rules_for(kind, level)
    return [generate(kind, level, rules[i % len(rules)], str(i)) for i in range(count)]


def network(exercise):
    return nx.DiGraph(exercise.as_json()["edges"])


def subsets(items):
    return chain.from_iterable(combinations(items, size) for size in range(len(items) + 1))


def separated_for_a_student(exercise, wrong_about=None):
    """Path by path, by someone who has one rule the wrong way round, or none."""
    graph, question = network(exercise), exercise.question

    def blocks(before, node, after):
        arrowheads = graph.has_edge(before, node) + graph.has_edge(after, node)
        rule = ("fork", "chain", "v-structure")[arrowheads]
        verdict = node in question.given
        if arrowheads == 2:
            below = nx.descendants(graph, node)
            rule = "descendant" if below and not verdict else rule
            verdict = not verdict and below.isdisjoint(question.given)
        return verdict != (rule == wrong_about)

    paths = nx.all_simple_paths(graph.to_undirected(), min(question.a), set(question.b))
    return all(
        any(map(blocks, path, path[1:], path[2:]))
        for path in paths
        if question.b.isdisjoint(path[:-1])
    )


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("kind", KINDS)
def test_every_exercise_is_a_connected_dag_and_takes_its_own_answer(kind, level):
    for exercise in sample(kind, level):
        graph = network(exercise)
        assert nx.is_directed_acyclic_graph(graph) and nx.is_weakly_connected(graph)
        assert set(graph) == set(exercise.dag.nodes) == set(exercise.document.positions)
        mark = exercise.mark(exercise.answer)
        assert (mark.right, mark.rule) == (True, exercise.rule)
        assert mark.reasons


@pytest.mark.parametrize("level", LEVELS)
def test_yes_or_no_agrees_with_networkx_and_turns_on_its_rule(level):
    for exercise in sample("d-separation", level, 60):
        question = exercise.question
        truth = nx.is_d_separator(network(exercise), *map(set, vars(question).values()))
        assert exercise.answer is truth is separated_for_a_student(exercise)
        assert exercise.mark(not truth).right is False
        assert all(reason.path.is_open != truth for reason in exercise.mark(not truth).reasons)
    misled = [
        separated_for_a_student(exercise, wrong_about=exercise.rule) != exercise.answer
        for exercise in sample("d-separation", level, 60)
    ]
    # The rest have a second path that the same mistake opens or blocks, so two wrongs cancel.
    assert sum(misled) >= 0.75 * len(misled)


@pytest.mark.parametrize("level", LEVELS)
def test_no_question_is_settled_by_an_edge_and_higher_levels_have_v_structures(level):
    for exercise in sample("d-separation", level, 60):
        graph, (a,), b = network(exercise), exercise.question.a, exercise.question.b
        paths = list(nx.all_simple_paths(graph.to_undirected(), a, set(b)))
        assert len(paths) >= level and min(map(len, paths)) > 2
        assert level == 1 or any(
            graph.has_edge(before, node) and graph.has_edge(after, node)
            for path in paths
            for before, node, after in zip(path, path[1:], path[2:], strict=False)
        )


@pytest.mark.parametrize(
    ("text", "given", "rule"),
    [
        ("P -> M -> Q", "M", "chain"),
        ("P <- M -> Q", "", "fork"),
        ("P -> M <- Q", "", "v-structure"),
        ("P -> M <- Q; M -> S", "M", "v-structure"),
        ("P -> M <- Q; M -> S", "S", "descendant"),
        ("P -> M <- Q; M -> S; P -> R -> Q", "S", "chain"),  # one easy open path is enough
        ("P -> M <- Q; M -> S; P -> R -> Q", "R", "descendant"),  # every path has to be blocked
        ("P -> R -> M <- Q", "R", "chain"),  # one easy block is enough
    ],
)
def test_the_deciding_rule(text, given, rule):
    dag = graphs.parse(text)
    assert deciding_rule(dag, graphs.ask(dag, "P", "Q", set(given))) == rule


@pytest.mark.parametrize("level", LEVELS)
def test_exactly_one_choice_of_separated_nodes_is_right(level):
    for exercise in sample("separated-nodes", level):
        graph, a, given = network(exercise), set(exercise.question.a), set(exercise.question.given)
        others = sorted(set(graph) - a - given)
        truth = {node for node in others if nx.is_d_separator(graph, a, {node}, given)}
        assert set() < truth < set(others)
        for picked in subsets(others):
            mark = exercise.mark(picked)
            assert mark.right is (set(picked) == truth)
            if not mark.right:
                assert {r.path.nodes[-1] for r in mark.reasons} == truth ^ set(picked)


@pytest.mark.parametrize("level", LEVELS)
def test_every_separator_is_right_and_every_other_set_gets_an_open_path(level):
    for exercise in sample("separator", level, 6):
        graph, a, b = network(exercise), set(exercise.question.a), set(exercise.question.b)
        others = sorted(set(graph) - a - b)
        separators = []
        for observed in subsets(others):
            mark = exercise.mark(observed)
            assert mark.right is nx.is_d_separator(graph, a, b, set(observed))
            assert mark.reasons[0].path.is_open is not mark.right
            assert mark.reasons[0].question.given == set(observed)
            separators += [observed] * mark.right
        if level > 1:
            assert len(separators[0]) >= level - 1 and tuple(others) not in separators


def test_the_lecture_graph_has_eighteen_right_orders():
    exercise = GiveOrder(LECTURE, "order")
    right = {order for order in permutations("DEFGHI") if exercise.mark(",".join(order)).right}
    assert right == set(map(tuple, nx.all_topological_sorts(nx.DiGraph(LECTURE.edges))))
    assert len(right) == 18


@pytest.mark.parametrize("level", LEVELS)
def test_neither_the_alphabet_nor_the_drawing_gives_an_order_away(level):
    from_the_top = 0
    for exercise in sample("order", level, 40):
        nodes, positions = sorted(exercise.dag.nodes), exercise.document.positions
        assert not exercise.mark("".join(nodes)).right
        assert not exercise.mark("".join(reversed(nodes))).right
        from_the_top += exercise.mark("".join(sorted(nodes, key=lambda n: positions[n][1]))).right
    assert level == 1 or from_the_top <= 4


@pytest.mark.parametrize("level", LEVELS)
def test_any_arrangement_of_factors_is_right_and_any_changed_parent_is_wrong(level):
    for exercise in sample("factorization", level):
        graph, chance = network(exercise), Chance(level)

        def written(parents, chance=chance):
            nodes = chance.shuffled(sorted(parents))
            return " ".join(
                f"p({n}|{','.join(chance.shuffled(sorted(parents[n])))})" for n in nodes
            )

        parents = {node: set(graph.predecessors(node)) for node in graph}
        assert exercise.mark(written(parents)).right
        for other, node in permutations(graph, 2):
            mark = exercise.mark(written(parents | {node: parents[node] ^ {other}}))
            (reason,) = mark.reasons
            assert mark.right is False and reason.nodes == (node,)
            assert [set(edge) for edge in reason.missed + reason.invented] == [{other, node}]


@pytest.mark.parametrize("level", LEVELS)
def test_the_factorization_in_a_drawing_question_has_the_answer_as_its_graph(level):
    for exercise in sample("draw-graph", level):
        product = exercise.prompt.removeprefix("Draw the graph of ").rstrip(".")
        edges = [(parent, f[2]) for f in product.split() for parent in f[4:-1:2]]
        assert exercise.mark(edges).right
        for pair in permutations(exercise.dag.nodes, 2):
            assert exercise.mark(set(edges) ^ {pair}).right is False


def texts(mark):
    return [reason.text for reason in mark.reasons]


def test_a_wrong_answer_gets_its_own_reason():
    mark = IsSeparated(LECTURE, "v-structure", graphs.ask(LECTURE, "E", "G", {"D", "H"})).mark(True)
    assert [str(reason.path) for reason in mark.reasons] == ["E → H ← G"]

    mark = FindSeparated(LECTURE, "v-structure", graphs.ask(LECTURE, "G", (), "D")).mark("EF")
    assert {reason.nodes for reason in mark.reasons} == {("I",)}

    mark = FindSeparator(LECTURE, "v-structure", graphs.ask(LECTURE, "E", "G")).mark([])
    assert (mark.rule, str(mark.reasons[0].path)) == ("fork", "E ← D → G")

    mark = WriteFactorization(LECTURE, "parents").mark("p(E|D) p(G|D) p(F|E,D) p(H|E) p(I|E) p(I)")
    assert texts(mark) == [
        "D has no factor. It needs exactly one, p(D).",
        "In p(F|E,D), D is an ancestor of F but not a parent. It should be p(F|E).",
        "In p(H|E), the parent G is left out. It should be p(H|E,G).",
        "I has 2 factors. It needs exactly one, p(I|E).",
    ]

    mark = DrawGraph(LECTURE, "parents").mark(["ED", "DG", "EF", "EH", "EI", "FI"])
    assert texts(mark) == [
        "E → D points the wrong way: p(E|D) makes D a parent of E.",
        "G → H is missing: p(H|E,G) makes G a parent of H.",
        "F → I does not belong: F is not after the bar in p(I|E).",
    ]

    assert texts(GiveOrder(LECTURE, "order").mark("DEHGFI")) == ["You put H before its parent G."]


def test_answers_about_other_nodes_are_not_marked():
    question = graphs.ask(LECTURE, "E", "G")
    assert FindSeparator(LECTURE, "fork", question).mark(["E"]).right is None
    assert FindSeparated(LECTURE, "fork", question).mark(["Q"]).right is None
    assert DrawGraph(LECTURE, "parents").mark([("D", "Q")]).right is None
    assert DrawGraph(LECTURE, "parents").mark([]).right is None


def test_an_exercise_that_cannot_exist_is_refused_and_not_searched_for():
    for arguments in [("order", 4, "order"), ("d-separation", 1, "descendant"), ("?", 1, "chain")]:
        with pytest.raises(ValueError, match="no exercise"):
            generate(*arguments, seed="0")


def test_shuffles_are_even():
    chance = Chance("even")
    counts = Counter("".join(chance.shuffled("abc")) for _ in range(6000))
    assert len(counts) == 6 and all(880 < count < 1120 for count in counts.values())

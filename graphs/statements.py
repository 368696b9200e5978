"""What d-separation lets us write down about every distribution that factorizes over a graph."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from graphs.dag import Dag
from graphs.factors import Probability
from graphs.question import Nodes, known
from graphs.support.names import as_typed, by_name
from graphs.support.typeset import Labels
from graphs.undirected import independent_blocks


@dataclass(frozen=True)
class Equation:
    """A probability written as a product of others."""

    left: Probability
    right: tuple[Probability, ...]

    def latex(self, labels: Labels | None = None) -> str:
        return f"{self.left.latex(labels)} = " + r"\, ".join(p.latex(labels) for p in self.right)

    def __str__(self) -> str:
        return f"{self.left.text(' | ')} = " + " ".join(p.text(" | ") for p in self.right)


@dataclass(frozen=True)
class Independence:
    """The statement A ⊥ B | given. Build it with `independence`, which sorts the names."""

    a: tuple[str, ...]
    b: tuple[str, ...]
    given: tuple[str, ...] = ()

    def equations(self) -> tuple[Equation, Equation, Equation]:
        """p(A|B,C) = p(A|C),  p(B|A,C) = p(B|C)  and  p(A,B|C) = p(A|C) p(B|C)."""
        a, b, c = self.a, self.b, self.given
        return (
            Equation(Probability(a, by_name(b + c)), (Probability(a, c),)),
            Equation(Probability(b, by_name(a + c)), (Probability(b, c),)),
            Equation(Probability(by_name(a + b), c), (Probability(a, c), Probability(b, c))),
        )

    def __str__(self) -> str:
        a, b, given = (",".join(map(as_typed, side)) for side in (self.a, self.b, self.given))
        return f"{a} ⊥ {b}" + (f" | {given}" if given else "")


def independence(a: Iterable[str], b: Iterable[str], given: Iterable[str] = ()) -> Independence:
    """The statement for three collections of names. Whether it holds is for `d_separated`."""
    return Independence(by_name(a), by_name(b), by_name(given))


def block_product(dag: Dag, given: Nodes = ()) -> Equation:
    """p(unobserved | given) as the product over `independent_blocks`."""
    observed = by_name(known(dag, given))
    blocks = independent_blocks(dag, observed)
    return Equation(
        Probability(by_name(node for block in blocks for node in block), observed),
        tuple(Probability(by_name(block), observed) for block in blocks),
    )


def local_markov(dag: Dag) -> list[Independence]:
    """Each node is independent of its other non-descendants given its parents.

    These imply all the graph's independencies, but are far from a list of them all.
    """
    return list(iter_local_markov(dag))


def iter_local_markov(dag: Dag) -> Iterator[Independence]:
    """`local_markov` one statement at a time, to show the first few of a large graph."""
    everything = by_name(dag.nodes)
    for node in dag.order:
        related = dag.descendants(node).union([node], dag.parents(node))
        if others := tuple(other for other in everything if other not in related):
            yield Independence((node,), others, dag.parents(node))

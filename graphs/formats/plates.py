"""Plates in our notation. The edges are written as ever, between names with subscripts.

plate n = 1..N        holds every node that has n in a subscript
N = 5                 the size at which questions are asked; 3 unless it is said
plates unrolled       pictures show the copies
"""

import re
from dataclasses import dataclass, field, replace

from graphs.document import Document
from graphs.plates import Diagram, Plate
from graphs.question import ask
from graphs.support.errors import GraphError, quote
from graphs.support.subscripts import SIZE
from graphs.unrolling import shortened

LAST = rf"[0-9]{{1,9}}|{SIZE}(?:[-+][0-9]{{1,9}})?"

_START, _END = r"(?<![^\n;])[ \t]*+", r"[ \t]*+(?=[\n;#]|//|\Z)"
_PLATE = (
    r"[Pp]late ++(?P<index>[A-Za-z]) *+(?:=|in|∈) *+(?P<first>[0-9]{1,9})"
    rf" *+(?:,? *+(?:\.\.\.?|…) *+,?|:|to) *+(?P<last>{LAST})"
)
_UNCLEAR = r"(?P<unclear>[Pp]late ++\w++ *+(?:=(?!=*>)|in\b|∈|:|\{)[^\n;]*+)"
_SKIPPED = r'"(?:[^"\\\n]|\\.){0,400}+"|(?:#|//)[^\n]*+'
_STATEMENT = re.compile(
    rf"{_START}(?P<statement>{_PLATE}|(?P<size>{SIZE}) *+= *+(?P<value>[0-9]{{1,9}})"
    rf"|plates ++unrolled|{_UNCLEAR}){_END}|{_SKIPPED}"
)


@dataclass
class Said:
    plates: dict[str, Plate] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    is_rolled: bool = True


def declared_in(text: str) -> bool:
    found = _STATEMENT.finditer(text) if "late " in text else ()
    return any(match["index"] or match["unclear"] for match in found)


def split(text: str) -> tuple[str, Said]:
    """The text without its statements about plates, on the same lines, and what they say."""
    said = Said()

    def take(match: re.Match[str]) -> str:
        problem = ""
        if match["unclear"]:
            problem = "Write a plate as plate n = 1..N, and give its nodes that index, as in s_n."
        elif index := match["index"]:
            plate = Plate(index, match["last"], int(match["first"]))
            if said.plates.setdefault(index, plate) != plate:
                problem = f"Two plates have the index {quote(index)}."
        elif size := match["size"]:
            if said.sizes.setdefault(size, int(match["value"])) != int(match["value"]):
                problem = f"{quote(size)} is given two values."
        elif match["statement"]:
            said.is_rolled = False
        if problem:
            raise GraphError(problem, text.count("\n", 0, match.start()) + 1)
        return "" if match["statement"] else match[0]

    return _STATEMENT.sub(take, text), said


def read(typed: Document, said: Said) -> Document:
    """The unrolled graph. A copy on a line of its own, as in s_1 [a], is no node of the diagram."""
    diagram = Diagram(typed.dag, tuple(said.plates.values()), is_rolled=said.is_rolled)
    for plate in diagram.plates:
        if plate.index in diagram.all_sizes:
            raise GraphError(f"{quote(plate.index)} is both a plate's index and a plate's size.")
        if plate.last.isdigit() and int(plate.last) < plate.first:
            raise GraphError(f"The plate of {quote(plate.index)} ends before it starts.")
    diagram = shortened(diagram.resized(said.sizes))
    dag, rolled = diagram.unrolled, diagram.rolled
    drawn = [
        n for n in rolled.nodes if n in diagram.variables or rolled.neighbours(n) or n not in dag
    ]
    places = {n: place for n, place in typed.positions.items() if said.is_rolled and n in drawn}
    diagram = replace(diagram, rolled=rolled.subgraph(drawn), positions=places)
    for node in typed.labels.keys() - set(dag.nodes):
        raise GraphError(f"{quote(node)} stands for several nodes, so it cannot have a label.")

    def copies(names: frozenset[str]) -> frozenset[str]:
        return frozenset(copy for name in names for copy in diagram.copies(name))

    asked = typed.question
    return replace(
        typed,
        dag=diagram.unrolled,
        diagram=diagram,
        positions={n: at for n, at in typed.positions.items() if n in dag and not said.is_rolled},
        question=ask(dag, copies(asked.a), copies(asked.b), copies(asked.given)),
        latent=copies(typed.latent),
        dimensions={
            copy: typed.dimensions[name]
            for name in sorted(typed.dimensions, key=lambda name: name in dag)  # a copy's own last
            for copy in diagram.copies(name)
        },
    )


def write(diagram: Diagram) -> list[str]:
    lines = [f"plate {plate.index} = {plate.first}..{plate.last}" for plate in diagram.plates]
    lines += [f"{size} = {value}" for size, value in diagram.sizes.items()]
    return lines + ["plates unrolled"] * (not diagram.is_rolled)


def with_sizes(text: str, diagram: Diagram) -> str:
    """The text as it was typed, with the diagram's sizes in the place of its own."""
    unsaid, sizes = dict(diagram.sizes), diagram.all_sizes

    def resized(match: re.Match[str]) -> str:
        if (size := match["size"]) not in sizes:
            return match[0]
        unsaid.pop(size, None)
        before, _, after = match[0].rpartition(match["value"])
        return f"{before}{sizes[size]}{after}"

    rest = _STATEMENT.sub(resized, text).rstrip()
    return rest + "\n" + "".join(f"{size} = {value}\n" for size, value in unsaid.items())

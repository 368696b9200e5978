"""The text box after an edit on the canvas: the student's own lines stay wherever they can."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from elbo_lab.ui.graph_link import structure_text, without_numbers
from elbo_lab.views.graph import statements
from graphs import Document, GraphError, Question, parse_document
from graphs.formats import gaussians, notation, numbers, plates
from graphs.formats.detection import detect
from graphs.plates import DEFAULT_SIZE

LONGEST_KEPT = 3_000  # characters; a longer text is written anew
_ROLE_OR_PLACE = re.compile(r"^\s*(given +[^-<\s]|plates +unrolled)|\[[^\]]*\b(a|b|given|at)\b")


def structure(document: Document) -> tuple[object, ...]:
    """All that the text box says about a document, but for its numbers."""
    diagram = document.diagram
    plates = diagram and (diagram.rolled, set(diagram.plates), diagram.sizes)
    return document.dag, document.labels, document.latent, document.dimensions, plates


def rewrite(text: str, old: Document, new: Document) -> str:
    """A text for `new`, given one for `old`."""
    old, new = replace(old, values={}), replace(new, values={})
    is_own = new.has_numbers or text.strip() != structure_text(old).strip()
    if len(text) <= LONGEST_KEPT and is_own:
        reshaped = structure(old) != structure(new)
        with suppress(GraphError):  # a mistake, or a line that means nothing alone
            # One statement may be for all the copies, so a resized plate can keep them all.
            as_typed = [text] if reshaped and new.diagram else []
            for typed in chain(as_typed, statements.amended(text, old, new)):
                if _says(amended := _amend(typed, old, new) if reshaped else typed, new):
                    return amended
    return anew(text, new)


def without_roles(text: str, new: Document) -> str:
    """The text less its lines about roles and positions, if they say nothing else."""
    lines = (notation.comments(t) if _ROLE_OR_PLACE.search(t) else [t] for t in text.split("\n"))
    rest = "\n".join(line for kept in lines for line in kept)
    plain = replace(new, question=Question())
    return rest if rest != text and _is_notation(text) and _says(rest, plain) else anew(text, new)


def anew(text: str, new: Document) -> str:
    """Of a text in our notation, only the comments stay. Of a script or a table, nothing does."""
    comments = notation.comments(text)
    kept = comments if comments and _is_notation(text) else []
    return "".join(line + "\n" for line in kept) + structure_text(new)


def _is_notation(text: str) -> bool:
    with suppress(GraphError):
        return detect(plates.split(numbers.split(text)[0])[0]) == "text"
    return False


def _says(text: str, new: Document) -> bool:
    with suppress(GraphError):
        read, nodes = parse_document(text), new.dag.order
        same_graph = structure(read) == structure(new)
        plain = read.question == Question() and not read.positions
        return same_graph and plain and numbers.write(read, nodes) == numbers.write(new, nodes)
    return False


def _amend(text: str, old: Document, new: Document) -> str:
    """Keep each line of the graph that is still true. What more there is to say goes in the place
    of the first that is not, or else after the last. Statements about numbers stay."""
    needed, stated = _graph_lines(structure_text(new)), numbers.split(text)[1]
    if sum(map(len, needed)) > LONGEST_KEPT or not _is_notation(text):
        kept = "".join(each.parts["statement"] + "\n" for each in stated)
        return anew(text, without_numbers(new)) + kept
    truth = set[object]().union(*map(_facts, structure_text(without_numbers(new)).splitlines()))
    ours = set(_graph_lines(structure_text(old)))  # a text that we wrote stays as short as can be
    needless = ours - set(needed) if set(_graph_lines(text)) == ours else set()
    families = [gaussians.names_in(parts, new.dag) for parts, _ in stated if parts["normal"]]
    said: set[object] = {name for names in families for name in names}
    said |= {(parent, node) for node, *parents in families for parent in parents}
    lines: list[str] = []
    gaps, last = [], 0
    for line in text.rstrip().splitlines():
        graph, typed = numbers.split(line)
        if (facts := _facts(graph)) <= truth and line not in needless:
            lines.append(line)
            said |= facts
            last = len(lines) if facts else last
        else:
            lines += notation.comments(line)
            gaps.append(len(lines))
            lines += [each.parts["statement"] for each in typed]
    more = [line for line in needed if not _facts(line) <= said]
    keeps_order = any(line.startswith("plate ") for line in more)  # a new plate is the last
    place = max([last, *gaps]) if keeps_order else min(gaps, default=last)
    lines[place:place] = more
    return "".join(line + "\n" for line in lines)


def _graph_lines(text: str) -> list[str]:
    lines = map(str.strip, numbers.split(text)[0].splitlines())
    return [line for line in lines if line and not line.startswith(("#", "//"))]


def _facts(line: str) -> set[object]:
    """What one line says by itself, of the diagram as it is drawn."""
    rest, said = plates.split(line)
    read = notation.read(rest)
    labels = (("label", *pair) for pair in read.labels.items())
    latent = (("latent", node, "") for node in read.latent)
    dimensions = (("size", *pair) for pair in read.dimensions.items())
    sizes = (pair for pair in said.sizes.items() if pair[1] != DEFAULT_SIZE)
    return {
        *read.dag.nodes,
        *read.dag.edges,
        *labels,
        *latent,
        *dimensions,
        *said.plates.values(),
        *sizes,
    }


def merge(old: str, typed: str, fresh: str) -> str:
    """The lines of `fresh`, less those that typing took from `old`, plus those that it added."""
    if typed == old:
        return fresh
    before, mine, theirs = (dict.fromkeys(filter(None, t.split("\n"))) for t in (old, typed, fresh))
    if old == fresh or (before and before.keys().isdisjoint(mine) and old.strip() not in typed):
        return typed
    kept = [line for line in theirs if line in mine or line not in before]
    added = [line for line in mine if line not in before and line not in theirs]
    return "\n".join(kept + added) + "\n" * (typed.endswith("\n") or not added)

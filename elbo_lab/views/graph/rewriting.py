"""The text box after an edit on the canvas: the student's own lines stay wherever they can."""

import re
from contextlib import suppress
from dataclasses import replace

from elbo_lab.ui.graph_link import structure_text, without_numbers
from graphs import Document, GraphError, Question, parse_document
from graphs.formats import notation, numbers, plates
from graphs.formats.detection import detect
from graphs.plates import DEFAULT_SIZE

LONGEST_KEPT = 3_000  # characters; a longer text is written anew
_ROLE_OR_PLACE = re.compile(r"^\s*(given +[^-<\s]|plates +unrolled)|\[[^\]]*\b(a|b|given|at)\b")
_GONE = "\0"  # where a statement stood
_EMPTIED = re.compile(r"^[ \t;]*\0[\0 \t;]*$\n?|[ \t;]*\0[\0 \t;]*$|\0[ \t;]*", re.MULTILINE)


def structure(document: Document) -> tuple[object, ...]:
    """All that the text box says about a document, but for its numbers."""
    diagram = document.diagram
    plates = diagram and (diagram.rolled, set(diagram.plates), diagram.sizes)
    return document.dag, document.labels, document.latent, document.dimensions, plates


def rewrite(text: str, old: Document, new: Document) -> str:
    """A text for `new`, given one for `old`."""
    graph, statements = numbers.split(text)
    if not (statements or new.has_numbers):
        return _rewrite_graph(text, old, new)
    old, new = replace(old, values={}), replace(new, values={})
    if len(text) <= LONGEST_KEPT:
        typed = text
        if structure(old) != structure(new):
            graph, lines = _apart(graph, statements)
            graph = _rewrite_graph(graph, without_numbers(old), without_numbers(new))
            typed = "\n".join(
                [*(line for line in graph.splitlines() if line.strip("; ")), *lines, ""]
            )
            # One statement may be for all the copies, so a resized plate can keep its text.
            if new.diagram and _says(typed, new):
                return typed
        with suppress(GraphError):
            if _says(amended := _amend_statements(typed, old, new), new):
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


def _apart(graph: str, statements: list[numbers.Statement]) -> tuple[str, list[str]]:
    """The graph's text and a line for each statement, which takes the comment beside it along."""
    rest, lines = graph.split("\n"), []
    for parts, line in reversed(statements):
        lines.append(parts["statement"].rstrip(", "))
        if line and (comment := rest[line - 1].lstrip("; \t")).startswith(("#", "//")):
            lines[-1], rest[line - 1] = f"{lines[-1]}  {comment}", ""
    return "\n".join(rest), lines[::-1]


def _amend_statements(text: str, old: Document, new: Document) -> str:
    """Replace the statements whose numbers have changed where they stand, and append new ones."""
    before, fresh = _statements(old), _statements(new)
    if new.diagram and structure(old) != structure(new):
        before = {}
    placed, pieces, end = set(), [], 0
    for statement in numbers.split(text)[1]:
        parts, topic = statement.parts, _topic(statement, old, new)
        if not fresh.get(topic) or fresh[topic] != before.get(topic):
            lines = "" if topic in placed else "\n".join(fresh.get(topic, ()))
            pieces += [text[end : parts.start("statement")], lines or _GONE]
            end = parts.start("statement") + len(parts["statement"].rstrip(", " if lines else " "))
        placed.add(topic)
    kept = _EMPTIED.sub("", "".join(pieces) + text[end:]).rstrip()
    added = (line for topic, lines in fresh.items() if topic not in placed for line in lines)
    return "".join(line + "\n" for line in (kept, *added) if line)


def _topic(statement: numbers.Statement, old: Document, new: Document) -> tuple[str, str]:
    if node := numbers.subject(old, statement):
        return "p", "" if new.diagram else node
    return "q" if statement.parts["q"] else "given", ""


def _statements(document: Document) -> dict[tuple[str, str], list[str]]:
    """By topic: each node of p, and q as a whole. A p with plates is one topic too."""
    p, order = replace(document, q={}), document.dag.order
    groups = {"": order} if document.diagram else {node: (node,) for node in order}
    found = {("p", name): numbers.write(p, nodes) for name, nodes in groups.items()}
    return {
        **found,
        ("q", ""): numbers.write(replace(without_numbers(document), q=document.q), order),
    }


def _rewrite_graph(text: str, old: Document, new: Document) -> str:
    plain = structure_text(new)
    if max(len(text), len(plain)) <= LONGEST_KEPT and text.strip() != structure_text(old).strip():
        with suppress(GraphError):  # a mistake, or a line that means nothing alone
            if _is_notation(text) and _says(amended := _amend(text, plain), new):
                return amended
    return anew(text, new)


def _amend(text: str, plain: str) -> str:
    """Keep each line that is still true, and add those of `plain` that say anything more."""
    fresh = {line: _facts(line) for line in plain.splitlines()}
    truth = set[object]().union(*fresh.values())
    said: set[object] = set()
    lines = []
    for line in text.rstrip().splitlines():
        if (facts := _facts(line)) <= truth:
            lines.append(line)
            said |= facts
        else:
            lines += notation.comments(line)
    lines += [line for line, facts in fresh.items() if not facts <= said]
    return "".join(line + "\n" for line in lines)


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

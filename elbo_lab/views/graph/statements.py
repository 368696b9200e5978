"""A text's statements about numbers after an edit: those that changed are replaced in place."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from graphs import Document, GraphError
from graphs.formats import numbers, q_factors

Topic = tuple[str, str]  # "states", "p", "q" or "given", and the node that it is said of
GIVEN = ("given", "")
_GONE = "\0"  # where a statement stood
_EMPTIED = re.compile(r"^[ \t;]*\0[\0 \t;]*$\n?|[ \t;]*\0[\0 \t;]*$|\0[ \t;]*", re.MULTILINE)


def amended(text: str, old: Document, new: Document) -> Iterator[str]:
    """Texts to try, with ever more replaced: the rows that changed, their nodes' statements, and
    all. A typed statement can say more than the one that we would write for its node."""
    before, fresh = _written(old), _written(new)
    typed = [(each.parts, _topics(each, old)) for each in numbers.split(text)[1]]
    changed = {topic for topic in {*before, *fresh} if before.get(topic) != fresh.get(topic)}
    if changed and old.dag == new.dag and all(k == "p" and n in old.tables for k, n in changed):
        with suppress(GraphError):  # as for a statement about all the copies
            yield _row_by_row(text, new)
    yield _replaced(text, typed, fresh, {*changed, GIVEN})
    yield _replaced(text, typed, fresh, {*fresh, *(t for _, topics in typed for t in topics)})


def _row_by_row(text: str, new: Document) -> str:
    for each in reversed(numbers.split(text)[1]):
        if each.parts["head"]:
            start, end = each.parts.span("statement")
            text = text[:start] + numbers.restated(new, each) + text[end:]
    return text


def _written(document: Document) -> dict[Topic, list[str]]:
    found: dict[Topic, list[str]] = {}
    for each in numbers.split("\n".join(numbers.write(document, document.dag.order)))[1]:
        found.setdefault(_topics(each, document)[0], []).append(each.parts["statement"])
    return found


def _topics(statement: numbers.Statement, document: Document) -> list[Topic]:
    if factors := statement.parts["q"]:
        return [("q", name) for name in q_factors.subjects(factors, document.dag)]
    node = numbers.subject(document, statement)
    return [("states" if statement.parts["states"] else "p", node) if node else GIVEN]


def _replaced(
    text: str,
    typed: list[tuple[re.Match[str], list[Topic]]],
    fresh: Mapping[Topic, list[str]],
    changed: Collection[Topic],
) -> str:
    uses = Counter(topic for _, topics in typed for topic in topics)
    added = [topic for topic in fresh if topic in changed and topic not in uses]
    left, pieces, end = dict(fresh), [], 0
    for parts, topics in typed:
        if not any(topic in changed for topic in topics):
            continue
        lines = []
        for topic in topics:
            # A topic that is gone gives its place to a new one, as after a rename.
            heirs = (each for each in added if each[0] == topic[0] and each in left)
            lines += left.pop(topic if topic in fresh else next(heirs, topic), [])
        # A comment on one of a table's several lines is not about the lines that replace them all.
        if not lines or any(uses[topic] > 1 for topic in topics):
            lines.append(_GONE)
        pieces += [text[end : parts.start("statement")], "\n".join(lines)]
        kept = " " if lines[-1] == _GONE else ", "
        end = parts.start("statement") + len(parts["statement"].rstrip(kept))
    rest = _EMPTIED.sub("", "".join(pieces) + text[end:]).rstrip()
    more = (line for topic in added for line in left.get(topic, ()))
    return "".join(line + "\n" for line in (rest, *more) if line)

"""What goes wrong with a graph, in words meant for the person who gave it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class GraphError(ValueError):
    """Bad input. The message is plain text and may quote the user: escape it for display."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason if line is None else f"Line {line}: {reason}")
        self.reason = reason
        self.line = line


class CycleError(GraphError):
    """The edges close a directed cycle. `cycle` ends with the node it starts from."""

    def __init__(self, cycle: Sequence[str], line: int | None = None) -> None:
        self.cycle = tuple(cycle)
        shown = cycle if len(cycle) <= 30 else [*cycle[:15], "…", *cycle[-5:]]
        super().__init__(f"{' → '.join(shown)} is a cycle, and a Bayesian network has none.", line)


@contextmanager
def at_line(line: int | None) -> Iterator[None]:
    """Whatever goes wrong inside is reported with this line."""
    try:
        yield
    except GraphError as error:
        raise GraphError(error.reason, line) from None


def quote(text: str) -> str:
    """A piece of the user's input, short and printable enough for a message."""
    short = text if len(text) <= 40 else text[:39] + "…"
    return "“" + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in short) + "”"

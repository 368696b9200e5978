"""How large a graph and its file may be, and a question on its numbers."""

import math

from graphs.support.errors import GraphError

MAX_NODES = 2_000
MAX_EDGES = 10_000
MAX_BYTES = 5 * 2**20
MAX_TOKENS = 300_000  # 30 for each edge of the largest graph allowed
MAX_NESTING = 50
MAX_NAME_LENGTH = 200
MAX_STATES = 1_000
MAX_ENTRIES = MAX_BYTES // 2  # all that a file could list; one row for all can ask for far more
MAX_TABLE_PARENTS = 30
MAX_HELD = 4_000_000  # numbers in all the tables, or in one intermediate result: 32 MB
MAX_AXES = 32  # nodes in one product of factors


def check_counts(nodes: int = 0, edges: int = 0, line: int | None = None) -> None:
    if nodes > MAX_NODES:
        raise GraphError(f"The graph is over the limit of {MAX_NODES:,} nodes.", line)
    if edges > MAX_EDGES:
        raise GraphError(f"The graph is over the limit of {MAX_EDGES:,} edges.", line)


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise GraphError(f"The input is over the limit of {MAX_BYTES // 2**20} MB.")


def check_tokens(count: int, line: int | None = None) -> None:
    if count > MAX_TOKENS:
        raise GraphError(f"The input is over the limit of {MAX_TOKENS:,} names and signs.", line)


def check_tables(entries: int, parents: int, line: int | None = None) -> None:
    if entries > MAX_ENTRIES or parents > MAX_TABLE_PARENTS:
        raise GraphError(
            f"The tables are over the limit of {MAX_ENTRIES:,} numbers in all, or "
            f"{MAX_TABLE_PARENTS} parents each.",
            line,
        )


def check_nesting(depth: int, line: int | None = None) -> None:
    if depth > MAX_NESTING:
        raise GraphError(f"The input is over the limit of {MAX_NESTING} levels of nesting.", line)


def check_cost(amount: int, most: int, what: str) -> None:
    if amount > most:
        shown = f"{amount:,}" if amount < 10**12 else f"about 10^{round(math.log10(amount))}"
        raise GraphError(
            f"This question is too large to compute exactly: it needs {shown} {what}, "
            f"and the limit is {most:,}. Ask about fewer nodes, or ones with fewer ancestors."
        )

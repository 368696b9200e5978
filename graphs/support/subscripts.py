"""The terms in a name's subscripts and superscripts: x_{n,t-1} has n and t-1, and y^{(i)} has i."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache

from graphs.support.limits import check_counts

SCRIPT = re.compile(r"([_^])(?:\{([^{}]*+)\}|([^\W_]++(?:[-+]\d++)?))")
SIZE = r"[A-Za-z](?:_[A-Za-z0-9])?"  # N, or N_d
SHIFTED = re.compile(rf"({SIZE})([-+][0-9]{{1,9}})?")
NAMES_KEPT = 4096  # every edit works out the same few names many times
_TERM = re.compile(r"[^,()]+")


def rewritten(name: str, indices: Collection[str], change: Callable[[str], str]) -> str:
    """The name with each term changed. If i and j are indices, x_{ij} has two terms."""

    def term(match: re.Match[str]) -> str:
        terms = list(match[0]) if all(letter in indices for letter in match[0]) else [match[0]]
        changed = [change(each) for each in terms]
        return match[0] if changed == terms else ",".join(changed)

    def script(match: re.Match[str]) -> str:
        old = match[2] or match[3] or ""
        new = _TERM.sub(term, old)
        return match[0] if new == old else _script(match[1], new)

    return SCRIPT.sub(script, name)


def terms_of(name: str, indices: Collection[str] = ()) -> tuple[str, ...]:
    return _terms_of(name, tuple(indices))


@lru_cache(maxsize=NAMES_KEPT)
def _terms_of(name: str, indices: tuple[str, ...]) -> tuple[str, ...]:
    found: list[str] = []

    def note(term: str) -> str:
        found.append(term)
        return term

    rewritten(name, indices, note)
    return tuple(found)


@lru_cache(maxsize=NAMES_KEPT)
def with_numbers(
    name: str, indices: tuple[str, ...], numbers: tuple[tuple[str, int], ...]
) -> tuple[str, tuple[range, ...]]:
    """The name with these numbers put in and a NUL for each range, and those ranges."""
    values, spans = dict(numbers), []

    def put_in(term: str) -> str:
        if (found := span(term, values)) is not None:
            spans.append(found)
            return "\0"
        number = value(term, values)
        return term if number is None or term.isdigit() else str(number)

    return rewritten(name, indices, put_in), tuple(spans)


def letters_of(term: str) -> list[str]:
    """The indices and sizes that a term such as 1:t-1 may use."""
    return [match[1] for end in term.split(":") if (match := SHIFTED.fullmatch(end))]


def stem(name: str) -> str:
    return SCRIPT.sub("", name)


def value(term: str, values: Mapping[str, int]) -> int | None:
    """Of 3, t or t-1; None for anything else."""
    if re.fullmatch("[0-9]{1,9}", term):
        return int(term)
    match = SHIFTED.fullmatch(term)
    return values[match[1]] + int(match[2] or 0) if match and match[1] in values else None


def span(term: str, values: Mapping[str, int]) -> range | None:
    """The numbers that a term such as 1:K runs through."""
    first, last = (value(end, values) for end in term.partition(":")[::2])
    if first is None or last is None:
        return None
    check_counts(nodes=last - first + 1)
    return range(first, last + 1)


def shifted(term: str, index: str, by: int, to: str = "") -> str:
    """With t+`by` in the place of t, and then with the index called `to`."""

    def end(text: str) -> str:
        if (match := SHIFTED.fullmatch(text)) and match[1] == index:
            offset = int(match[2] or 0) + by
            return (to or index) + (f"{offset:+}" if offset else "")
        return text

    return ":".join(map(end, term.split(":")))


def with_index(name: str, index: str) -> str:
    """s becomes s_n, and x_i becomes x_{i,n}."""
    last = [match for match in SCRIPT.finditer(name) if match[1] == "_"][-1:]
    for match in last:
        terms = match[2] or match[3] or ""
        if match[2] or len(terms) == 1 or terms.isdigit():  # not wet_grass
            return name[: match.start()] + _script("_", f"{terms},{index}") + name[match.end() :]
    return f"{name}_{index}"


def without_index(name: str, index: str, indices: Collection[str]) -> str:
    gapped = rewritten(name, indices, lambda term: "\0" if term == index else term)
    closed = re.sub(r"[_^]\{\(?\x00\)?\}|\x00,|,\x00", "", gapped)
    return re.sub(r"([_^])\{([^\W_]+)\}", r"\1\2", closed) if closed != name else name


def _script(sign: str, terms: str) -> str:
    return sign + (terms if terms.isalnum() else "{" + terms + "}")

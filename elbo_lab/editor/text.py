"""The text box after an edit on the canvas: the student's own lines stay wherever they can."""

from contextlib import suppress
from functools import lru_cache

from elbo_lab.editor.link import structure_text
from graphs import Document, GraphError
from graphs.formats import notation

LONGEST_KEPT = 3_000  # characters; a longer text is written anew


def structure(document: Document) -> tuple[object, ...]:
    """All that the text box says about a document."""
    return document.dag, document.labels, document.latent


def rewrite(text: str, old: Document, new: Document) -> str:
    """A text for `new`, given one for `old`."""
    plain = structure_text(new)
    if len(text) <= LONGEST_KEPT and text.strip() != structure_text(old).strip():
        with suppress(GraphError):  # another format, or a line that means nothing alone
            amended = _amend(text, new, plain)
            if structure(notation.read(amended)) == structure(new):
                return amended
    return plain


def _amend(text: str, new: Document, plain: str) -> str:
    """Keep each line that is still true, and add the plain lines for whatever they do not say."""
    truth = _facts(new)
    kept = [line for line in text.rstrip().splitlines() if _says(line) <= truth]
    said = frozenset().union(*map(_says, kept))
    added = [line for line in plain.splitlines() if not _says(line) <= said]
    return "".join(line + "\n" for line in kept + added)


@lru_cache(maxsize=2048)
def _says(line: str) -> frozenset[object]:
    return _facts(notation.read(line))


def _facts(document: Document) -> frozenset[object]:
    labels = (("label", *pair) for pair in document.labels.items())
    latent = (("latent", node, "") for node in document.latent)
    return frozenset([*document.dag.nodes, *document.dag.edges, *labels, *latent])

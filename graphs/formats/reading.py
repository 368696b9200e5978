"""Read a graph from text, bytes or a file."""

from graphs.dag import Dag
from graphs.document import Document
from graphs.formats import notation


def parse_document(text: str, filename: str = "") -> Document:
    return notation.read(text)


def parse(text: str) -> Dag:
    return parse_document(text).dag

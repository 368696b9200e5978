"""bnlearn model strings: each node in brackets, with its parents after a bar."""

import unicodedata

from lark import Token

from graphs.document import Document
from graphs.formats.grammar import Reader
from graphs.support.errors import GraphError, quote
from graphs.support.names import check_plain


def read(text: str) -> Document:
    reader = _ModelStringReader()
    reader.run(text)
    for (parent, _), line in reader.draft.edges.items():
        if parent not in reader.described:
            raise GraphError(
                f"{quote(parent)} is a parent, but has no brackets of its own. {reader.advice}",
                line,
            )
    return reader.draft.finish("a bnlearn model string")


class _ModelStringReader(Reader):
    grammar = "bnlearn.lark"
    advice = "A model string looks like [A][B][C|A:B]."

    def __init__(self) -> None:
        super().__init__()
        self.described: set[str] = set()

    def on_name(self, name: Token) -> str:
        check_plain(
            name.strip(), name.line, f"Each pair of brackets is for one node. {self.advice}"
        )
        return self.draft.add_node(unicodedata.normalize("NFC", name.strip()), name.line)

    def on_family(self, bracket: Token, node: str, *parents: str) -> None:
        if node in self.described:
            raise GraphError(f"{quote(node)} has two pairs of brackets.", bracket.line)
        self.described.add(node)
        self.draft.add_edges(dict.fromkeys(parents), [node], bracket.line)

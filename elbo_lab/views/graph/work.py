"""One state of a student's work. Undo goes from one of these to the one before."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import graphs
from elbo_lab.ui import graph_link
from elbo_lab.views.graph import arrange, rewriting
from graphs import Document, GraphError, Point, Question
from graphs.pictures import frames
from graphs.unrolling import redrawn

MOST_NODES_DRAWN = 300
MOST_EDGES_DRAWN = 700

Value = TypeVar("Value")


@dataclass(frozen=True)
class Work:
    document: Document  # every node has a position
    text: str
    g: str  # the graph and its tables as a link has them, which is slow to write on every click
    typo: GraphError | None = None  # why `text` cannot be read; `document` is the last good one
    part: Mapping[str, Point] | None = None  # the positions of the only nodes drawn, if not all are

    @staticmethod
    def of(document: Document) -> "Work":
        """Work that starts from an example, a link or a file."""
        placed = replace(
            document,
            positions=arrange.squeeze_in(document, document.positions),
            diagram=document.diagram and frames.placed(document.diagram, document.labels),
        )
        return Work(placed, graph_link.structure_text(document), graph_link.compact_text(document))

    @property
    def drawn(self) -> Mapping[str, Point]:
        return self.document.positions if self.part is None else self.part

    @property
    def too_big_to_draw(self) -> bool:
        dag = self.document.dag
        return len(dag.nodes) > MOST_NODES_DRAWN or len(dag.edges) > MOST_EDGES_DRAWN

    @cached_property
    def query(self) -> dict[str, str]:
        query = graph_link.write(self.document, self.g)
        return query if self.part is None else {**query, "draw": "part"}

    @cached_property
    def _short_query(self) -> dict[str, str]:
        if self.document.tables and graph_link.encode_if_short(self.query) is None:
            return graph_link.packed(self.query)
        return self.query

    @cached_property
    def link(self) -> str | None:
        """The query as text, unless that is too long for a link."""
        return graph_link.encode_if_short(self._short_query)

    @cached_property
    def weight(self) -> int:
        """Roughly the bytes that it takes up in a history."""
        dag = self.document.dag
        return len(self.text) + len(self.g) + 100 * (len(dag.nodes) + len(dag.edges))

    @cached_property
    def address(self) -> dict[str, str]:
        """The link to the work, or else a name under which the browser can find its own copy."""
        if self.link is not None:
            return self._short_query
        return {"kept": hashlib.sha256(self.query["g"].encode()).hexdigest()[:12]}

    def asking(self, question: Question) -> "Work":
        return replace(self, document=replace(self.document, question=question))

    def placing(self, positions: Mapping[str, Point]) -> "Work":
        """With some nodes of the drawing moved."""
        moved = {**self.drawn, **arrange.rounded(positions)}
        if self.part is not None:
            return replace(self, part=moved)
        return replace(self, document=replace(self.document, positions=moved))

    def restructured(self, document: Document, typed: str | None = None) -> "Work":
        """With other nodes, edges or numbers. What was said about a node that is gone goes too."""
        dag, asked = document.dag, document.question
        nodes = frozenset(dag.nodes)
        pruned = Document(
            dag,
            arrange.squeeze_in(document, _only(document.positions, nodes)),
            _only(document.labels, nodes),
            Question(asked.a & nodes, asked.b & nodes, asked.given & nodes),
            document.latent & nodes,
            states=document.states,
            tables=document.tables,
            diagram=document.diagram
            and arrange.with_every_place(document.diagram, document.labels),
            values={
                n: s for n, s in document.values.items() if n in dag and s in document.states_of(n)
            },
        )
        if typed is None:
            typed = rewriting.rewrite(self.text, self.document, pruned)
        part = None if self.part is None else _only(self.part, nodes)
        return Work(pruned, typed, graph_link.compact_text(pruned), part=part)

    def typing(self, typed: str, finished: bool = True) -> "Work":
        """With what the text box now holds, which may be in any format that `graphs` reads."""
        try:
            read = graphs.parse_document(typed)
        except GraphError as typo:
            return replace(self, text=typed, typo=typo)
        arranged = read.diagram and (read.diagram.positions or not read.diagram.is_rolled)
        if read.read_as == "BIF" or arranged or read.positions or read.question != Question():
            return self._pasting(typed, read) if finished else replace(self, text=typed, typo=None)
        positions = arrange.after_typing(self.document, read)
        asked = replace(
            read, positions=positions, question=self.document.question, values=self.document.values
        )
        if read.diagram:
            diagram = arrange.plates_after_typing(self.document, read.diagram)
            question = redrawn(replace(self.document, tables={}), diagram).question
            places = positions if read.dag == self.document.dag else {}
            asked = replace(asked, diagram=diagram, question=question, positions=places)
        work = self.restructured(asked, typed)
        # Which part matters is decided anew.
        part: dict[str, Point] | None = None if self.part is None else {}
        told = replace(work.document, notes=read.notes, read_as=read.read_as)
        return replace(work, document=told, part=part)

    def _pasting(self, typed: str, read: Document) -> "Work":
        """Positions and roles move out of the text, or its next edit would set them again."""
        if not read.tables and read.positions.keys() != set(read.dag.nodes):
            positions = {**arrange.after_typing(self.document, read), **read.positions}
            read = replace(read, positions=positions)
        return replace(Work.of(read), text=rewriting.anew(typed, read))


def _only(mapping: Mapping[str, Value], nodes: frozenset[str]) -> dict[str, Value]:
    return {node: value for node, value in mapping.items() if node in nodes}

"""One visitor's editor: the work, its history, and what is being explained."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import graphs
from elbo_lab.ui import graph_link
from elbo_lab.ui.events import Event, Set, Upload
from elbo_lab.ui.form import Form
from elbo_lab.ui.view import Link, Visit
from elbo_lab.views.graph import arrange, edits, keeping, opening, plating, rewriting
from elbo_lab.views.graph.equivalence import OTHER
from elbo_lab.views.graph.events import (
    AddPlate,
    ChangeAll,
    Click,
    Dismiss,
    Edit,
    Explain,
    FollowPrevious,
    HandOver,
    Move,
    OpenExample,
    Remove,
    RemovePlate,
    Resize,
    Roll,
    Travel,
    Write,
)
from elbo_lab.views.graph.explanations import Subject, removed_so_far
from elbo_lab.views.graph.kinds import KIND_OF
from elbo_lab.views.graph.lines import Maths
from elbo_lab.views.graph.numbers.mode import Numbers
from elbo_lab.views.graph.work import Work
from graphs import CycleError, GraphError
from graphs.formats import numbers
from graphs.pictures.focus import LEGIBLE_NODES
from graphs.support.errors import quote
from graphs.support.limits import check_bytes

FEWEST_IN_PART = 14
UNDO_STEPS = 200
UNDO_WEIGHT = 20_000_000  # roughly bytes: the history of a huge graph is shorter
OVERWRITTEN = "Your text had a mistake, so it now follows the drawing. Undo brings it back."


@dataclass(frozen=True)
class Message:
    text: str
    cycle: tuple[str, ...] = ()


class Editor:
    def __init__(self, visit: Visit, form: Form) -> None:
        self.form, self.numbers = form, Numbers(form)
        self.work = opening.EMPTY
        self.past: deque[Work] = deque(maxlen=UNDO_STEPS)
        self.future: list[Work] = []
        self.explaining = Explain()
        self.message: Message | None = None
        self.framing = 0  # goes up whenever the drawing should be fitted to its frame
        self.openings = 0  # goes up with each example or file, even one that is refused
        self.open_line: int | None = None  # the line of the text that is being typed
        self.amending = False  # whether the last event went on with a step that has an address
        self.lacking: keeping.Found | None = None  # kept work whose tables are still to come
        self._visit: Visit | None = visit  # until the first address has been opened
        self._opened: tuple[Work, dict[str, str]] | None = None  # from the first address
        self._nudged: str | None = None  # the node that the last event moved by a key

    @property
    def untouched(self) -> bool:
        """Whether the work is still what the first address gave."""
        return self._opened is not None and self._opened[0] is self.work

    @property
    def address(self) -> dict[str, str]:
        """What the page's own link should say about the graph."""
        return self._opened[1] if self._opened and self.untouched else self.work.address

    @property
    def address_text(self) -> str:
        return (not self.untouched and self.work.link) or graph_link.encode(self.address)

    @property
    def shown(self) -> dict[str, str]:
        """What a link has to say of the tab."""
        tab = self.explaining.tab
        return {} if tab == Explain().tab == _usual_tab(self.address) else {"show": tab}

    @property
    def subject(self) -> Subject:
        return self._subject(self.work)

    def _subject(self, work: Work) -> Subject:
        maths = Maths(work.document)
        return Subject(work.document, work.drawn, self.explaining, maths, self.numbers, self.form)

    @property
    def mistake(self) -> GraphError | None:
        """What is wrong with the text, unless more typing on the open line may mend it."""
        typo = self.work.typo
        too_soon = typo and self.open_line and (typo.line or self.open_line) >= self.open_line
        return None if too_soon else typo

    def arrive(self, link: Link) -> None:
        """Follow the page's address, which a link or the Back button may have changed."""
        asked, problems = opening.asked_for(link), list[str]()
        tab = link.get(
            "show", "independence" if link.get("numbers") == "true" else _usual_tab(asked)
        )
        if tab in KIND_OF and tab != self.explaining.tab:
            self.explaining = Explain(tab)
            if self.work.document.rolled_up:
                self._show(self.work)
        if not self._visit and asked == self.address:
            return
        if self._visit:
            problems, self._visit = self._open(asked, self._visit), None
        else:
            visited = next((work for work in reversed(self.past) if work.address == asked), None)
            if self._opened and asked == self._opened[1]:
                visited = self._opened[0]
            work, problems = (visited, []) if visited else opening.from_link(asked)
            self._load(work)
        self.message = Message(" ".join(problems)) if problems else None

    def _open(self, asked: dict[str, str], visit: Visit) -> list[str]:
        """Kept work of another address goes under Undo, since the next edit will overwrite it."""
        found = keeping.find(visit, graph_link.encode(asked))
        self.lacking = found if found and found.tables else None
        if found and found.belongs_here:
            self.form[OTHER] = self.form[OTHER] or found.other
            self._show(found.work, refit=True)
            return []
        work, problems = opening.from_link(asked)
        if visit.figure and work.part is None:
            work = work.placing(arrange.in_a_figure(work.document))
        self._show(work, refit=True)
        self._opened = (self.work, asked)
        if found and found.work.text.strip() and found.work.query != work.query:
            self.past.append(found.work)
        return problems

    def apply(self, event: Event) -> None:
        try:
            self._dispatch(event)
        except CycleError as error:
            self.message = Message(f"That edge is refused: {error}", error.cycle)
        except GraphError as error:
            self.message = Message(str(error))

    def _dispatch(self, gesture: Event) -> None:
        event = self.numbers.interpret(
            edits.as_meant(gesture, self.work), self.work, self.explaining.tab
        )
        match event:
            case Write():
                self._write(event)
            case Travel(how="undo") if self.past:
                self.future.append(self.work)
                self._travel(self.past.pop())
            case Travel(how="redo") if self.future:
                self.past.append(self.work)
                self._travel(self.future.pop())
            case Travel() | Dismiss():
                self.message = None
            case Explain(tab=tab) if tab in KIND_OF:
                self.explaining = event
                self._show(self.work, of_copies=event.choice is not None)
            case Click(node=node):
                self._dispatch(KIND_OF[self.explaining.tab].click(self.subject, node))
            case Set():
                self.form.apply(event)
            case Remove(count=count):
                done = removed_so_far(self.work.document, self.explaining)
                self._dispatch(Explain("order", done + count))
            case OpenExample(key=key):
                self.openings += 1
                if key not in opening.examples():
                    raise GraphError(f"There is no example {quote(key)}.")
                if self.explaining.tab == Explain().tab:
                    self.explaining = Explain(_usual_tab({"example": key}))
                self._load(opening.from_example(opening.examples()[key]))
            case Upload():
                self._upload(event)
            case HandOver(files=files) if self.lacking:
                found, self.lacking = self.lacking, None
                self._add_tables(found, files)
            case _ if isinstance(event, Edit):
                self._edit(event)

    def _add_tables(self, found: keeping.Found, files: Sequence[str]) -> None:
        if found.belongs_here:
            self._show(keeping.with_tables(self.work, found.tables, files))
        elif self.past and self.past[0] is found.work:
            self.past[0] = keeping.with_tables(found.work, found.tables, files)

    def _upload(self, file: Upload) -> None:
        self.openings += 1
        try:
            check_bytes(file.size)
            self._load(opening.from_file(file.content, file.name))
        except GraphError as error:
            self.message = Message(f"{file.name}: {error}")

    def _write(self, event: Write) -> None:
        """A line's keystrokes are one step. Each is read against the work before the first, so
        that a name which is half deleted and typed again keeps its place and its role."""
        text, line, before = event.text, event.line, self.work
        if event.over is not None and event.over != before.text:
            text = rewriting.merge(event.over, text, before.text)
            line = line and text.count("\n") + 1
        if self.open_line is None:
            if text == before.text:
                return
            self._remember()
        start = self.past[-1]
        amending = self.open_line is not None and (self.amending or before.address != start.address)
        after = start.typing(text, finished=line is None)
        if after.typo:
            after = replace(before if line else start, text=text, typo=after.typo)
        moved = any(after.drawn.get(node, place) != place for node, place in before.drawn.items())
        self._show(after, refit=moved)
        self.open_line, self.amending = line, amending

    def _edit(self, edit: Edit) -> None:
        after = plating.apply(self.work, edit)
        if edit == Roll(up=True) or isinstance(edit, AddPlate):
            self.explaining = Explain()
        replated = isinstance(edit, AddPlate | RemovePlate | FollowPrevious)
        replated |= isinstance(edit, Resize) and not after.document.rolled_up
        nudged = edit.node if isinstance(edit, Move) and edit.nudge else None
        amending = nudged is not None and nudged == self._nudged
        if after != self.work and not amending:
            self._remember()  # a run of key presses on one node is one step
        overwritten = self.work.typo and after.text != self.work.text and edit != ChangeAll("clear")
        lost = plating.lost(self.work, after, edit) or edits.lost_numbers(self.work, after, edit)
        self._show(
            after,
            refit=replated or (isinstance(edit, ChangeAll) and edit.how != "observe_separator"),
        )
        if overwritten or lost:
            self.message = Message(lost or OVERWRITTEN)
        self._nudged, self.amending = nudged, amending

    def _load(self, work: Work) -> None:
        self._remember()
        self._show(work, refit=True)

    def _travel(self, work: Work) -> None:
        moved = sum(work.drawn.get(n, place) != place for n, place in self.work.drawn.items())
        self._show(work, refit=moved > 1 or len(work.drawn.keys() ^ self.work.drawn.keys()) > 1)

    def _remember(self) -> None:
        self.past.append(self.work)
        self.future.clear()
        weight = sum(work.weight for work in self.past)
        while weight > UNDO_WEIGHT and len(self.past) > 10:
            weight -= self.past.popleft().weight

    def refocus(self) -> None:
        """An input has changed, which the drawn part may have to follow."""
        focused = _focused(self.work, self.subject)
        self.framing += focused is not self.work
        self.work = focused

    def _show(self, work: Work, refit: bool = False, of_copies: bool = False) -> None:
        """Only the first tab can do without the copies, and only until a path is traced."""
        of_copies |= self.explaining.tab != Explain().tab
        if of_copies and (diagram := work.document.rolled_up):
            work = plating.showing(work, diagram.shown(diagram.positions, is_rolled=False))
        refit |= bool(work.document.rolled_up) != bool(self.work.document.rolled_up)
        focused = _focused(work, self._subject(work))
        self.framing += refit or focused is not work
        self.work, self.message = focused, None
        self.open_line, self._nudged, self.amending = None, None, False


def _usual_tab(asked: Mapping[str, str]) -> str:
    """An example that has tables, and asks nothing about sets, is there for its numbers."""
    example = opening.examples().get(asked.get("example", ""))
    if example and not (example.a or "a" in asked) and numbers.split(example.text)[1]:
        return "tables"
    return Explain().tab


def _focused(work: Work, subject: Subject) -> Work:
    """Where only a part is drawn, move it to the question and the traced path if it misses them."""
    if work.document.rolled_up:
        return work if work.part is None else replace(work, part=None)
    if work.part is None and not work.too_big_to_draw:
        return work
    document = work.document
    if len(document.dag.nodes) <= FEWEST_IN_PART and not work.too_big_to_draw:
        return replace(work, part=None)
    asked, paths = KIND_OF[subject.view.tab].focus(subject)
    traced = {node for path in paths for node in path.nodes[:LEGIBLE_NODES]}
    needed = traced | asked.a | asked.b | asked.given
    if work.part and work.part.keys() >= needed:
        return work
    most = min(max(len(needed) + 3, FEWEST_IN_PART), LEGIBLE_NODES)
    core = graphs.relevant_part(document.dag, asked.a, asked.b, asked.given, most)
    nodes = traced.union(core.nodes)
    if work.part and work.part.keys() == nodes:
        return work
    part = replace(document, dag=document.dag.subgraph(nodes))
    return replace(work, part=arrange.compact(part))

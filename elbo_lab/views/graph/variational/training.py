"""The tab "Train": what each node stands for in a dataset, and the way to the training board."""

import re
from dataclasses import dataclass, replace

from elbo_lab.ui.drawn_model import DIGITS, role_of, size_of
from elbo_lab.ui.events import Event
from elbo_lab.views.graph.editor import Editor, Message
from elbo_lab.views.graph.kind import Explanation, Subject
from elbo_lab.views.graph.lines import Line, Lines, button, line, quiet, text
from elbo_lab.views.graph.train_link import link, structure_or_fault
from elbo_lab.views.graph.variational.inputs import q_on_screen
from graphs import Document, Question, gaussians, tables
from graphs.pictures.picture import Marks
from graphs.question import known
from vae_core.structure import MAX_SETTINGS, MAX_SIZE, Role, Structure, StructureError

ROLES: dict[Role, str] = {
    "gaussian": "Gaussian",
    "category": "category",
    "row": "data",
    "label": "label",
}
NO_DATA = "Which node is one row of a dataset, such as an image? Press “data” beside it."
USUAL_SIZE = 2  # the board's, for a Gaussian that names none
MOST_LISTED = 12


@dataclass(frozen=True)
class SetRole(Event):
    node: str
    role: Role


@dataclass(frozen=True)
class ChangeSize(Event):
    node: str
    by: int


def _structure(subject: Subject) -> Structure | StructureError:
    return structure_or_fault(subject.document, q_on_screen(subject.form, subject.document))


def verdict(subject: Subject) -> list[Line]:
    if isinstance(found := _structure(subject), StructureError):
        roles = {role_of(subject.document, node) for node in subject.document.question.given}
        said = str(found) if "row" in roles or found.node else NO_DATA
        return [line("headline fails", "This model cannot be trained yet"), _set(subject, said)]
    return [
        line("headline holds", "This model can be trained"),
        text("Each factor gets a network."),
    ]


def _set(subject: Subject, sentence: str) -> Line:
    """With each subscripted name as the drawing has it."""
    dag, diagram = subject.document.dag, subject.document.diagram
    names = {
        name for name in (*dag.nodes, *(diagram.rolled.nodes if diagram else ())) if "_" in name
    }
    words = re.split(r"([,.]? )", sentence)
    return text(*(subject.maths.name(word) if word in names else word for word in words))


def _variables(document: Document) -> dict[str, list[str]]:
    """Each node as it is drawn on the rolled diagram, with its copies."""
    if not (diagram := document.diagram):
        return {node: [node] for node in document.dag.order}
    named = (node for node in diagram.rolled.order if node in diagram.variables)
    return {node: copies for node in named if (copies := diagram.copies(node))}


def tab(subject: Subject, marks: Marks) -> Explanation:
    document, found = subject.document, _structure(subject)
    variables = _variables(document)
    rows = [
        _row(subject, name, copies[0]) for name, copies in list(variables.items())[:MOST_LISTED]
    ]
    key = quiet(
        "The data is one row of a dataset, such as an image, and the label is its class. "
        "Gaussians and categories are hidden."
    )
    if isinstance(found, Structure):
        return [*link(found), Lines([*rows, key])], marks
    place = [found.node, *(name for name, copies in variables.items() if found.node in copies)]
    wrong = [node for node in place if node]
    marks = replace(
        marks, nodes=dict.fromkeys(wrong, "bad"), notes=dict.fromkeys(wrong, "not trainable")
    )
    return [Lines([*rows, key])], marks


def _row(subject: Subject, name: str, node: str) -> Line:
    document = subject.document
    own, size = role_of(document, node), size_of(document, node)
    roles = [
        button(
            SetRole(name, role),
            title,
            pressed=role == own,
            label=f"{name} is {'the' if role in ('row', 'label') else 'a'} {title}",
        )
        for role, title in ROLES.items()
    ]
    sizes = []
    if unit := {"gaussian": "dim.", "category": "states"}.get(own):
        less, more = (
            button(ChangeSize(name, by), sign, label=f"Make {name} {how}")
            for by, sign, how in ((-1, "−", "smaller"), (1, "+", "larger"))
        )
        sizes = [line("choices", less, f"{size or USUAL_SIZE} {unit}", more)]
    return line("choices role", line("who", subject.maths.name(name)), *roles, *sizes)


def apply(editor: Editor, event: SetRole | ChangeSize) -> None:
    before, said = editor.work.document, ""
    copies = _variables(before).get(event.node) or [*known(before.dag, event.node)]
    role, size = role_of(before, copies[0]), size_of(before, copies[0])
    if isinstance(event, SetRole):
        after = (
            before if event.role == role else _with_role(before, copies, event.role, len(DIGITS))
        )
        sinks = [
            c for c in _variables(after).values() if not after.dag.children(c[0]) and c != copies
        ]
        has_row = any(role_of(after, node) == "row" for node in after.question.given)
        if event.role == "label" and not has_row and len(sinks) == 1:
            after = _with_role(after, sinks[0], "row", 0)
            said = f"{sinks[0][0]} has no children, so it is now the data."
    elif role == "gaussian":
        size = min(max(1, (size or USUAL_SIZE) + event.by), MAX_SIZE)
        after = replace(before, dimensions={**before.dimensions, **dict.fromkeys(copies, size)})
    elif role == "category":
        after = _with_role(before, copies, role, min(max(2, size + event.by), MAX_SETTINGS))
    else:
        return
    editor.commit(editor.work.restructured(after))
    if any(node in before.tables or node in before.gaussians for node in copies) and not any(
        node in after.tables or node in after.gaussians for node in copies
    ):
        said += f" The numbers of {event.node} are gone. Undo takes this back."
    if said:
        editor.message = Message(said.strip())


def _with_role(document: Document, copies: list[str], role: Role, states: int) -> Document:
    """Numbers that do not suit the role are dropped."""
    asked, chosen = document.question, frozenset(copies)
    given = asked.given | chosen if role in ("row", "label") else asked.given - chosen
    discrete = role in ("category", "label")
    for node in copies:
        if discrete:
            document = gaussians.with_gaussian(document, node, None)
            if node not in document.states or role == role_of(document, node):
                document = tables.with_states(document, node, [*map(str, range(states))])
        elif node not in document.gaussians:
            made = gaussians.with_gaussian(document, node, gaussians.standard(document, node))
            document = replace(made, gaussians=document.gaussians)
    kept = {n: size for n, size in document.dimensions.items() if n not in chosen}
    return replace(
        document, dimensions=kept, question=Question(asked.a - given, asked.b - given, given)
    )

"""The price of q's shape: the best ELBO, the ascent to it, and q beside the true posterior."""

from dataclasses import replace
from typing import TYPE_CHECKING

from elbo_lab.ui.palette import ELBO, EVIDENCE, GAP
from elbo_lab.ui.parts import Part
from elbo_lab.ui.readouts import number
from elbo_lab.views.graph.events import MakeGaussian
from elbo_lab.views.graph.kind import Subject
from elbo_lab.views.graph.lines import Line, Lines, Piece, button, line, quiet, text
from elbo_lab.views.graph.numbers import beliefs
from elbo_lab.views.graph.variational.fit import FittedQ
from elbo_lab.views.graph.variational.inputs import UPDATES
from graphs import by_name
from graphs.pictures.bells import short
from graphs.pictures.picture import Marks

if TYPE_CHECKING:
    from graphs.probability import Price

MOST_VALUES = 3
MOST_LEGIBLE = 6  # bells on the canvas; with more, the panel repeats their numbers
WHY_THE_MEAN = (
    "q is fitted to all values that could be observed. An edge of q lowers the mean gap, "
    "but can raise the gap here."
)
WHAT_CLIMBS = (
    "A factor of this q does not see every observed node, so it must suit all their values at "
    "once. The ascent therefore climbs the mean ELBO."
)


def summary(subject: Subject, fit: FittedQ, tab: str) -> list[Line]:
    document, updates = subject.document, subject.form[UPDATES] if tab == "gap" else -1
    if isinstance(price := fit.at(updates), str):
        has_blanks = not (document.tables or document.states) and len(document.gaussians) < len(
            document.dag.nodes
        )
        return [quiet(price, *[button(MakeGaussian(), "Make every node Gaussian")] * has_blanks)]
    mean = fit.mean_gap if updates < 0 else None
    cells = [
        line(f"amount {quantity.key}", line("", name), line("value", number(value)))
        for quantity, name, value in (
            (EVIDENCE, "log p(observed)", price.log_evidence),
            (ELBO, "ELBO", price.elbo),
            (GAP, "gap" if mean is None else "gap here", price.gap),
        )
    ]
    which = "the best q" if price.only_optimum else "the best q found"
    said = f"For {which} of this shape" if updates < 0 else "For q at this point of the ascent"
    if unknown := by_name(fit.q.observed - document.evidence.keys()):
        where: list[Piece] = [", on average over ", *subject.maths.names(unknown, 4), "."]
    else:
        where = [", at ", *_values(subject), "."]
    lines = [line("sum", cells[0], "=", cells[1], "+", cells[2]), quiet(said, *where)]
    if mean is not None:
        value = line("amount gap mean", line("", "mean gap"), line("value", number(mean)))
        lines.append(line("sum", quiet(WHY_THE_MEAN), value))
    return lines


def _values(subject: Subject) -> list[Piece]:
    document = subject.document
    values = document.evidence | {n: short(x, 6) for n, x in document.real_evidence.items()}
    if len(values) > MOST_VALUES:
        return ["the values shown under Gap"]
    pieces = ((", ", subject.maths.name(node), f" = {values[node]}") for node in by_name(values))
    return [piece for each in pieces for piece in each][1:]


def tab(subject: Subject, fit: FittedQ, marks: Marks) -> tuple[list[Part], Marks]:
    updates = subject.form[UPDATES]
    if isinstance(price := fit.at(updates), str):
        how = (
            "Type Gaussians as s ~ N(0, 1), where the second number is the variance, "
            "or tables as p(A) = 0.3."
        )
        return [Lines([quiet(how)])], marks
    from elbo_lab.views.graph.variational.ascent import stepper  # it loads NumPy

    marks, lines = (_bells if subject.document.gaussians else _bars)(subject, price, marks)
    lines.append(_key(subject, price))
    if fit.q.ignores_observations:
        lines.append(quiet(WHAT_CLIMBS))
    return [*stepper(subject, fit, updates), Lines(lines, key="key")], marks


def _key(subject: Subject, price: "Price") -> Line:
    gaussian = subject.document.gaussians
    if not price.marginals:
        what = "a point under its bell" if gaussian else "one of its bars"
        return text(
            f"To set q beside the true posterior, give each observed node a value: pick {what}."
        )
    if gaussian:
        return quiet(
            "q is dashed and the true posterior p is filled, each with its mean ± its "
            "standard deviation. Drag an observed value."
        )
    return quiet("The bars are q, and the marks under them are the true posterior.")


def _with_cards(subject: Subject, price: "Price") -> list[str]:
    """An observed node without a value has its own posterior, so that one can be picked."""
    given = subject.document.question.given
    return [node for node in by_name(subject.drawn) if node in price.marginals or node in given]


def _bells(subject: Subject, price: "Price", marks: Marks) -> tuple[Marks, list[Line]]:
    """With a line for each hidden node, if the bells are too small to read."""
    from graphs import probability

    document, nodes = subject.document, _with_cards(subject, price)
    found = beliefs.gaussian_beliefs(document, document.evidence, nodes)
    q = {n: each for n, each in price.marginals.items() if isinstance(each, probability.Normal)}
    bells = {node: beliefs.bell_of(document, found, node, q.get(node)) for node in nodes}
    lines = [
        line("beside-p", subject.maths.name(node), *(line(*each) for each in bell.texts))
        for node, bell in bells.items()
        if node in q and len(bells) > MOST_LEGIBLE
    ]
    return replace(marks, bells=bells), lines


def _bars(subject: Subject, price: "Price", marks: Marks) -> tuple[Marks, list[Line]]:
    """With lines for each hidden node, since a bar has no room for the true posterior's number.

    Of two states the second follows from the first, and gets none.
    """
    from graphs import probability

    document, q = subject.document, price.marginals
    true = probability.true_posteriors(document)
    cards, lines = {}, []
    for node in _with_cards(subject, price):
        states = document.states_of(node)
        shares, targets = [*map(float, q.get(node, true[node]))], [*map(float, true[node])]
        every = beliefs.bars(
            states, shares, document.evidence.get(node), targets=targets if node in q else None
        )
        cards[node] = beliefs.shortened(every)
        rows = [*zip(states, targets, shares, strict=True)] if node in q else []
        for state, target, own in rows[: 1 if len(rows) == 2 else beliefs.MOST_BARS]:
            both = ("p", target), ("q", own)
            cells = (line(whose, f"{whose}: {beliefs.share(share)}") for whose, share in both)
            event = line("", subject.maths.name(node), f" = {state}")
            lines.append(line("beside-p", event, *cells))
    return replace(marks, bars=cards), lines

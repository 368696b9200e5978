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

MOST_VALUES = 2
MOST_LEGIBLE = 6  # bells on the canvas; with more, the panel repeats their numbers


def summary(subject: Subject, fit: FittedQ, tab: str) -> list[Line]:
    document, updates = subject.document, subject.form[UPDATES] if tab == "gap" else -1
    if isinstance(price := fit.at(updates), str):
        has_blanks = not (document.tables or document.states) and len(document.gaussians) < len(
            document.dag.nodes
        )
        return [quiet(price, *[button(MakeGaussian(), "Make every node Gaussian")] * has_blanks)]
    cells = [
        line(f"amount {quantity.key}", line("", name), line("value", number(value)))
        for quantity, name, value in (
            (EVIDENCE, "log p(observed)", price.log_evidence),
            (ELBO, "ELBO", price.elbo),
            (GAP, "gap", price.gap),
        )
    ]
    which = "the best q" if price.only_optimum else "the best q found"
    said = f"For {which} of this shape" if updates < 0 else "For q at this point of the ascent"
    if unknown := by_name(fit.q.observed - document.evidence.keys()):
        where: list[Piece] = [", on average over ", *subject.maths.names(unknown, 4), "."]
    else:
        where = [", at ", *_values(subject)]
    if updates < 0 and (mean := fit.mean_gap) is not None:
        where.append(f" Best means the least gap on average over all observations: {number(mean)}.")
    return [line("sum", cells[0], "=", cells[1], "+", cells[2]), quiet(said, *where)]


def _values(subject: Subject) -> list[Piece]:
    document = subject.document
    evidence = document.evidence | {n: short(x, 6) for n, x in document.real_evidence.items()}
    named = by_name(evidence)[:MOST_VALUES]
    pieces = [each for n in named for each in (", ", subject.maths.name(n), f" = {evidence[n]}")]
    return [*pieces[1:], ", and so on." if len(evidence) > MOST_VALUES else "."]


def tab(subject: Subject, fit: FittedQ, marks: Marks) -> tuple[list[Part], Marks]:
    updates = subject.form[UPDATES]
    if isinstance(price := fit.at(updates), str):
        how = (
            "Type Gaussians as s ~ N(0, 1), where the second number is the variance, "
            "or tables as p(A) = 0.3."
        )
        return [Lines([quiet(how)])], marks
    from elbo_lab.views.graph.variational.ascent import stepper  # it loads NumPy

    marks, lines = _posteriors(subject, price, marks), [_key(subject, price)]
    if len(marks.bells) > MOST_LEGIBLE:
        lines[:0] = [
            line("moments", subject.maths.name(node), *(line(*each) for each in bell.texts))
            for node, bell in marks.bells.items()
            if node in price.marginals
        ]
    if fit.q.ignores_observations:
        lines.append(
            quiet(
                "A factor of this q serves observations that it does not see, so the ascent "
                "climbs the ELBO's mean over all of them."
            )
        )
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


def _posteriors(subject: Subject, price: "Price", marks: Marks) -> Marks:
    """An observed node without a value has its own posterior, so that one can be picked."""
    from graphs import probability

    document, q = subject.document, price.marginals
    nodes = [n for n in by_name(subject.drawn) if n in q or n in document.question.given]
    if document.gaussians:
        found = beliefs.gaussian_beliefs(document, document.evidence, nodes)
        normals = {n: each for n, each in q.items() if isinstance(each, probability.Normal)}
        return replace(
            marks, bells={n: beliefs.bell_of(document, found, n, normals.get(n)) for n in nodes}
        )
    true = probability.true_posteriors(document)
    cards = {}
    for node in nodes:
        shares, targets = [*map(float, q.get(node, true[node]))], [*map(float, true[node])]
        every = beliefs.bars(
            document.states_of(node),
            shares,
            document.evidence.get(node),
            targets=targets if node in q else None,
        )
        cards[node] = beliefs.shortened(every)
    return replace(marks, bars=cards)

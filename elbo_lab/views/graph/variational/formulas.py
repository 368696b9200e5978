"""The tabs "ELBO" and "Derivation", and q's factorization."""

from elbo_lab.ui.controls import Button
from elbo_lab.ui.events import Set
from elbo_lab.ui.palette import KL, RECONSTRUCTION
from elbo_lab.ui.parts import Part, bar
from elbo_lab.ui.readouts import number
from elbo_lab.views.graph.kind import Subject
from elbo_lab.views.graph.lines import FactorLine, Line, Lines, Piece, count, line, quiet, tex
from elbo_lab.views.graph.variational.fit import FittedQ
from elbo_lab.views.graph.variational.inputs import LINES
from graphs import variational
from graphs.variational import Approximation, ElboTerm

MOST_TERMS = 60
NOT_A_KL = (
    "A term with log q in it is no KL: in q, that node comes before one of its parents in p. "
    "It can be positive."
)


def _node_of(term: ElboTerm) -> str:
    return "\n".join(dict.fromkeys([term.node, *term.copies]))


def _rest(total: int, noun: str) -> list[Line]:
    more = total - MOST_TERMS
    return [quiet(f"And {count(more, f'more {noun}')}, all in the LaTeX download.")] * (more > 0)


def terms(subject: Subject, fit: FittedQ) -> list[Part]:
    """A row for each term, with its share of the best ELBO if there are numbers."""
    every, price = variational.elbo(fit.q, subject.document.diagram).terms, fit.best
    rows: list[Line] = []
    for term in every[:MOST_TERMS]:
        sign = term.sign if rows else r"\mathcal{L} = " + term.sign.strip("+")
        colour = RECONSTRUCTION if term.form == "likelihood" else KL
        cells: list[Piece] = [tex(sign), tex(term.latex(subject.maths.labels), colour.key)]
        if not isinstance(price, str):
            cells.append(line("value", number(sum(price.terms[x] for x in term.copies))))
        rows.append(FactorLine("factor elbo-term", cells, _node_of(term)))
    notes = [quiet(NOT_A_KL)] * any(term.form == "ratio" for term in every)
    notes += [quiet("Each number includes its term's sign.")] * (not isinstance(price, str))
    return [Lines([*rows, *_rest(len(every), "term"), *notes])]


def derivation(subject: Subject, fit: FittedQ) -> list[Part]:
    steps = variational.derivation(fit.q, subject.document.diagram, subject.maths.labels)
    shown = min(subject.form[LINES], len(steps))
    lines = []
    for step in steps[:shown]:
        pieces = [r"\mathcal{L} =", *step.pieces[:MOST_TERMS]]
        lines += [
            quiet(step.reason),
            line("derived", *map(tex, pieces)),
            *_rest(len(step.pieces), "piece"),
        ]
    back = Button("Back", Set(LINES.key, str(shown - 1)), enabled=shown > 1, hands_on=True)
    on = Button(
        "Next line", Set(LINES.key, str(shown + 1)), True, shown < len(steps), hands_on=True
    )
    return [bar(back, on, Lines([quiet(f"{shown} of {len(steps)}")]), style="middle"), Lines(lines)]


def q_factors(subject: Subject, q: Approximation) -> Line:
    every = variational.elbo(q, subject.document.diagram).terms
    hidden = [term for term in every if term.form != "likelihood"]
    factors: list[Piece] = []
    for term in hidden[:MOST_TERMS]:
        products = "".join(term.sum_signs).replace(r"\sum", r"\prod")
        latex = products + term.factor("q", subject.maths.labels)
        factors.append(FactorLine("factor", [tex(latex)], _node_of(term)))
    return line("formula q", tex("q ="), *factors, *_rest(len(hidden), "factor"))

"""`elbo-lab graph --elbo`: whether a q can be exact, its ELBO, and what its shape costs."""

from collections.abc import Iterable
from typing import Any

import graphs
from graphs import variational
from graphs.formats import q_factors
from graphs.variational import Approximation


def answers(document: graphs.Document, q: Approximation) -> dict[str, Any]:
    found: dict[str, Any] = {
        "q": q.parents,
        "elbo_latex": variational.elbo(q, document.diagram).latex(document.distinct_labels),
        "can_be_exact": q.can_be_exact,
    }
    if false := q.false_assumption:
        found["witness"] = {"a": [false.a], "b": [false.b], "given": false.given}
    return found | _numbers(document, q)


def _numbers(document: graphs.Document, q: Approximation) -> dict[str, Any]:
    from graphs import probability  # it loads NumPy

    try:
        best = probability.ascent_for(document, q).best()
    except graphs.GraphError as error:
        return {"no_numbers": str(error)}
    return {
        "elbo": best.elbo,
        "log_evidence": best.log_evidence,
        "gap": best.gap,
        "terms": best.terms,
        "known_best": best.only_optimum,
        "averaged_over": graphs.by_name(q.observed - document.evidence.keys()),
    }


def report(document: graphs.Document, q: Approximation) -> Iterable[str]:
    found = answers(document, q)
    yield "\n" + " ".join(q_factors.write(*factor) for factor in q.parents.items())
    if false := q.false_assumption:
        yield f"This q assumes {false}, so in general it cannot be the true posterior."
        yield f"In p, this path is open: {false.path}"
        yield f"With the edge {' → '.join(false.mending_edge)}, q no longer assumes it."
    else:
        yield "This q can be the true posterior."
    yield found["elbo_latex"]
    if "no_numbers" in found:
        yield found["no_numbers"]
        return
    yield f"For the best q of this shape{' that was found' * (not found['known_best'])}:"
    yield "  log p(observed) = {log_evidence:.4f} = ELBO {elbo:.4f} + gap {gap:.4f}".format(**found)
    if q.ignores_observations and document.evidence:
        yield "Best means the least gap on average over all observations, not at these alone."
    if vague := found["averaged_over"]:
        yield f"These are means over the model's own values of {', '.join(vague)}."

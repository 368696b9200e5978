"""Numbers on a graph: probability tables, exact inference, and independence measured."""

from graphs.elimination import Elimination, eliminate, good_order
from graphs.probability.dependence import (
    TOO_SMALL,
    Comparison,
    Sides,
    compare,
    is_independent,
    mutual_information,
    sides,
)
from graphs.probability.inference import factor_values, marginal
from graphs.probability.junction import ImpossibleEvidenceError, Posteriors, posteriors
from graphs.probability.network import (
    Network,
    made_up_network,
    network_for,
    network_of,
    random_network,
)
from graphs.probability.sampling import agreeing, histograms, sample

__all__ = [
    "TOO_SMALL",
    "Comparison",
    "Elimination",
    "ImpossibleEvidenceError",
    "Network",
    "Posteriors",
    "Sides",
    "agreeing",
    "compare",
    "eliminate",
    "factor_values",
    "good_order",
    "histograms",
    "is_independent",
    "made_up_network",
    "marginal",
    "mutual_information",
    "network_for",
    "network_of",
    "posteriors",
    "random_network",
    "sample",
    "sides",
]

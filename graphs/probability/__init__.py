"""Numbers on a graph: probability tables, exact inference, and independence measured."""

from graphs.probability.dependence import (
    TOO_SMALL,
    Comparison,
    Sides,
    compare,
    is_independent,
    mutual_information,
    sides,
)
from graphs.probability.inference import marginal
from graphs.probability.network import Network, network_of, random_network

__all__ = [
    "TOO_SMALL",
    "Comparison",
    "Network",
    "Sides",
    "compare",
    "is_independent",
    "marginal",
    "mutual_information",
    "network_of",
    "random_network",
    "sides",
]

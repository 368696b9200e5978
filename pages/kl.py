"""KL divergence: as a sum, as an area, as something to minimise, and as maximum likelihood."""

from elbo_lab.lessons.kl import continuous, discrete, likelihood, two_humps
from elbo_lab.widgets.layout import sections

sections(
    "kl_view",
    {
        "Discrete": discrete.show,
        "Continuous": continuous.show,
        "Two humps": two_humps.show,
        "Maximum likelihood": likelihood.show,
    },
)

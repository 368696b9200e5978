"""The ELBO: the bound for one observation, where it comes from, and learning from a dataset."""

from elbo_lab.lessons.elbo import dataset, derivation, one_observation
from elbo_lab.widgets.layout import sections

sections(
    "elbo_view",
    {"Bound": one_observation.show, "Derivation": derivation.show, "Dataset": dataset.show},
)

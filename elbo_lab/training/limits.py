"""The size of run that a server allows, whether asked for by widget, link, upload or saved run."""

from typing import NamedTuple

from elbo_lab.runs.job import JobError
from vae_core.settings import Settings


class SizeLimits(NamedTuple):
    parameters: int
    draws_per_step: int

    def check(self, settings: Settings, width: int) -> None:
        """Raise `JobError` if a run on observations of this width would be too large."""
        if (weights := settings.weight_count(width)) > self.parameters:
            raise JobError(
                f"This network has {weights:,} weights, and this server allows "
                f"{self.parameters:,}. It needs smaller hidden layers."
            )
        if (draws := settings.batch_size * settings.samples) > self.draws_per_step:
            raise JobError(
                f"Batch size × L is {draws:,}, and this server allows {self.draws_per_step:,}. "
                "One of them needs to be lower."
            )

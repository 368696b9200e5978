"""The latent map beside a close-up of the true posterior, with q and q* on it."""

from typing import Any

from elbo_lab.inside.components import drawing

_show = drawing(__file__)


def show(**data: Any) -> None:
    _show("inside.posterior", data)

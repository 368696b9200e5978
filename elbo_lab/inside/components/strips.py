"""Rows of decoded pictures, perhaps beside the latent map with the path that they follow."""

from typing import Any

from elbo_lab.inside.components import drawing

_show = drawing(__file__)


def show(name: str, **data: Any) -> None:
    _show(f"inside.strips.{name}", data)

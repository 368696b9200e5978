"""o → encoder → s = μ + σ·ε → decoder → p(o|s), with real values. An image can be drawn on."""

from typing import Any

from elbo_lab.inside.components import drawing

_show = drawing(__file__)


def show(**data: Any) -> None:
    _show("inside.schema", data)

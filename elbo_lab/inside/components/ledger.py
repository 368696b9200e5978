"""log p(o) = ELBO + gap for one observation, over a bar that splits the gap."""

from typing import Any

from elbo_lab.inside.components import drawing

_show = drawing(__file__)


def show(**data: Any) -> None:
    _show("inside.ledger", data)

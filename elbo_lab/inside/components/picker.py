"""A row of test observations to choose from, with a box for any other's number."""

from typing import Any

from elbo_lab.inside.components import drawing

_show = drawing(__file__)


def show(field: str, **data: Any) -> None:
    _show(f"inside.pick.{field}", {"field": field, **data})

"""A point to drag over the latent map or the decoded grid, and what it decodes to."""

from collections.abc import Mapping
from typing import Any

from elbo_lab.inside.components import drawing, last_gesture

KEY = "inside.plane"
_show = drawing(__file__)


def show(backdrop: Mapping[str, Any], **data: Any) -> bool:
    """Draw, and say whether a drag is under way. If so the browser has the backdrop already."""
    dragging = bool(last_gesture(KEY).get("values", {}).get("over") == backdrop["id"])
    _show(KEY, {"backdrop": None if dragging else backdrop, **data})
    return dragging

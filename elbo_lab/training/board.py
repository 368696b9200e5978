"""Everything on the page that moves, as one element that is composed once for all who watch."""

import json
import threading
from collections.abc import Callable, Sequence
from typing import Any

from elbo_lab.components import component
from elbo_lab.runs import controls
from elbo_lab.runs.job import Frame
from elbo_lab.runs.run import Run
from elbo_lab.training import curves, readouts, spaces
from elbo_lab.training.bench import Bench, card, names

_mount = component(__file__, isolate_styles=False)
_composing = threading.Lock()


def board(bench: Bench, preview: Frame | None = None, status: str = "") -> None:
    """Draw a bench's runs. `preview` stands in for a current run that has no frame yet."""
    _mount(key="train_board", data=[board_json(bench, preview, status)])


def fed_board(
    first: str,
    feed: str,
    *,
    copy_to: str,
    on_copy: Callable[[], None],
    on_end: Callable[[], None],
) -> None:
    """Draw `first`, and then whatever the browser keeps fetching from the address `feed`.

    Given a new address `copy_to`, the browser fetches the saved run and puts it there.
    """
    data = [first, feed, copy_to]
    _mount(key="train_board", data=data, on_copied_change=on_copy, on_ended_change=on_end)


def board_json(bench: Bench, preview: Frame | None = None, status: str = "") -> str:
    run = bench.current
    kept = [other for other in bench.kept.values() if card(other).shown and other.frame]
    status = status or controls.status(run)
    columns = bench.owner.notes.get("train_columns", (0, 1))
    stamp = [(r.id, r.frames) for r in [run, *kept] if r], status, columns
    frame = (run and run.frame) or preview or None
    with _composing:
        held = bench.owner.notes.get("train_board")
        if held is None or held[0] != stamp or held[1] is not frame:
            composed = compose(run, kept, frame or {}, status, columns)
            held = bench.owner.notes["train_board"] = stamp, frame, _json(composed)
        return str(held[2])


def _json(data: dict[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def compose(
    run: Run | None, kept: Sequence[Run], frame: Frame, status: str, columns: tuple[int, int]
) -> dict[str, Any]:
    """Return what board.js draws. A part that the frame has nothing for is left empty."""
    revision = run.id if run else -1
    kept_names = names([*kept, run] if run else kept)
    own_name = kept_names.pop() if run else ""
    kept_curves = {
        name: other.frame["curves"]
        for name, other in zip(kept_names, kept, strict=True)
        if other.frame
    }
    own_curves = frame.get("curves") if run or not kept else None
    settings = card(run).settings if run else frame.get("settings")
    scattered, mapped = "points" in frame, "map" in frame
    drawn_curves = None
    if own_curves or kept_curves:
        drawn_curves = curves.training_curves(own_curves, own_name, kept_curves, revision)
    return {
        "equation": readouts.elbo_equation(frame),
        "gapEquation": readouts.gap_equation(frame),
        "progress": readouts.progress(frame, status),
        "note": card(run).note if run else "",
        "remarks": readouts.remarks(frame),
        "texts": {
            "run": readouts.summary(settings) if settings else "",
            "unit": f"on test data, in nats per {readouts.things(frame).removesuffix('s')}",
            "gap": readouts.gap_basis(frame),
            "active": readouts.active_dimensions(frame),
            "scatter": "The model's p(o) over the data" if "density" in frame else "Data and model",
            "map": _map_caption(frame),
        },
        "pictures": None if scattered else frame.get("pictures", {}),
        "keptSamples": [
            {"name": name, "picture": other.frame["pictures"]["samples"]}
            for name, other in zip(kept_names, kept, strict=True)
            if other.frame and "pictures" in other.frame
        ],
        "charts": {
            "curves": drawn_curves,
            "gap": curves.gap_chart(frame, revision, height=128 if scattered else 222),
            "scatter": spaces.observations(frame, columns, revision) if scattered else None,
            "map": spaces.latent_map(frame, revision) if mapped else None,
            "bars": spaces.kl_bars(frame, revision) if mapped else None,
        },
    }


def _map_caption(frame: Frame) -> str:
    latent = len(frame.get("kl_per_dimension", ()))
    if latent > 2:
        return f"two busy dimensions of {latent}"
    return "μ, one row per class" if latent == 1 else "μ by class; ring: the prior's 2σ"

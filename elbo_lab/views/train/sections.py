"""The parts around the board that only the live page has."""

from collections.abc import Sequence

from elbo_lab.runs.run import State
from elbo_lab.ui.controls import Button, Download, FilePicker, Switch
from elbo_lab.ui.events import Press
from elbo_lab.ui.parts import Box, Part, Popover, Text, bar
from elbo_lab.views.train.around import prose, what_to_watch
from elbo_lab.views.train.bench import MOST_KEPT, Bench
from elbo_lab.views.train.cards import card, names
from elbo_lab.views.train.choices import summary
from vae_core.settings import FIELDS, Settings, labels

MOST_SAVED = 80 * 2**20  # bytes


def menu(offered: Sequence[str]) -> list[Part]:
    entries = [Button(title, Press(f"demonstrate {title}")) for title in offered]
    return [Popover("Demonstrations", entries, menu=True)] if entries else []


def more_epochs(bench: Bench, settings: Settings) -> int:
    """How many to offer a run that has finished: as many again."""
    run = bench.current
    if run and run.state is State.FINISHED and card(run).settings == settings:
        room = int(FIELDS["epochs"].high) - settings.epochs
        return min(settings.epochs, room) if bench.continues(settings) else 0
    return 0


def what_start_does(bench: Bench, settings: Settings) -> list[Part]:
    """Say so if that is not simply to go on."""
    refusal, run = bench.refusal(settings), bench.current
    tableless = settings.dataset == "csv" and (bench.table.unread or not bench.table.run)
    parts: list[Part] = [Text(refusal, "warning", "alert")] if refusal and not tableless else []
    if run is None:
        return parts
    own, table, reading = card(run).settings, card(run).table, bench.table.reading
    if bench.continues(settings):
        if own != settings:
            parts.append(
                Text(f"Press Start to extend this run to {settings.epochs:,} epochs.", "info")
            )
        return parts + what_to_watch(card(run).note)
    old, new = labels([own, settings])
    if table and reading and settings.dataset == "csv" and table != reading.origin:
        old, new = table.title, reading.origin.title
        if old == new:
            old, new = "its table", "the new table"
    offer: list[Part] = [prose("keeps" if refusal else "begins", old=old, new=new)]
    if own != settings:
        offer.append(Button("Put the settings back", Press("put back")))
    return [*parts, bar(*offer, style="middle offer")]


def comparison(bench: Bench) -> Part:
    kept = bench.kept
    named = names([*kept.values(), *bench.together()[:1]])
    rows: list[Part] = []
    for (slot, run), name in zip(kept.items(), named, strict=False):
        noted = card(run)
        row = [
            Switch(f"show {slot}", name, noted.shown, summary(noted.settings), tick_box=True),
            Button("Bring back", Press(f"bring {slot}")),
            Button("Forget", Press(f"forget {slot}"), discards=True),
        ]
        rows.append(Box(row, "line middle kept", key=slot))
    about = f"Sets it aside, with its curves still drawn. Up to {MOST_KEPT} can be kept."
    keep = Button(
        "Keep this run", Press("keep"), enabled=bench.worth_keeping(), help=about, hands_on=True
    )
    return Box([Text("Compare runs", "heading", "heading"), *rows, keep], key="comparison")


def files(bench: Bench) -> list[Part]:
    run = bench.current
    ready = run is not None and run.frame is not None and run.state is not State.LOST
    return [
        Text("Save and load", "heading", "heading"),
        bar(Download("save", "Save run", ready), Download("history", "Download curves", ready)),
        FilePicker("saved", "Load a saved run", MOST_SAVED, "Choose a file, or drop it here"),
    ]

"""Train a VAE live, and watch the ELBO, its two terms and the gap move."""

from concurrent.futures import wait
from dataclasses import replace
from functools import partial

from elbo_lab import course
from elbo_lab.runs import presenter
from elbo_lab.runs.desk import Desk, service, status
from elbo_lab.runs.job import JobError
from elbo_lab.runs.run import PRESENTING
from elbo_lab.ui import links, nested
from elbo_lab.ui.changes import Sketch
from elbo_lab.ui.controls import Button
from elbo_lab.ui.events import Event, Press, Set, Tick, Upload
from elbo_lab.ui.parts import Box, Part, Text, bar, stack
from elbo_lab.ui.view import File, Lane, Link, Poll, RefusalError, Scene, View, Visit
from elbo_lab.views.train import around, choices, own_table, presenting, sections, timeline, watch
from elbo_lab.views.train.bench import Bench, NoRoomError, preview_recipe
from elbo_lab.views.train.board import board
from elbo_lab.views.train.cards import card
from elbo_lab.views.train.demonstrations import Demonstration, demonstrations
from elbo_lab.views.train.showing import Showing
from elbo_lab.views.train.timeline import showing
from elbo_lab.views.train.watch import WatchView as WatchView  # for hosting.registry to find
from vae_core.errors import SettingsError
from vae_core.notebook import notebook
from vae_core.settings import FIELDS, Settings, suggested_epochs

PATIENCE = 10  # seconds that a gesture waits for the table or the saved run before it
DOWNLOADS = {"save": "save", "history": "curves_csv"}  # the job's method for each


class TrainView(View):
    name = "train"
    pure = False
    lane = Lane.WAITING
    most_uploaded = sections.MOST_SAVED

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._desk = Desk(visit)
        self._settings = Settings()
        self._epochs_chosen = False  # or else they are our suggestion, and follow the data
        self._table = own_table.TableSection()
        self._watching: dict[str, str] = {}  # the watch link by which the visitor came
        self._question: tuple[str, Event] | None = None  # and the gesture that waits for a yes
        self._cursor = self._wrong_key = self._host = ""

    @property
    def _bench(self) -> Bench:
        return watch.bench_of(self._desk.visitor)

    def follow(self, link: Link) -> None:
        given = {name: link[name] for name in ("replica", "watch") if name in link}
        self._watching = given if link.get("watch") else {}
        query = choices.in_link(link)
        bench, self._epochs_chosen = self._bench, "epochs" in query
        if query:
            self._settings, problems = choices.from_query(query)
            self.notices += [f"In the link: {problem}" for problem in problems]
        else:
            run = bench.current
            self._settings = card(run).settings if run else bench.limits.fitted(Settings())

    def names(self) -> set[str]:
        """Without the whole scene, which would start a worker."""
        panels = {"equation", "curves", "observations", "latent_map", "timeline", "remarks"}
        return {*panels, "charts", "numbers", *nested.names([self._toolbar(self._bench)])}

    # Gestures

    def apply(self, event: Event) -> None:
        if isinstance(event, Tick):
            self._cursor = event.cursor
            timeline.tick(self._bench)
            return
        question, self._question, bench = self._question, None, self._bench
        if event == Press("make room") and question:
            event, bench = question[1], replace(bench, displacing=True)
        try:
            match event:
                case Set(key=key, value=value):
                    self._set(bench, key, value)
                case Press(key=key):
                    self._press(bench, key)
                case Upload():
                    self._upload(bench, event)
                case _:
                    super().apply(event)
        except NoRoomError as question_text:
            self._question = str(question_text), event
        except (JobError, SettingsError) as error:
            raise RefusalError(str(error)) from error

    def _set(self, bench: Bench, key: str, value: str) -> None:
        if key in FIELDS:
            self._settings = self._settings.changed({key: value})
            if key == "dataset":
                self._settings = replace(self._settings, epochs=choices.usual(value).epochs)
            if key in ("dataset", "epochs"):
                self._epochs_chosen = key == "epochs"
        elif key.startswith("table"):
            if key.startswith(("table use", "table label")):
                self._wait(bench)
            self._table.set(bench, key, value)
        elif key in around.AXES and value.isdecimal():
            bench.notes.columns = around.with_column(bench.notes.columns, key, int(value))
        elif run := bench.kept.get(key.removeprefix("show ")):
            card(run).shown = value == "true"
            timeline.renew(bench)
        elif key == around.MOMENT and value.isdecimal() and len(value) < 13:
            self._wait(bench)
            timeline.go_to(bench, int(value))
        elif key == around.WHOLE:
            bench.notes.whole_start = value == "true"
        elif key == "host":
            self._host = value
        elif key == "presenter key":
            self._wait(bench)
            self._wrong_key = presenter.sign_in(bench.owner, value, self.visit)
            if not self._wrong_key and bench.owner.runs:
                bench.aside("Getting ready to present", partial(presenter.move_runs, bench.owner))

    def _press(self, bench: Bench, key: str) -> None:
        if key not in ("pause", "stop watching"):
            self._wait(bench)
        if key == "go on" and (more := sections.more_epochs(bench, self._settings)):
            self._set(bench, "epochs", str(self._settings.epochs + more))
            key = "start"
        match key.split(" ", 1):
            case ["start" | "pause" | "step" | "reset"]:
                self._desk.press(key, bench.slots, partial(bench.prepare, self._settings))
                if key != "pause":
                    bench.notes.past = None
            case ["play"]:
                timeline.play_or_stop(bench)
            case ["now"]:
                bench.notes.past = None
            case ["demonstrate", title] if shown := demonstrations(bench.limits).get(title):
                self._demonstrate(bench, shown)
            case ["keep"]:
                bench.keep()
            case ["bring", slot] if slot in bench.kept:
                self._settings = bench.bring_back(slot)
            case ["forget", slot] if slot in bench.kept:
                service().remove(bench.owner, slot)
            case ["put", "back"] if bench.current:
                self._settings = card(bench.current).settings
            case ["go", "back"] if bench.current:
                bench.table.adopt(bench.current)
            case ["stop", "presenting"]:
                service().stop_presenting(bench.owner)
            case ["stop", "watching"]:
                self._watching = {}

    def _demonstrate(self, bench: Bench, shown: Demonstration) -> None:
        if shown.file:
            self._load(bench, shown.file.read_bytes(), shown.title)
            return
        bench.begin(shown.runs)
        self._settings = shown.runs[-1]
        for run in bench.together():
            card(run).note = shown.note
            service().start(run)

    def _upload(self, bench: Bench, file: Upload) -> None:
        self._wait(bench)
        most = own_table.MOST_BYTES if file.key == "csv" else sections.MOST_SAVED
        if file.size > most:
            raise RefusalError(f"{file.name} is larger than the {most // 2**20} MB allowed.")
        if file.key == "csv":
            self._table = own_table.TableSection()
            bench.aside(f"Reading {file.name}", partial(bench.table.read, file.content, file.name))
        else:
            self._watching = {}
            self._load(bench, file.content, file.name)

    def _load(self, bench: Bench, saved: bytes, name: str) -> None:
        def load() -> Settings:
            try:
                return bench.load(saved, name)
            except JobError as error:
                raise JobError(f"{name} was not loaded. {error}") from None

        bench.displaced()  # any question comes first
        bench.aside(f"Loading {name}", load)

    def _wait(self, bench: Bench) -> None:
        """Gestures take effect in their order, so one that needs the runs waits for slow work."""
        if (pending := bench.notes.pending) and not wait([pending.work], PATIENCE).done:
            raise RefusalError(f"{pending.doing} takes a while. Try again when that is done.")
        self._collect(bench)

    def _collect(self, bench: Bench) -> None:
        """Take in what has come of slow work, if it is done."""
        if not (pending := bench.notes.pending) or not pending.work.done():
            return
        bench.notes.pending, table = None, bench.table.frame
        if isinstance(outcome := pending.work.result(), str):
            self.notices.append(outcome)
        elif outcome:
            self._settings, self._epochs_chosen = outcome, True
        elif table and table.data and self._settings.dataset == "csv" and not self._epochs_chosen:
            self._settings = replace(self._settings, epochs=suggested_epochs(table.train_rows))

    def file(self, key: str) -> File:
        bench = self._bench
        try:
            if key == "notebook":
                self._wait(bench)
                # It runs elsewhere, so our limits do not apply.
                write = bench.table.notebook if self._settings.dataset == "csv" else notebook
                written = write(self._settings, notation=course.current().notation)
                return File(*around.FILES[key], written)
            if key not in DOWNLOADS or bench.current is None:
                return super().file(key)
            return File(*around.FILES[key], bench.current.ask(DOWNLOADS[key]))
        except JobError as error:
            raise RefusalError(str(error)) from error

    # The scene

    def scene(self) -> Scene:
        cursor, self._cursor, bench = self._cursor, "", self._bench
        if self._watching:
            return Scene(watch.page(self._watching), self._watching, keep=self._desk.keep())
        self._collect(bench)
        pending = bench.notes.pending
        poll = self._desk.poll(*bench.slots, waiting=pending is not None)
        shown, previewing = self._showing(bench)
        if previewing:
            poll = self._desk.poll(*bench.slots, waiting=True)
        if shown.playing:
            poll = Poll(around.SECONDS, busy=True)
        table = self._table.parts(bench) if self._settings.dataset == "csv" else []
        above = self._toolbar(bench), stack(*table), stack(*self._messages(bench))
        offered = {title: each.runs for title, each in demonstrations(bench.limits).items()}
        drawn = board(shown, timeline.controls(shown), around.frozen_offer(offered))
        left = sections.comparison(bench), around.prose("things to try")
        sketch = Sketch([*above, drawn, around.below(shown, left, sections.files(bench))])
        poll = poll and replace(poll, cursor=sketch.cursor)
        link = choices.to_query(self._settings)
        return Scene(sketch.since(cursor), link, poll, self._desk.keep())

    def _toolbar(self, bench: Bench) -> Part:
        settings, run = self._settings, bench.current
        anew = not run or not bench.continues(settings) or card(run).settings != settings
        parts = [
            self._desk.buttons(*bench.slots, anew=anew),
            Box(choices.inputs(settings), "in-line", key="settings"),
            *sections.menu(list(demonstrations(bench.limits))),
            *presenting.panel(bench.owner, self.visit, self._wrong_key, self._host),
            links.SHARE,
        ]
        if more := sections.more_epochs(bench, settings):
            label = f"Train {more:,} more epoch{'s' * (more > 1)}"
            parts.append(Button(label, Press("go on"), primary=True))
        return Box(parts, "line toolbar")

    def _messages(self, bench: Bench) -> list[Part]:
        parts = self._desk.trouble(*bench.slots)
        if self._desk.lost(PRESENTING):
            parts.append(Text(presenting.ENDED, "warning", "alert"))
        if pending := bench.notes.pending:
            parts.append(Text(f"{pending.doing}…", "info afloat", "status"))
        if self._question:
            yes = Button("Forget it and go on", Press("make room"), discards=True)
            asked = Text(self._question[0], role="alert"), yes, Button("Cancel", Press("cancel"))
            parts.append(bar(*asked, style="middle warning afloat"))
        return parts + sections.what_start_does(bench, self._settings)

    def _showing(self, bench: Bench) -> tuple[Showing, bool]:
        """What the board shows, and whether an untrained model's picture is still on its way."""
        run = bench.current
        said = status(next((each for each in bench.together() if each.active), run))
        wanted = card(run).settings if run else self._settings
        if wanted.dataset == "csv" and not run:
            table = None if bench.table.unread else bench.table.frame
            said = said if table else "Upload a table, then press Start"
            return showing(bench, None, said, table=table), False
        if (run and run.frame) or wanted.dataset == "csv" or bench.refusal(wanted):
            return showing(bench, run, said), False
        preview = self._desk.preview(preview_recipe(wanted))
        return showing(bench, run, said, preview), preview is None

"""The lesson on a static site: its two runs open trained, and their buttons replay them."""

import math
from dataclasses import astuple, dataclass, replace

from elbo_lab.runs.job import Frame
from elbo_lab.ui import recordings
from elbo_lab.ui.controls import Button
from elbo_lab.ui.events import Event, Press, Tick
from elbo_lab.ui.parts import Part, Text, bar
from elbo_lab.ui.view import Poll, Scene, Visit
from elbo_lab.views.sequences import encoders, pendulum
from elbo_lab.views.sequences.page import Page
from vae_core.sequences.linear_gaussian import LinearChain

INDEX = "sequences/index"
FRAME_SECONDS = 0.25
RECORDED = "This run is a recording: nothing trains in your browser."
NOT_RECORDED = "No run was recorded for this model. What you see is exact, and needs no training."


@dataclass(frozen=True)
class Replay:
    """A recorded run, with a frame at each place from 0 to `last`."""

    name: str
    model: LinearChain | None  # the pendulum has none
    last: int


class RecordedSequences(Page):
    name = "sequences"
    actions = {"recorded model": lambda view: view.go_to_nearest_model()}

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._places: dict[Replay, int] = {}
        self._playing: Replay | None = None

    def apply(self, event: Event) -> None:
        super().apply(event)
        if not (replay := self._replay()):
            return
        place, playing = self._place(replay), self._playing == replay
        match event:
            case Press("start"):
                place, playing = place % replay.last, True
            case Press("pause"):
                playing = False
            case Press("step"):
                place, playing = (place + 1) % (replay.last + 1), False
            case Press("reset"):
                place, playing = 0, False
            case Tick() if playing:
                place += 1
        self._places[replay] = place
        self._playing = replay if playing and place < replay.last else None

    def scene(self) -> Scene:
        playing = self._playing and self._playing == self._replay()
        return replace(super().scene(), poll=Poll(FRAME_SECONDS, busy=True) if playing else None)

    def five_encoders(self) -> list[Part]:
        if replay := self._replay():
            return encoders.show(self, *self._at(replay))
        back = bar(Button("Back to the recorded model", Press("recorded model"), primary=True))
        controls = [back, Text("Not trained", "caption", "status")]
        return encoders.show(self, None, controls, [self._note(NOT_RECORDED)])

    def pendulum(self) -> list[Part]:
        replay = self._replay()
        assert replay
        return pendulum.show(self, *self._at(replay))

    def go_to_nearest_model(self) -> None:
        here = astuple(encoders.model_of(self))
        models = (replay.model for replay in recordings.load(INDEX) if replay.model)
        encoders.set_model(self, min(models, key=lambda model: math.dist(astuple(model), here)))

    def _replay(self) -> Replay | None:
        """The run on the screen."""
        if self[self.section] == "The graph":
            return None
        model = None if self[self.section] == "Pendulum" else encoders.model_of(self)
        return next((each for each in recordings.load(INDEX) if each.model == model), None)

    def _place(self, replay: Replay) -> int:
        """The page opens on the trained run. A figure, as when it is live, waits for Start."""
        return self._places.get(replay, 0 if self.visit.figure else replay.last)

    def _at(self, replay: Replay) -> tuple[Frame, list[Part], list[Part]]:
        """Where it stands: its frame, its controls and a remark."""
        place, playing = self._place(replay), self._playing == replay
        buttons = bar(
            Button("Start", Press("start"), primary=True, enabled=not playing, hands_on=True),
            Button("Pause", Press("pause"), enabled=playing, hands_on=True),
            Button("Step", Press("step")),
            Button("Reset", Press("reset"), enabled=place > 0, hands_on=True),
        )
        ends = {0: "Ready: press Start", replay.last: "Finished: Start replays it"}
        status = "Replaying" if playing else ends.get(place, "Paused")
        controls = [buttons, Text(status, "caption", "status")]
        return recordings.load(f"{replay.name}/{place}"), controls, [self._note(RECORDED)]

    def _note(self, what: str) -> Part:
        what += "" if self.visit.figure else " To train it yourself, take the notebook below."
        return recordings.note(what, self.name, self.link())

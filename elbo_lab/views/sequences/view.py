"""A lesson whose last two sections each have a run, which belongs to the tab."""

from dataclasses import replace

from elbo_lab.runs.desk import Desk, service, status
from elbo_lab.runs.job import Recipe
from elbo_lab.ui.changes import Sketch
from elbo_lab.ui.events import Event, Press, Tick
from elbo_lab.ui.parts import Part, Text
from elbo_lab.ui.view import Lane, Link, Scene, Visit
from elbo_lab.views.sequences import encoders, pendulum
from elbo_lab.views.sequences.page import Page

SLOTS = {"Five encoders": "encoders", "Pendulum": "pendulum"}
CLEARED = "A new model needs new encoders. Press Start to train them."


class Sequences(Page):
    name = "sequences"
    lane = Lane.WAITING

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.desk = Desk(visit)
        self._cursor = ""

    def follow(self, link: Link) -> None:
        super().follow(link)
        names_a_model = any(slider.key in link for slider in encoders.SLIDERS)
        if self[self.section] != "Five encoders" and not names_a_model:
            for run in self.desk.runs("encoders"):  # its model stays on the sliders
                encoders.set_model(self, run.recipe.options["model"])

    def apply(self, event: Event) -> None:
        slot = SLOTS.get(self[self.section])
        match event:
            case Tick(cursor):
                self._cursor = cursor
            case Press(key) if slot and key not in self.actions:
                recipe = self._encoders_recipe() if slot == "encoders" else pendulum.RECIPE
                self.desk.press(key, [slot], lambda: [self.desk.open(slot, recipe)])
            case _:
                super().apply(event)

    def scene(self) -> Scene:
        slot = SLOTS.get(self[self.section])
        blank = slot == "pendulum" and not self.desk.preview(pendulum.RECIPE)
        poll = self.desk.poll(slot, waiting=blank) if slot else None
        sketch, cursor, self._cursor = Sketch(super().scene().parts), self._cursor, ""
        poll = poll and replace(poll, cursor=sketch.cursor)
        return Scene(sketch.since(cursor), self.link(), poll, draft=self.desk.keep())

    def five_encoders(self) -> list[Part]:
        self._encoders_recipe()
        service().preview(encoders.recipe(encoders.USUAL))  # so that a worker is warm by Start
        run = self.desk.visitor.runs.get("encoders")
        return encoders.show(self, run.frame if run else None, *self._controls("encoders"))

    def pendulum(self) -> list[Part]:
        run = self.desk.visitor.runs.get("pendulum")
        frame = (run and run.frame) or self.desk.preview(pendulum.RECIPE)
        return pendulum.show(self, frame, *self._controls("pendulum"), run.id if run else -1)

    def _controls(self, slot: str) -> tuple[list[Part], list[Part]]:
        state = Text(status(self.desk.visitor.runs.get(slot)), "caption", "status")
        return [self.desk.buttons(slot), state], self.desk.trouble(slot)

    def _encoders_recipe(self) -> Recipe:
        """For the model on the sliders. A run that was fitted to another model is dropped."""
        wanted = encoders.recipe(encoders.model_of(self))
        if any(run.recipe != wanted for run in self.desk.runs("encoders")):
            service().remove(self.desk.visitor, "encoders")
            self.notices.append(CLEARED)
        return wanted

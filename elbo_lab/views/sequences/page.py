"""The lesson's sections and inputs, which are the same live and recorded."""

from abc import abstractmethod

from elbo_lab.ui.lesson import Lesson
from elbo_lab.ui.parts import Part
from elbo_lab.views.sequences import encoders, pendulum, unrolled


class Page(Lesson):
    section_key = "sequences_view"
    sections = {  # noqa: RUF012
        "The graph": unrolled.show,
        "Five encoders": lambda view: view.five_encoders(),
        "Pendulum": lambda view: view.pendulum(),
    }
    inputs = (*unrolled.INPUTS, *encoders.SLIDERS, encoders.SEED, pendulum.FILM)
    pure = False

    @abstractmethod
    def five_encoders(self) -> list[Part]: ...

    @abstractmethod
    def pendulum(self) -> list[Part]: ...

"""A lesson is a form with sections, each a function from the form's values to parts."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from elbo_lab.ui import links
from elbo_lab.ui.controls import Button, Choice, Input, NumberBox, Slider
from elbo_lab.ui.events import Event, Press, Set, Tick
from elbo_lab.ui.form import Form
from elbo_lab.ui.parts import Box, Part, aside, bar, row
from elbo_lab.ui.view import Lane, Poll, Scene, Visit
from vae_core.lessons import Gaussian

FRAME_SECONDS = 1 / 12
MOST_SKIPPED = 5  # a slow network drops frames, but never the whole film

Inputs = Sequence[Input[Any]]


class Lesson(Form):
    section_key: ClassVar[str]
    sections: ClassVar[Mapping[str, Callable[[Any], Sequence[Part]]]]
    section: ClassVar[Choice]
    lane = Lane.DRAWING

    def __init_subclass__(cls) -> None:
        if "sections" in vars(cls):  # or else it has inherited this input too
            titles = tuple(cls.sections)
            cls.section = Choice(cls.section_key, "Section", titles[0], titles, labelled=False)
            cls.inputs = (cls.section, *cls.inputs)
        seeds = (each for each in cls.inputs if isinstance(each, Seed))
        cls.actions = {**cls.actions, **{s.key: partial(_next_seed, s) for s in seeds}}

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._frame: int | None = None  # of the film that the browser is playing
        self._changed: set[str] = set()  # the inputs that have changed since the last scene
        self._poll: Poll | None = None
        self.origin = ""
        """Where a film began, if the inputs no longer tell. The next gesture clears it."""

    def apply(self, event: Event) -> None:
        before, self.origin = self.link(), ""
        if isinstance(event, Tick):
            shown, _, self.origin = event.cursor[:100].partition(" ")
            ahead = round(min(MOST_SKIPPED, max(1, event.seconds / FRAME_SECONDS)))
            self._frame = (int(shown) if shown.isdecimal() else 0) + ahead
        super().apply(event)
        self._changed |= {key for key, _ in before.items() ^ self.link().items()}

    def play(self, inputs: Inputs, frames: Callable[[], int]) -> int:
        """Which frame to draw of a film that is made from these inputs. The others follow.

        A change to one of them rewinds it, without asking for its `frames`: a drag does not pay
        for films that nobody sees. Any other gesture finds it at its end.
        """
        frame = 0
        if not self._changed & {each.key for each in (self.section, *inputs)}:
            last = frames() - 1
            if self._frame is None or self._frame >= last:
                return last
            frame = self._frame
        self._poll = Poll(FRAME_SECONDS, f"{frame} {self.origin}", busy=True)
        return frame

    def scene(self) -> Scene:
        title, titles, self._poll = self[self.section], list(self.sections), None
        tabs = self.control(self.section) if len(titles) > 1 else Box([])
        menus = aside(bar(tabs, links.SHARE, style="apart"))
        parts = [menus, Box(self.sections[title](self))]
        for following in titles[titles.index(title) + 1 :][:1]:
            go_on = Set(self.section_key, following)
            parts.append(aside(Button(f"Next section: {following} →", go_on, to_top=True)))
        return Scene(parts, self.link(), self._poll)


class Seed(NumberBox[int]):
    """The seed that lets a link repeat a lesson's random numbers."""

    def __init__(self, key: str) -> None:
        super().__init__(key, "Seed", 0, 0, 9999, 1)

    def controls(self, form: Form) -> Part:
        box = NumberBox(self.key, self.label, form[self], self.low, self.high, self.step)
        return bar(box, Button("Draw again", Press(self.key), primary=True))


def _next_seed(seed: Seed, form: Form) -> None:
    form[seed] = (form[seed] + 1) % (seed.high + 1)


def count_slider(key: str, label: str, default: int) -> Slider[int]:
    """A number of draws from 1 to 10,000, on a logarithmic scale."""
    counts = [digit * 10**power for power in range(4) for digit in (1, 2, 5)] + [10_000]
    return Slider(key, label, default, counts[0], counts[-1], 1, stops=counts)


class GaussianSliders:
    """Sliders for a mean within ±reach and a standard deviation, side by side."""

    def __init__(
        self,
        name: str,
        keys: tuple[str, str],
        default: Gaussian,
        *,
        reach: float,
        widths: tuple[float, float],
    ) -> None:
        self.mean = Slider(keys[0], f"Mean μ of {name}", default.mean, -reach, reach, 0.05)
        self.std = Slider(keys[1], f"Width σ of {name}", default.std, *widths, 0.05)
        self.inputs: Sequence[Input[float]] = (self.mean, self.std)

    def value(self, form: Form) -> Gaussian:
        return Gaussian(form[self.mean], form[self.std])

    def controls(self, form: Form) -> Part:
        return row(*map(form.control, self.inputs), style="together controls")

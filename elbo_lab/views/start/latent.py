"""The bundled run's latent space to drag a point over. A static site has the opening pictures
ready, and so fetches NumPy only when the point moves."""

from dataclasses import dataclass

from elbo_lab.ui import recordings
from elbo_lab.ui.controls import NumberBox
from elbo_lab.ui.parts import Part
from elbo_lab.ui.readouts import number

REACH, OPENING = 2.5, (1.36, -0.91)
ACROSS = NumberBox("s1", "Across", OPENING[0], -REACH, REACH, 0.01)
UP = NumberBox("s2", "Up", OPENING[1], -REACH, REACH, 0.01)


@dataclass(frozen=True)
class Latent(Part):
    backdrop: str | None
    """Left out where the browser has it already."""
    reach: float
    s: tuple[float, float]
    picture: str
    caption: str


def show(s: tuple[float, float], *, with_backdrop: bool) -> Latent:
    backdrop, picture = recordings.load("start/opening") if recordings.source else (None, None)
    if s != OPENING or not picture:
        from elbo_lab.views.start import digits

        backdrop, picture = backdrop or digits.backdrop(REACH), digits.digit(s)
    caption = f"({number(s[0], 2)}, {number(s[1], 2)})"
    return Latent(backdrop if with_backdrop else None, REACH, s, picture, caption)

"""What the front page takes from the bundled run's file, which a browser cannot read."""

from collections.abc import Iterator, Sequence

from elbo_lab.views.start import digits
from elbo_lab.views.start.latent import OPENING, REACH


def record(queries: Sequence[str]) -> Iterator[tuple[str, object]]:
    yield "start/decoder", digits.bundled()
    yield "start/opening", (digits.backdrop(REACH), digits.digit(OPENING))

"""Practice: the sets of questions, the score, the printed sheet and the views of the page."""

from pathlib import Path

from elbo_lab import assets

STYLE = assets.style(Path(__file__).with_name("page.css"))

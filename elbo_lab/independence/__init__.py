"""Independence in numbers: the three-variable page, and the editor's check."""

from pathlib import Path

from elbo_lab import assets

STYLE = assets.style(Path(__file__).with_name("page.css"))

"""A folder for each page: its Python, scripts, style and prose. None imports another."""

from importlib import import_module
from importlib.util import find_spec

from elbo_lab.ui import recordings
from elbo_lab.ui.view import View


def of_page(page: str) -> dict[str, type[View]]:
    """A page's views by name. They are imported on first use, since one of them brings torch."""
    folder = f"{__name__}.{page.replace('-', '_')}"
    played = recordings.source and find_spec(f"{folder}.recorded")
    module = import_module(f"{folder}.{'recorded' if played else 'view'}")
    return {
        found.name: found
        for found in vars(module).values()
        if isinstance(found, type) and issubclass(found, View) and "name" in vars(found)
    }

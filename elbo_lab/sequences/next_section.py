"""Begin the next section at its top. Streamlit scrolls up for a new page only."""

from elbo_lab.components import component

_mount = component(__file__, isolate_styles=False)


def start_at_top() -> None:
    _mount(key="lab_top")

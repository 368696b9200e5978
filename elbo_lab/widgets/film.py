"""Play an optimiser's path, so that it can be watched moving."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

FRAME_SECONDS = 1 / 12
MOST_SKIPPED = 5  # a busy server drops frames, but never the whole film


@dataclass
class _Playhead:
    story: object
    position: float = 0.0
    moved_at: float = field(default_factory=time.monotonic)

    def advance(self) -> None:
        now = time.monotonic()
        self.position += min((now - self.moved_at) / FRAME_SECONDS, MOST_SKIPPED)
        self.moved_at = now


def play(name: str, story: object, frames: int, draw: Callable[[int], None]) -> None:
    """Draw frames 0, 1, … in turn and stay on the last. A different `story` starts over."""
    key, last = f"film:{name}", frames - 1
    if key not in st.session_state or st.session_state[key].story != story:
        st.session_state[key] = _Playhead(story)
    playhead: _Playhead = st.session_state[key]

    @st.fragment(run_every=FRAME_SECONDS)
    def moving() -> None:
        if playhead.position >= last:
            st.rerun()  # to put `still` in this fragment's place, which stops its timer
        draw(int(playhead.position))
        playhead.advance()

    @st.fragment  # in the same place as `moving`, so that the charts are kept
    def still() -> None:
        draw(last)

    if playhead.position < last:
        moving()
    else:
        still()

"""Things that Streamlit does wrong for us, and has no setting for."""

import time
from typing import Any

from streamlit import net_util
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.media_file_manager import MediaFileManager

DOWNLOAD_GRACE = 60  # seconds

_request_rerun = AppSession.request_rerun
_unused_files = MediaFileManager._get_inactive_file_ids


def _rerun_minding_clicks(session: AppSession, client_state: ClientState | None) -> None:
    """Keep a timer's ticks from undoing or repeating the visitor's own clicks.

    A tick is skipped while the session's last run is under way or being sent. Streamlit would start
    a new run and throw away what the last one has not yet sent. On a busy server that can leave
    half a page after Start, with no timer to mend it.

    A tick that falls between a click and its message carries the click too, so that is taken out.
    """
    if client_state and client_state.is_auto_rerun:
        if session._scriptrunner or not session._browser_queue.is_empty():
            return
        states = client_state.widget_states.widgets
        for click in [state for state in states if "trigger" in (state.WhichOneof("value") or "")]:
            states.remove(click)
    _request_rerun(session, client_state)


def _long_unused_files(files: MediaFileManager) -> set[str]:
    """Spare a download's file, and the callable behind a button just redrawn, for a while.

    Streamlit deletes both as soon as a run or two have ended in *any* session. In a hall that is
    sooner than a browser can ask for them. Here a made-up session goes on using them.
    """
    sessions, now = files._files_by_session_and_coord, time.monotonic()
    sessions.pop("grace", None)
    used = {name for held in sessions.values() for name in held.values()}
    records: dict[str, Any] = {name: vars(file) for name, file in files._file_metadata.items()}
    records.update(files._deferred_callables)
    for name in records.keys() - used:
        if now < records[name].setdefault("unused_since", now) + DOWNLOAD_GRACE:
            sessions["grace"][name] = name
    return _unused_files(files)


def apply() -> None:
    AppSession.request_rerun = _rerun_minding_clicks  # type: ignore[method-assign, assignment]
    MediaFileManager._get_inactive_file_ids = _long_unused_files  # type: ignore[method-assign, assignment]
    # To judge a request from an unknown origin, Streamlit asks outside hosts for this machine's
    # addresses.
    for look_up in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, look_up, lambda: None)

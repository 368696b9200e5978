"""Two things that Streamlit does wrong for us, and has no setting for."""

from streamlit import net_util
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession

_request_rerun = AppSession.request_rerun


def _rerun_unless_busy(session: AppSession, client_state: ClientState | None) -> None:
    """Skip a timer's tick while the session's last run is still under way or being sent.

    Streamlit would start a new run and throw away what the last one has not yet sent. On a busy
    server that can leave half a page after Start, with no timer to mend it.
    """
    busy = session._scriptrunner or not session._browser_queue.is_empty()
    if not (busy and client_state and client_state.is_auto_rerun):
        _request_rerun(session, client_state)


def apply() -> None:
    AppSession.request_rerun = _rerun_unless_busy  # type: ignore[method-assign, assignment]
    # To judge a request from an unknown origin, Streamlit asks outside hosts for this machine's
    # addresses.
    for look_up in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, look_up, lambda: None)

from types import SimpleNamespace

import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from elbo_lab import mends


def test_an_unused_download_is_kept_for_a_minute_and_then_freed(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(mends, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(MediaFileManager, "_get_inactive_file_ids", mends._long_unused_files)
    files = MediaFileManager(MemoryMediaFileStorage("/media"))

    def sweep_at(seconds):
        clock.now = seconds
        for _ in range(3):
            files.remove_orphaned_files()

    old = files.add_deferred(lambda: b"old", "text/plain", "the button")
    sweep_at(0)
    sweep_at(1000)  # the minute starts only when the button is replaced
    new = files.add_deferred(lambda: b"new", "text/plain", "the button")
    sweep_at(1000)
    made = files.execute_deferred(old).rpartition("/")[2]
    sweep_at(1000)
    sweep_at(1059)
    assert files.read_file(made).content == b"old"

    sweep_at(1061)
    assert files.read_file(made) is None
    with pytest.raises(MediaFileStorageError):
        files.execute_deferred(old)
    assert files.execute_deferred(new)

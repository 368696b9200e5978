import time


def until(condition, seconds=120):
    """Wait for something that another process or thread brings about, and return it."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result

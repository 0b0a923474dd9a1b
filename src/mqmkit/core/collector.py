"""Python's cycle collector, set for this work. Only our own processes call this, never the library."""

import atexit
import gc


def collect_rarely() -> None:
    """Rows and records come by the million and hold no cycles, yet by default each 700 start a search for some."""
    gc.set_threshold(50_000, 5, 5)
    atexit.register(gc.freeze)  # or the exit searches every module, twice

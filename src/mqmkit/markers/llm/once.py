"""Let the first of several threads do a piece of work, and the others have its result."""

import threading
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class Once(Generic[T]):
    """A thread must settle all that it has claimed before it waits for anything, or two could wait for each other."""

    def __init__(self) -> None:
        self._known: dict[str, T | Future[T]] = {}
        self._lock = threading.Lock()

    def claim(self, key: str) -> Future[T] | None:
        """None if the work falls to the caller, who then calls `settle` or `abandon`; else its result to be."""
        with self._lock:
            if key not in self._known:
                self._known[key] = Future()
                return None
            known = self._known[key]
        if isinstance(known, Future):
            return known
        done: Future[T] = Future()
        done.set_result(known)
        return done

    def settle(self, key: str, result: T, *, keep: bool) -> None:
        """Give the result to those who wait and, if it is kept, to all who come later."""
        with self._lock:
            waiting = self._known.pop(key)
            if keep:
                self._known[key] = result  # a future weighs more than most results
        assert isinstance(waiting, Future)
        waiting.set_result(result)

    def abandon(self, key: str, error: BaseException) -> None:
        with self._lock:
            waiting = self._known.pop(key)
        assert isinstance(waiting, Future)
        waiting.set_exception(error)

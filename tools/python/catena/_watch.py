"""The engine's watching of logs, which calls back, as a generator."""
import sys
import threading
from collections.abc import Generator
from queue import Queue

from . import _native
from .results import Finding


def follow(model: bytes, files: list[bytes], fields: list[str], from_end: bool
           ) -> Generator[Finding, None, None]:
    """Reads in a thread of its own, which waits while findings are not taken."""
    items: Queue[Finding | Exception | None] = Queue(1000)
    stop = threading.Event()

    def read() -> None:
        try:
            _native.watch(model, files, fields, from_end, items.put, stop.is_set)
        except Exception as error:
            items.put(error)
        finally:
            items.put(None)

    threading.Thread(target=read, daemon=True).start()
    ended = False
    try:
        while (item := items.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item
        ended = True
    finally:
        stop.set()
        # While Python exits, the thread runs no more.
        while not ended and not sys.is_finalizing() and items.get() is not None:
            pass

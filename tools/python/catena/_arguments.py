"""Python's values as the native module takes them."""
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from .errors import UsageError

Text: TypeAlias = str | bytes
Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Option: TypeAlias = str | int | float | bool | list[str] | None
OnProgress: TypeAlias = Callable[[int, int | None], object]
Item = TypeVar("Item")


def encoded(text: Text) -> bytes:
    if isinstance(text, str):
        return text.encode("utf-8", "surrogateescape")
    if isinstance(text, bytes):
        return text
    raise TypeError(f"a text is a str or bytes, not {type(text).__name__}")


def all_encoded(texts: list[Any]) -> list[bytes]:
    try:
        return list(map(str.encode, texts))  # with no Python call for each
    except (TypeError, UnicodeEncodeError):
        return list(map(encoded, texts))


def path_of(path: Path) -> bytes:
    name = os.fsencode(path)
    if not name or b"\0" in name:
        raise UsageError(f"{path!r} is no path")
    return name


def paths_of(files: Path | Iterable[Path]) -> list[bytes]:
    if isinstance(files, (str, bytes, os.PathLike)):
        return [path_of(files)]
    return [path_of(file) for file in files]


def options_of(options: Mapping[str, Option]) -> list[tuple[str, str]]:
    """Keyword arguments as the engine's options.

    True is a switch, and a list repeats its option. False and None are left out.
    """
    pairs = []
    for name, given in options.items():
        values: list[object] = [*given] if isinstance(given, (list, tuple)) else [given]
        pairs += [(name.replace("_", "-"), "" if value is True else str(value)) for value in values
                  if value is not None and value is not False and value != ""]
    return pairs


def chunks(items: Iterable[Item], size: int = 1024) -> Iterator[list[Item]]:
    if isinstance(items, (str, bytes)):
        raise TypeError("this takes many texts, such as a list of them, and not one")
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def _batches(texts: Iterable[Text]) -> Iterator[list[bytes]]:
    """Large enough that the GIL is seldom needed, unless the texts are slow to come."""
    batch: list[bytes] = []
    size, due = 0, time.monotonic() + 0.1
    try:
        for text in texts:
            batch.append(encoded(text))
            size += len(batch[-1])
            if size >= 1 << 16 or time.monotonic() > due:
                full, batch = batch, []
                yield full
                size, due = 0, time.monotonic() + 0.1
    except (Exception, KeyboardInterrupt):
        if batch:
            yield batch  # what was taken from an iterator cannot be taken again
        raise
    if batch:
        yield batch


def feed_of(texts: Text | Iterable[Text] | None) -> Callable[[], list[bytes]] | None:
    if texts is None:
        return None
    batches = _batches([texts] if isinstance(texts, (str, bytes)) else texts)
    return lambda: next(batches, [])

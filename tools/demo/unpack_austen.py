"""Usage: unpack_austen.py Rdata.rdb FOLDER. Writes each novel of janeaustenr as a text file."""

import io
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

STRING_VECTOR = 16
LATIN1_FLAG = 1 << 14


def records(database: bytes) -> Iterator[bytes]:
    """An R lazy-load database is zlib streams, each behind its 4-byte unpacked length."""
    while database:
        stream = zlib.decompressobj()
        yield stream.decompress(database[4:])
        database = stream.unused_data


def lines(record: bytes) -> Iterator[str]:
    """Reads a vector of strings in R's XDR serialisation."""
    source = io.BytesIO(record.removeprefix(b"X\n"))

    def number() -> int:
        return int.from_bytes(source.read(4), "big", signed=True)

    version = number()
    source.read(8)  # the versions of R that wrote it and that can read it
    if version == 3:
        source.read(number())  # the name of the writer's encoding
    if number() & 0xFF != STRING_VECTOR:
        sys.exit("janeaustenr holds something other than lines of text")
    for _ in range(number()):
        encoding = "latin-1" if number() & LATIN1_FLAG else "utf-8"
        yield source.read(max(0, number())).decode(encoding)


def main(database: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for record in records(database.read_bytes()):
        novel = list(lines(record))
        name = novel[0].lower().replace(" and ", "").replace(" ", "")
        (folder / f"{name}.txt").write_text("\n".join(novel) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

"""The benchmarks' real text, from the data folder and from Debian's packages."""
import gzip
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path

NOVELS = ["sensesensibility", "prideprejudice", "emma", "northangerabbey", "persuasion"]


@dataclass
class Split:
    name: str
    train: Path
    test: Path
    bound: int = 5  # the best for the paper's learner


def save(name, text):
    Path(name).write_bytes(text)
    return Path(name)


def austen(data):
    books = data / "austen"
    text = b"".join((books / f"{name}.txt").read_bytes() for name in NOVELS)
    return Split("Austen", save("austen.txt", text), books / "mansfieldpark.txt", 4)


def reuters(data):
    months = data / "reuters21578/months"
    text = b"".join((months / f"1987-0{month}.txt").read_bytes() for month in (2, 3, 4))
    return Split("Reuters", save("reuters.txt", text), months / "1987-06.txt")


def japanese():
    pages = sorted(Path("/usr/share/man/ja").glob("*/*.gz"))
    return b"".join(gzip.decompress(page.read_bytes()) for page in pages if not page.is_symlink())


def dictionary():
    return gzip.decompress(Path("/usr/share/dictd/gcide.dict.dz").read_bytes())


def linux(folder="", size=-1, *options):
    """The start of the files in one folder of the kernel's source."""
    command = ["tar", "-xOf", "/usr/src/linux-source-6.1.tar.xz", *options,
               f"linux-source-6.1/{folder}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as tar:
        text = tar.stdout.read(size)
        tar.kill()
    return text


def large():
    """The kernel's generated lists of registers are left out, as they teach next to nothing."""
    with zipfile.ZipFile("/usr/lib/jvm/openjdk-17/src.zip") as java:
        return b"".join([dictionary(), *map(java.read, java.namelist()),
                         linux("", -1, "--exclude=*/amd/include/asic_reg")])


def spread_split(name, text, size, held_out):
    """Of the first `size` bytes, holds out about `held_out`, in 40 runs of lines spread evenly."""
    parts = ([], [])
    start = 0
    for run in range(1, 41):
        stop = min(size, len(text)) * run // 40
        for part, end in zip(parts, (stop - held_out // 40, stop)):
            end = max(text.rfind(b"\n", 0, end) + 1, start)
            part.append(text[start:end])
            start = end
    return Split(name, save("spread.train", b"".join(parts[0])),
                 save("spread.test", b"".join(parts[1])))

"""Usage: bench.py BIN DATA [austen|reuters|gcide|default|budget|paper]..."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

NOVELS = ["sensesensibility", "prideprejudice", "emma", "northangerabbey", "persuasion"]
DICTIONARY = "/usr/share/dictd/gcide.dict.dz"
MPIRUN = ("mpirun --allow-run-as-root --oversubscribe "
          "--mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo").split()
BUDGET = ["--memory", "128M"]
PAPER = ["--preset", "paper"]
DEFAULT: list[str] = []
COSTS = {"default": DEFAULT, "budget": BUDGET, "paper": PAPER}


class Run(NamedTuple):
    output: str
    seconds: float
    peak_mb: float


def run(*command: str | Path) -> Run:
    start = time.monotonic()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return Run(output, time.monotonic() - start, usage.ru_maxrss * 1024 / 1e6)


def megabytes(path: str) -> float:
    files = [Path(path), *Path(path).rglob("*")]
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def split_dictionary() -> None:
    """Holds out one block of 8 KB in a hundred, and deals the others to two halves."""
    with (gzip.open(DICTIONARY) as source, open("test", "wb") as test, open("all", "wb") as train,
          open("half0", "wb") as even, open("half1", "wb") as odd):
        for number, lines in enumerate(iter(lambda: source.readlines(8192), [])):
            for file in [test] if number % 100 == 50 else [train, odd if number % 2 else even]:
                file.writelines(lines)


def compare(name: str, train: list[Path], test: Path, options: list[str]) -> None:
    run("cattrain", "one", *train, "-q", *options)
    run(*MPIRUN, "-n", "4", "cattrain-mpi", "four", *train, "-q", *options)
    scores = []
    for model in "one", "four":
        run("catstore", "verify", model)
        scored = run("cateval", model, test, "-q", "--json", "--keys-every", "1000000")
        scores.append(json.loads(scored.output))
        shutil.rmtree(model)
    cells = []
    for measure in "matching", "coverage", "bits_per_byte":
        one, four = (score[measure] for score in scores)
        cells.append(f"{one:.3f} → {four:.3f} ({four / one - 1:+.1%})" if one else "")
    row(name, f"`{' '.join(options)}`" if options else "default", *cells)


def quality(data: Path, names: list[str]) -> None:
    row("corpus", "settings", "matching", "coverage", "bits per byte")
    novels, months = data / "austen", data / "reuters21578/months"
    for options in DEFAULT, PAPER:
        if "austen" in names:
            compare("Austen", [novels / f"{novel}.txt" for novel in NOVELS],
                    novels / "mansfieldpark.txt", options)
        if "reuters" in names:
            compare("Reuters", [months / f"1987-0{month}.txt" for month in (2, 3, 4)],
                    months / "1987-06.txt", options)
    if "gcide" in names:
        compare("GCIDE", [Path("all")], Path("test"), BUDGET)


def costs(settings: list[list[str]]) -> None:
    row("settings", "a shard learns, MB/s", "its model, MB", "merging two, s", "the result, MB",
        "peak memory, MB", "cattrain, s", "two ranks, s")
    train = ["cattrain", "-q", "--threads", "1"]
    with open("half0", "rb") as half:
        Path("sample").write_bytes(half.read(5_000_000))
    for options in settings:
        run(*train, "v", "sample", *options)
        learning = sum(run(*train, f"m{i}", f"half{i}", "--vocabulary-from", "v").seconds
                       for i in range(2))
        merging = run("catstore", "merge", "m", "m0", "m1", "-q")
        alone = run(*train, "one", "all", *options)
        job = run(*MPIRUN, "-n", "2", "cattrain-mpi", "two", "all", "-q", *options)
        row(f"`{' '.join(options)}`" if options else "default",
            f"{megabytes('all') / learning:.1f}", f"{megabytes('m0'):.0f}",
            f"{merging.seconds:.2f}", f"{megabytes('m'):.0f}", f"{merging.peak_mb:.0f}",
            f"{alone.seconds:.1f}", f"{job.seconds:.1f}")
        for model in "v", "m0", "m1", "m", "one", "two":
            shutil.rmtree(model)


def main() -> None:
    tools, data, *parts = sys.argv[1:]
    if not data:
        sys.exit("give the data folder, as in: make bench-cluster DATA=folder")
    os.environ["PATH"] = f"{Path(tools).resolve()}:{os.environ['PATH']}"
    folder = Path(data).resolve()
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        split_dictionary()
        if names := [name for name in ("austen", "reuters", "gcide") if not parts or name in parts]:
            quality(folder, names)
        if timed := [options for name, options in COSTS.items() if not parts or name in parts]:
            costs(timed)


if __name__ == "__main__":
    main()

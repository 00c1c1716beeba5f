"""Usage: bench.py BIN DATA [austen|reuters|gcide|default|budget|paper]..."""

import gzip
import os
import sys
import tempfile
from pathlib import Path

from harness import ask, measure, output, print_table, remove, use_tools
from texts import NOVELS

DICTIONARY = "/usr/share/dictd/gcide.dict.dz"
MPIRUN = ("mpirun --allow-run-as-root --oversubscribe "
          "--mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo").split()
BUDGET = ["--memory", "128M"]
PAPER = ["--preset", "paper"]
DEFAULT: list[str] = []
COSTS = {"default": DEFAULT, "budget": BUDGET, "paper": PAPER}


def megabytes(path: str) -> float:
    files = [Path(path), *Path(path).rglob("*")]
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def split_dictionary() -> None:
    """Holds out one block of 8 KB in a hundred, and deals the others to two halves."""
    with (gzip.open(DICTIONARY) as source, open("test", "wb") as test, open("all", "wb") as train,
          open("half0", "wb") as even, open("half1", "wb") as odd):
        for number, lines in enumerate(iter(lambda: source.readlines(8192), [])):
            for file in [test] if number % 100 == 50 else [train, odd if number % 2 else even]:
                file.writelines(lines)


def label(options: list[str]) -> str:
    return f"`{' '.join(options)}`" if options else "default"


def compare(name: str, train: list[Path], test: Path, options: list[str]) -> list[str]:
    ask("cattrain", "one", *train, *options)
    ask(*MPIRUN, "-n", "4", "cattrain-mpi", "four", *train, *options)
    scores = []
    for model in "one", "four":
        output("catstore", "verify", model)
        scores.append(ask("cateval", model, test, "--keys-every", "1000000"))
        remove(model)
    cells = []
    for key in "matching", "coverage", "bits_per_byte":
        one, four = (score[key] for score in scores)
        cells.append(f"{one:.3f} → {four:.3f} ({four / one - 1:+.1%})" if one else "")
    return [name, label(options), *cells]


def quality(data: Path, names: list[str]) -> None:
    novels, months = data / "austen", data / "reuters21578/months"
    rows = []
    for options in DEFAULT, PAPER:
        if "austen" in names:
            rows.append(compare("Austen", [novels / f"{novel}.txt" for novel in NOVELS],
                                novels / "mansfieldpark.txt", options))
        if "reuters" in names:
            rows.append(compare("Reuters", [months / f"1987-0{month}.txt" for month in (2, 3, 4)],
                                months / "1987-06.txt", options))
    if "gcide" in names:
        rows.append(compare("GCIDE", [Path("all")], Path("test"), BUDGET))
    print_table("Four ranks against one cattrain",
                ["corpus", "settings", "matching", "coverage", "bits per byte"], rows)


def cost(options: list[str]) -> list[str]:
    train = ["cattrain", "-q", "--threads", "1"]
    output(*train, "v", "sample", *options)
    learning = sum(measure(*train, f"m{i}", f"half{i}", "--vocabulary-from", "v").seconds
                   for i in range(2))
    merging = measure("catstore", "merge", "m", "m0", "m1", "-q")
    alone = measure(*train, "one", "all", *options)
    job = measure(*MPIRUN, "-n", "2", "cattrain-mpi", "two", "all", "-q", *options)
    row = [label(options), f"{megabytes('all') / learning:.1f}", f"{megabytes('m0'):.0f}",
           f"{merging.seconds:.2f}", f"{megabytes('m'):.0f}",
           f"{merging.usage.ru_maxrss * 1024 / 1e6:.0f}",
           f"{alone.seconds:.1f}", f"{job.seconds:.1f}"]
    for model in "v", "m0", "m1", "m", "one", "two":
        remove(model)
    return row


def costs(settings: list[list[str]]) -> None:
    with open("half0", "rb") as half:
        Path("sample").write_bytes(half.read(5_000_000))
    print_table("Costs", ["settings", "a shard learns, MB/s", "its model, MB", "merging two, s",
                          "the result, MB", "peak memory, MB", "cattrain, s", "two ranks, s"],
                [cost(options) for options in settings])


def main() -> None:
    tools, data, *parts = sys.argv[1:]
    if not data:
        sys.exit("give the data folder, as in: make bench-cluster DATA=folder")
    use_tools(tools)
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

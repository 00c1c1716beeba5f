"""Usage: compare.py BUILD BASELINE COMMAND...

Runs a benchmark on an earlier build and then on this one, and prints the second output with each
figure's ratio to the first. For the earlier run, BASELINE takes the place of BUILD in COMMAND's
arguments and in PYTHONPATH.
"""
import os
import re
import subprocess
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from pathlib import Path

NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?(?![\w.])%?")
VERDICT = re.compile(r"^(met|MISSED) ")


def shape_of(line: str) -> str:
    """What stays the same when only the results differ."""
    return " ".join(NUMBER.sub("#", VERDICT.sub("", line)).split())


def value_of(number: str) -> float:
    return float(number.replace(",", "").removesuffix("%"))


def with_ratios(lines: Iterable[str], earlier: Iterable[str]) -> Iterator[str]:
    """Pairs lines of one shape in their order. A number that has not changed gets no ratio."""
    unpaired: dict[str, deque[str]] = defaultdict(deque)
    for line in earlier:
        unpaired[shape_of(line)].append(line)
    for line in lines:
        if not NUMBER.search(line):
            yield line
        elif not unpaired[shape_of(line)]:
            yield f"{line}  (not in the baseline)"
        else:
            before = iter(NUMBER.findall(unpaired[shape_of(line)].popleft()))
            yield NUMBER.sub(lambda now: annotated(now[0], next(before)), line)


def annotated(now: str, before: str) -> str:
    if value_of(now) == value_of(before):
        return now
    if value_of(before) == 0:
        return f"{now} (was 0)"
    return f"{now} ({value_of(now) / value_of(before):.2f}×)"


def main(build: str, baseline: str, *command: str) -> int:
    if not Path(baseline, "bin").is_dir():
        sys.exit(f"{baseline}: has no bin/; give the build folder of an earlier version")

    def moved(path: str) -> str:
        return baseline + path[len(build):] if f"{path}/".startswith(f"{build}/") else path

    # The benchmarks' own helpers, such as plain_train, need not be built in the baseline.
    environment = os.environ | {
        "PATH": f"{os.environ['PATH']}:{Path(build).resolve()}/tests",
        "PYTHONPATH": ":".join(map(moved, os.environ.get("PYTHONPATH", "").split(":")))}
    print(f"Running on {baseline} first. Ratios are {build}'s figures over its.", flush=True)
    # Its exit status does not count: an earlier build may miss today's targets.
    earlier = subprocess.run(list(map(moved, command)), env=environment, text=True,
                             stdout=subprocess.PIPE).stdout
    with subprocess.Popen(command, text=True, stdout=subprocess.PIPE) as run:
        lines = (line.rstrip("\n") for line in run.stdout or [])
        for line in with_ratios(lines, earlier.splitlines()):
            print(line, flush=True)
    return run.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""Usage: run.py BUILD DATA [PART...]. Prints the figures of docs/benchmarks.md."""
import os
import sys
import tempfile
from pathlib import Path

import completion
import composition
import counts
import logs
import scale
import scores
import speed
from harness import exit_with_verdict

PARTS = {part.__name__: part for part in [
    scores.paper, scores.default, scores.novelty, completion.keys, completion.latency,
    composition.auto, composition.auto_large, speed.passes, speed.speed, speed.speed_large,
    logs.patterns, logs.log_speed, counts.counts, scale.scale]}


def main():
    build, data = (Path(folder).resolve() for folder in sys.argv[1:3])
    if not set(sys.argv[3:]) <= set(PARTS):
        sys.exit(f"the parts are: {' '.join(PARTS)}")
    os.environ["PATH"] = f"{build}/bin:{build}/tests:{os.environ['PATH']}"
    os.environ["BENCH_OUT"] = str(build)
    with tempfile.TemporaryDirectory(dir=build) as folder:
        os.chdir(folder)
        os.environ["HOME"] = folder  # presage keeps files there
        for part in sys.argv[3:] or PARTS:
            PARTS[part](data)
    exit_with_verdict()


if __name__ == "__main__":
    main()

"""Measures cattask against its peers and its targets; fails if one is missed.
See docs/tasks-measured.md."""
import argparse
import os
import tempfile

import few_rows
import iterations
import peers
import titles
from bench import Bench
from harness import exit_with_verdict, use_tools

PARTS = {
    "agreement": peers.agreement,
    "speed": peers.speed,
    "text": peers.text,
    "images": few_rows.images,
    "topics": few_rows.topics,
    "titles": titles.titles,
    "claims": iterations.claims,
    "add": iterations.add,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of: {' '.join(PARTS)}")
    parser.add_argument("--bin", required=True, help="the folder of the tools")
    parser.add_argument("--data", default="", help="a folder with reuters21578/sgml.tar.zst")
    parser.add_argument("--intelex", default="", help="a Python with scikit-learn-intelex")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1, help="tune from 1000 up")
    parser.add_argument("--validation", action="store_true",
                        help="for tuning: hold out training rows, and leave the test sets alone")
    options = parser.parse_args()
    parts = options.parts or list(PARTS)
    if not set(parts) <= set(PARTS):
        parser.error(f"the parts are: {' '.join(PARTS)}")
    if not options.data and {"text", "topics", "titles"} & set(parts):
        parser.error("set DATA to a folder with reuters21578/sgml.tar.zst; "
                     "see docs/reference/input.md")
    use_tools(options.bin)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # for the peers
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, folder)
        for part in parts:
            PARTS[part](bench)
    exit_with_verdict()


if __name__ == "__main__":
    main()

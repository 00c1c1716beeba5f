"""What the benchmarks share: running and timing whole processes, tables and verdicts."""
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

missed = []


def output(*command, stdin=b""):
    return subprocess.run([str(part) for part in command], input=stdin, check=True,
                          stdout=subprocess.PIPE).stdout


def ask_each(*command, stdin=b""):
    """A tool's answers, one for each line of JSON that it prints."""
    lines = output(*command, "--json", "--quiet", stdin=stdin).splitlines()
    return [json.loads(line) for line in lines]


def ask(*command, stdin=b""):
    return ask_each(*command, stdin=stdin)[0]


def remove(path):
    """Returns the path, at which there is nothing now."""
    shutil.rmtree(path, ignore_errors=True)
    Path(path).unlink(missing_ok=True)
    return path


def train(model, *arguments):
    ask("cattrain", remove(model), *arguments)
    return model


def seconds(*command, makes=None, stdin=os.devnull):
    """The fastest of up to five runs, or as many as start within four seconds."""
    times = []
    while len(times) < 5 and sum(times) < 4:
        if makes:
            remove(makes)
        with open(stdin, "rb") as source:
            start = time.perf_counter()
            subprocess.run([str(part) for part in command], check=True, stdin=source,
                           stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            times.append(time.perf_counter() - start)
    return min(times)


def bytes_in(folder):
    return sum(file.stat().st_size for file in Path(folder).iterdir())


def judge(target, measured, holds):
    print(f"{'met   ' if holds else 'MISSED'} {target}: {measured}", flush=True)
    if not holds:
        missed.append(target)


def print_table(title, header, rows):
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |")
    print(flush=True)

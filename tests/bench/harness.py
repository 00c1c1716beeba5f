"""What the benchmarks share: running and timing whole processes, tables and verdicts."""
import json
import os
import shutil
import subprocess
import sys
import time
from collections import namedtuple
from pathlib import Path

Run = namedtuple("Run", "seconds usage")
missed = []


def use_tools(folder):
    os.environ["PATH"] = f"{Path(folder).resolve()}:{os.environ['PATH']}"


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


def usage_of(process):
    """Waits for a process that must succeed, and returns its resource usage."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return usage


def measure(*command, stdin=b""):
    """One run, whose output is dropped."""
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdin=subprocess.PIPE,
                               stdout=subprocess.DEVNULL)
    with process.stdin:
        process.stdin.write(stdin)
    usage = usage_of(process)
    return Run(time.perf_counter() - start, usage)


def bytes_in(folder):
    return sum(file.stat().st_size for file in Path(folder).iterdir())


def judge(target, measured, holds):
    print(f"{'met   ' if holds else 'MISSED'} {target}: {measured}", flush=True)
    if not holds:
        missed.append(target)


def exit_with_verdict():
    sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)


def print_table(title, header, rows):
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |")
    print(flush=True)

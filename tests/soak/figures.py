"""Measures the store at full size, and fails if a figure misses its target."""

import argparse
import functools
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tarfile
import time
from pathlib import Path

from harness import ask, exit_with_verdict, judge, measure, output, remove, usage_of, use_tools

MB = 10**6


def report(name, value, target=None):
    if target is None:
        print(f"{'':6} {name}: {value:.3f}", flush=True)
    else:
        judge(f"{name}, at most {target}", f"{value:.3f}", value <= target)


def shuffled_chunks(text, skip=0):
    """The text in chunks of 1 MB, in an order that makes every part of a run alike."""
    starts = list(range(0, text.stat().st_size - MB + 1, MB))
    random.Random(1).shuffle(starts)
    with open(text, "rb") as file:
        for start in starts[skip:]:
            yield os.pread(file.fileno(), MB, start)


def disk_use(model):
    sizes = subprocess.run(["du", "-sb", model], capture_output=True).stdout.split()
    return int(sizes[0]) if sizes else 0


def train(model, options, chunks, count):
    """Returns the peak memory, the peak disk use, and the processor time of each tenth."""
    remove(model)
    process = subprocess.Popen(["cattrain", "-q", model, *options], stdin=subprocess.PIPE,
                               stdout=subprocess.DEVNULL)
    ticks, disk = [0], 0
    for done, chunk in zip(range(1, count + 1), chunks):
        process.stdin.write(chunk)
        disk = max(disk, disk_use(model))
        if done % (count // 10) == 0:
            fields = Path(f"/proc/{process.pid}/stat").read_text().split()
            ticks.append(int(fields[13]) + int(fields[14]))
    process.stdin.close()
    memory = usage_of(process).ru_maxrss * 1024
    tenths = [(b - a) / os.sysconf("SC_CLK_TCK") for a, b in zip(ticks, ticks[1:])]
    return memory, max(disk, disk_use(model)), tenths


def as_small_files(chunks, count):
    """A tar file in `count` pieces, each with 1,000 members of 100 bytes."""
    member = tarfile.TarInfo("file")
    member.size = 100
    header = member.tobuf()
    for left, chunk in zip(reversed(range(count)), chunks):
        files = [header + chunk[at:at + 100].ljust(512, b"\0") for at in range(0, 100_000, 100)]
        yield b"".join(files) + (b"" if left else bytes(1024))


def budget(args):
    model = args.folder / "budget"
    noise = iter(functools.partial(random.Random(1).randbytes, MB), None)
    size = args.megabytes
    streams = [("MB of text", shuffled_chunks(args.text), size, 256),
               ("MB of random bytes", noise, size // 10, 256),
               ("MB of random bytes", noise, size // 20, 64),
               ("MB of one byte", iter(lambda: b"a" * MB, None), size, 256),
               ("thousand files", as_small_files(shuffled_chunks(args.text), size // 2),
                size // 2, 256)]
    for name, chunks, count, megabytes in streams:
        options = [*args.options, "--memory", f"{megabytes}M"]
        memory, disk, tenths = train(model, options, chunks, count)
        print(f"{count} {name} under --memory {megabytes}M; seconds for each tenth: {tenths}")
        report("peak memory / budget", memory / (megabytes << 20), 1.1)
        report("peak disk use / budget", disk / (megabytes << 20), 2.5)
        if name == "MB of text":
            report("last tenth / second tenth", tenths[9] / tenths[1], 1.2)
            score(model, args.text)
        output("catstore", "verify", model)
    remove(model)


def score(model, text):
    """On 200 KB from the last chunks, which no part learns."""
    held_out = b"".join(chunk[:4000] for chunk in shuffled_chunks(text, skip=-50))
    result = ask("cateval", model, stdin=held_out)
    print(f"  {disk_use(model) // MB} MB on disk;",
          {name: result[name] for name in ["matching", "coverage", "bits_per_byte"]}, flush=True)


def cost(args):
    """Leaves the model that met no budget, for `grow` to go on from."""
    count = args.megabytes // 10
    model = args.folder / "large"
    for compose, memory in itertools.product(["bound:5", "auto"], ["64M", "256M", "8G"]):
        options = [*args.options, "--compose", compose, "--memory", memory]
        _, _, tenths = train(model, options, shuffled_chunks(args.text), count)
        print(f"{count} MB with --compose {compose} --memory {memory}, in {sum(tenths):.0f} s")
        score(model, args.text)


def grow(args):
    model = args.folder / "large"
    chunks = shuffled_chunks(args.text, skip=args.megabytes // 10)
    while disk_use(model) < 1000 * MB:
        text = b"".join(next(chunks) for _ in range(20))
        ask("cattrain", model, *args.options, stdin=text)
        output("catstore", "compact", model)


def stalled(args):
    """A reader waits on a silent pipe through 1,000 checkpoints."""
    model = args.folder / "stalled"
    remove(model)
    chunks = shuffled_chunks(args.text)
    ask("cattrain", model, *args.options, stdin=next(chunks))
    probe = next(shuffled_chunks(args.text, skip=-1))[:5000]
    command = ["cateval", "-q", "--json", model]
    expected = output(*command, stdin=probe)
    reader = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    while "arena" not in Path(f"/proc/{reader.pid}/maps").read_text():
        time.sleep(0.01)
    size = disk_use(model)
    disk, opening = [], []
    text = next(chunks)
    for number in range(1000):
        ask("cattrain", model, stdin=text[20 * number:][:20])
        if number % 10 == 0:
            disk.append(disk_use(model))
            usage = measure("catinspect", model).usage
            opening.append(1000 * (usage.ru_utime + usage.ru_stime))
    scores = [json.loads(out, parse_float=lambda digits: round(float(digits), 9))
              for out in [reader.communicate(probe)[0], expected]]
    if scores[0] != scores[1]:
        sys.exit("the stalled reader lost its checkpoint")
    print(f"a model of {size // MB} MB, with a reader stalled for 1,000 checkpoints")
    report("peak disk use / size at first", max(disk) / size, 1.5)
    report("catinspect, processor ms in the first 100", statistics.mean(opening[:10]))
    report("catinspect, processor ms in the last 100", statistics.mean(opening[-10:]), 20)
    remove(model)


def large(args):
    """Enough small runs that the rewrite at the journal's cap is among them."""
    model = args.folder / "large"
    size = disk_use(model)
    arenas = set(model.glob("*.arena"))
    words = ["struct ", "the ", "return", "if (", "ther "]
    learning, written, inspecting = [], [], []
    with open(args.text, "rb") as file:
        places = random.Random(2)
        while arenas == set(model.glob("*.arena")):
            text = os.pread(file.fileno(), 1000, places.randrange(args.text.stat().st_size - 1000))
            seconds, usage = measure("cattrain", "-q", model, stdin=text)
            learning.append(seconds)
            written.append(usage.ru_oublock * 512)
            inspecting.append(measure("catinspect", model, places.choice(words)).seconds)
    print(f"a model of {size // MB} MB, {len(learning)} runs of 1 KB up to a rewrite of all of it")
    report("catinspect, mean ms", 1000 * statistics.mean(inspecting), 20)
    report("catinspect, slowest ms", 1000 * max(inspecting))
    report("learning, mean seconds", statistics.mean(learning), 0.2)
    report("learning, slowest seconds", max(learning))
    report("written, mean % of the model", 100 * statistics.mean(written) / size, 2)


def main():
    parts = {part.__name__: part for part in [budget, cost, grow, large, stalled]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path)
    parser.add_argument("text", type=Path, help="at least 1.1 GB of it")
    parser.add_argument("folder", type=Path, help="for the models")
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--options", type=str.split, default=[], help="for cattrain")
    args = parser.parse_args()
    use_tools(args.tools)
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in args.only or parts:
        parts[name](args)
    exit_with_verdict()


if __name__ == "__main__":
    main()

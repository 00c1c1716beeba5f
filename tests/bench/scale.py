"""Training at the paper's scale, on a dictionary, Java's source and the kernel's."""
import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import plots
import texts
from harness import bytes_in, print_table, remove, seconds

STEP = 25 * 10**6
RUNS = {"paper": ["--preset=paper", "--compose=bound:10", "--rate=0.015"], "default": []}


def watch(text, name):
    """Pipes the text in. Returns a row of totals, and the seconds and bytes used at each step."""
    points = [(0.0, 0)]
    start = time.perf_counter()
    tool = subprocess.Popen(["cattrain", remove(name), "--json", "-q", "--threads=1", *RUNS[name]],
                            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    for at in range(0, len(text), STEP):
        tool.stdin.write(memoryview(text)[at:at + STEP])
        pages = int(Path(f"/proc/{tool.pid}/statm").read_text().split()[1])
        points.append((time.perf_counter() - start, pages * os.sysconf("SC_PAGE_SIZE")))
    peak = next(line for line in open(f"/proc/{tool.pid}/status") if line.startswith("VmHWM"))
    result = json.loads(tool.communicate()[0])
    took = time.perf_counter() - start
    return [f"{result['categories']:,}", f"{result['edges']:,}", f"{took:.0f}",
            f"{result['checkpoint_seconds'] / took:.1%}", f"{int(peak.split()[1]) * 1024e-9:.2f}",
            f"{bytes_in(name) / 1e9:.2f}"], points[:-1]


def scale(data):
    text = texts.large()
    with ThreadPoolExecutor() as pool:  # side by side, a core each
        runs = dict(zip(RUNS, pool.map(lambda name: watch(text, name), RUNS)))
    print_table(f"One pass over {len(text) / 1e9:.2f} GB",
                ["", "categories", "edges", "seconds", "in checkpoints", "memory, GB", "disk, GB"],
                [[name, *row] for name, (row, _) in runs.items()])
    with plots.panels(Path(os.environ["BENCH_OUT"]) / "scale.svg", 2) as (rate, memory):
        for name, (_, points) in runs.items():
            read = [STEP / 1e6 * step for step in range(1, len(points))]
            rate.plot(read, [STEP / 1e6 / (b[0] - a[0]) for a, b in zip(points, points[1:])],
                      label=name)
            memory.plot(read, [used / 1e9 for _, used in points[1:]])
        rate.set(title="Rate, MB/s", xlabel="MB read", ylim=0)
        memory.set(title="Memory, GB", xlabel="MB read", ylim=0)
        rate.legend()
    for name in RUNS:
        print(f"catinspect TEXT, {name}: {seconds('catinspect', name, ' the ') * 1000:.0f} ms")

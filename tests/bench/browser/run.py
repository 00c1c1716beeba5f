"""Usage: run.py CATINSPECT MODEL TEXT. Times a fresh server on questions drawn from TEXT."""

import json
import os
import random
import statistics
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from typing import Callable

REQUESTS = 200
tool, model, text_path = sys.argv[1:]
chance = random.Random(1)


def excerpt(least: int, most: int) -> bytes:
    with open(text_path, "rb") as text:
        text.seek(chance.randrange(os.path.getsize(text_path) - most))
        return text.read(chance.randint(least, most))


# The second search is for text that no category holds, and so scans the whole index.
QUESTIONS: list[tuple[str, str, Callable[[], dict[str, object]]]] = [
    ("page", "", dict),
    *[(name, f"api/{name}", dict) for name in ("status", "model", "census", "longest", "tasks")],
    ("search, 1-12 bytes", "api/categories", lambda: {"search": excerpt(1, 12), "top": 12}),
    ("search, no match", "api/categories", lambda: {"search": excerpt(0, 5) + b"\1", "top": 12}),
    ("node", "api/node", lambda: {"text": excerpt(1, 8)}),
    ("segment, 1,000 bytes", "api/segment", lambda: {"text": excerpt(1000, 1000)}),
    ("score", "api/score", lambda: {"text": excerpt(100, 100)}),
    ("complete", "api/complete", lambda: {"text": excerpt(40, 40), "top": 6}),
    ("complete, 3 words", "api/complete", lambda: {"text": excerpt(40, 40), "top": 2, "words": 3}),
    ("fill", "api/fill", lambda: {"left": excerpt(40, 40), "right": excerpt(40, 40)}),
]


def milliseconds_for(url: str) -> float:
    start = time.perf_counter()
    with direct.open(url) as response:
        response.read()
    return 1000 * (time.perf_counter() - start)


direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
started = time.perf_counter()
with subprocess.Popen([tool, model, "--serve", "-q"], stdout=subprocess.PIPE, text=True) as server:
    try:
        assert server.stdout
        root = server.stdout.readline().strip()
        print(f"ready after {time.perf_counter() - started:.2f} s\n{'ms':22}median  slowest")
        if json.load(direct.open(root + "api/status"))["phrases"]:
            QUESTIONS.append(("phrases", "api/phrases", lambda: {"search": excerpt(1, 12)}))
        for name, path, parameters in QUESTIONS:
            times = [milliseconds_for(f"{root}{path}?{urllib.parse.urlencode(parameters())}")
                     for _ in range(REQUESTS)]
            print(f"{name:22}{statistics.median(times):6.1f} {max(times):8.1f}")
    finally:
        server.terminate()

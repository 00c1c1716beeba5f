"""Usage: run.py BIN DATA [JOB...]. Times each Python call against the tool that does the same."""
import json
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

import catena
from harness import remove, use_tools

ROUNDS = 4
Job = tuple[str, Callable[[], object]]


def write(name: str, lines: list[str]) -> None:
    Path(name).write_text("".join(line + "\n" for line in lines))


def shell(command: str) -> None:
    subprocess.run(command, shell=True, check=True, stdout=subprocess.DEVNULL)


def model_jobs(novels: dict[str, str]) -> dict[str, Job]:
    """Five novels are learned, and the sixth is asked about."""
    texts = [text for name, text in novels.items() if name != "mansfieldpark"]
    lines = [line for text in texts for line in text.splitlines(True)]
    held_out = [line for line in novels["mansfieldpark"].splitlines() if line]
    prefixes, gaps = [line[:30] for line in held_out], [(s[:30], s[34:]) for s in held_out]
    book, many = "".join(texts), held_out * 3
    write("train.txt", [book])
    write("lines.jsonl", [json.dumps({"text": line}) for line in lines])
    write("test.txt", held_out[:2000])
    write("many.txt", many)
    write("prefixes.txt", prefixes)
    write("gaps.jsonl", [json.dumps({"left": left, "right": right}) for left, right in gaps])
    shell("cattrain model train.txt")

    def model() -> catena.Model:
        return catena.Model("model")

    return {
        "train files": ("cattrain new train.txt", lambda: catena.train("new", "train.txt")),
        "train texts": ("cattrain new lines.jsonl --field text",
                        lambda: catena.train("new", texts=lines)),
        "evaluate": ("cateval model test.txt", lambda: model().evaluate("test.txt")),
        "segment": ("catpredict segment model train.txt", lambda: model().segment(book)),
        "segment_many": ("catpredict segment model lines.jsonl --field text",
                         lambda: model().segment_many(lines)),
        "fill_many": ("catpredict fill model < gaps.jsonl", lambda: model().fill_many(gaps)),
        "complete_many": ("catpredict complete model < prefixes.txt",
                          lambda: model().complete_many(prefixes)),
        "score_many": ("catpredict score model many.txt", lambda: model().score_many(many)),
    }


def task_jobs(kind: str, X: object, y: list[str], rows: list[str]) -> dict[str, Job]:
    write(kind, rows)
    shell(f"cattask learn {kind}-model task {kind}")
    return {
        f"fit {kind}": (f"cattask learn new task {kind}",
                        lambda: catena.Classifier(task="task").fit(X, y).save("new")),
        f"predict {kind}": (f"cattask predict {kind}-model task {kind}",
                            lambda: catena.Classifier.load(f"{kind}-model", "task").predict(X)),
    }


def all_jobs(data: Path) -> dict[str, Job]:
    novels = {path.stem: path.read_text() for path in sorted(data.glob("austen/*.txt"))}
    jobs = model_jobs(novels)
    pairs = [(name, line) for name, text in novels.items()
             for line in text.splitlines()[::3] if line.strip()]
    jobs |= task_jobs("texts", [line for _, line in pairs], [name for name, _ in pairs],
                      [f"__label__{name} {line}" for name, line in pairs])
    X = np.random.default_rng(1).normal(size=(5000, 50)).round(3)
    y = [str(int(row[0] * row[1] + row[2] > 0)) for row in X]
    return jobs | task_jobs("numbers", X, y, [
        " ".join([label, *(f"{i}:{value}" for i, value in enumerate(row, 1) if value)])
        for label, row in zip(y, X)])


def seconds(call: Callable[[], object]) -> float:
    remove("new")
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def main() -> None:
    use_tools(sys.argv[1])
    data, wanted = Path(sys.argv[2]).resolve(), sys.argv[3:]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print(f"{'seconds':18}{'tool':>8}{'Python':>8}{'ratio':>8}")
        for name, (command, call) in all_jobs(data).items():
            if wanted and name.split()[0] not in wanted:
                continue
            rounds = [(seconds(lambda: shell(command + " --json")), seconds(call))
                      for _ in range(ROUNDS)]
            tool, python = map(min, zip(*rounds))
            print(f"{name:18}{tool:8.3f}{python:8.3f}{python / tool:8.2f}", flush=True)

        model, text = catena.Model("model"), "I am very much obl"
        for name in "segment", "fill", "complete", "score":
            best = min(timeit.repeat(lambda: getattr(model, name)(text), number=1000, repeat=3))
            print(f"{'one ' + name:18}{best * 1000:14.0f} µs")


if __name__ == "__main__":
    main()

"""Trains and evaluates models with the real tools, and keeps each result."""

import hashlib
import json
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = Any


@dataclass(frozen=True)
class Text:
    """Files, and the months to take from them if they are dated."""

    files: tuple[str, ...]
    months: str = ""


@dataclass(frozen=True)
class Split:
    train: Text
    test: Text
    reading: tuple[str, ...] = ()


@dataclass(frozen=True)
class Corpus:
    """Thresholds are chosen on `tuning`, which holds nothing of the test text."""

    name: str
    split: Split
    tuning: Split


def austen(folder: Path) -> Corpus:
    def novels(*names: str) -> Text:
        return Text(tuple(str(folder / f"{name}.txt") for name in names))

    first = ("sensesensibility", "prideprejudice", "emma", "northangerabbey")
    return Corpus(
        "Austen",
        Split(novels(*first, "persuasion"), novels("mansfieldpark")),
        Split(novels(*first), novels("persuasion")),
    )


def reuters(path: Path) -> tuple[Corpus, Corpus]:
    """Three months of training, and one."""

    def split(train: str, test: str) -> Split:
        fields = ("--field", "BODY", "--date-field", "DATE")
        return Split(Text((str(path),), train), Text((str(path),), test), fields)

    tuning = split("1987-02,1987-03", "1987-04")
    return (
        Corpus("Reuters", split("1987-02..1987-04", "1987-06"), tuning),
        Corpus("Reuters, one month", split("1987-04", "1987-06"), split("1987-04", "1987-03")),
    )


@dataclass(frozen=True)
class Run:
    model: Json  # catinspect's summary, with the history
    census: Json
    test: Json  # cateval's result
    seconds: float  # of processor time in cattrain


class Lab:
    def __init__(self, tools: Path, results: Path) -> None:
        self._tools = tools
        programs = (tools / name for name in ("cattrain", "cateval", "catinspect"))
        version = hashlib.sha256(b"".join(program.read_bytes() for program in programs))
        self._results = results / version.hexdigest()[:12]
        self._results.mkdir(parents=True, exist_ok=True)

    def run(self, split: Split, options: str, curve: bool = False, repeats: int = 1) -> Run:
        """`curve` also scores the test text during training. The fastest repeat is the time."""
        key = hashlib.sha256(repr((split, options, curve, repeats)).encode()).hexdigest()[:20]
        kept = self._results / f"{key}.json"
        if not kept.exists():
            test = split.test.months or Path(split.test.files[0]).stem
            print(f"{test}: {options}", file=sys.stderr)
            runs = [self._run(split, options, curve) for _ in range(repeats)]
            kept.write_text(json.dumps(vars(min(runs, key=lambda run: run.seconds))))
        return Run(**json.loads(kept.read_text()))

    def _run(self, split: Split, options: str, curve: bool) -> Run:
        def selection(text: Text) -> list[str]:
            months = ["--months", text.months] if text.months else []
            return [*text.files, *split.reading, *months]

        training = [*selection(split.train), "--preset", "paper", *options.split()]
        if curve:
            training += [f"--test={file}" for file in split.test.files]
            training += ["--test-months", split.test.months] if split.test.months else []
        with tempfile.TemporaryDirectory() as folder:
            model = f"{folder}/model"
            before = processor_seconds()
            self._call("cattrain", model, *training)
            seconds = processor_seconds() - before
            return Run(
                self._call("catinspect", model),
                self._call("catinspect", model, "--census"),
                self._call("cateval", model, *selection(split.test), "--top", "1"),
                seconds,
            )

    def _call(self, tool: str, *arguments: str) -> Json:
        command = [str(self._tools / tool), *arguments, "--json", "--quiet"]
        done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        if done.returncode != 0:
            sys.exit(f"failed: {' '.join(command)}")
        return json.loads(done.stdout)


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime

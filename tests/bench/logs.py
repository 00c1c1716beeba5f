"""Patterns of logs, against the templates that Loghub's authors gave each line."""
import random
from collections import defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path
from statistics import mean

import texts
from harness import ask_each, judge, measure, print_table, remove, train


def labelled_logs(data: Path) -> dict[str, tuple[list[bytes], list[str]]]:
    """Each log's lines, and the name of each line's true template."""
    logs = {}
    for events in sorted((data / "logs").glob("*_2k.events")):
        name = events.name.removesuffix("_2k.events")
        lines = events.with_suffix(".log").read_bytes().splitlines()
        if name == "BGL":  # its first field is a label
            lines = [line.split(b" ", 1)[1] for line in lines]
        logs[name] = lines, events.read_text().split()
    return logs


def save(name: str, lines: Sequence[bytes]) -> Path:
    return texts.save(name, b"".join(line + b"\n" for line in lines))


def groups(labels: Sequence[Hashable]) -> set[frozenset[int]]:
    members = defaultdict(list)
    for number, label in enumerate(labels):
        members[label].append(number)
    return {frozenset(numbers) for numbers in members.values()}


def patterns(data: Path) -> None:
    rows = []
    for name, (lines, truth) in labelled_logs(data).items():
        log = save("whole.log", lines)
        parsed = ask_each("catlog", "parse", train("m", "--preset", "log", log), log)
        right = groups(truth) & groups([line["pattern"] for line in parsed])

        half = len(lines) // 2
        findings = ask_each("catlog", "diff",
                            train("m", "--preset", "log", save("first.log", lines[:half])),
                            save("second.log", lines[half:]))
        new = set(truth[half:]) - set(truth[:half])
        reported = [truth[half + each["first_line"] - 1]
                    for each in findings if each["change"] == "new"]
        rows.append((name, sum(map(len, right)) / len(lines), len(new), len(new & set(reported)),
                     len(reported), len(findings) - len(reported)))
    print_table("Patterns", ["log", "grouping accuracy", "new kinds", "found", "rows of new kinds",
                             "rows of more or fewer"], rows)
    accuracy = mean(row[1] for row in rows)
    kinds, found, reports = (sum(row[column] for row in rows) for column in (2, 3, 4))
    judge("grouping accuracy at least 0.90", f"{accuracy:.3f}", accuracy >= 0.9)
    judge("at least 97% of new kinds found", f"{found / kinds:.1%}", found >= 0.97 * kinds)
    judge("at most 1.15 rows for each", f"{reports / found:.2f}", reports <= 1.15 * found)


def log_speed(data: Path) -> None:
    """200 MB of all the logs in turn, with their digits changed each time."""
    text = b"".join(line + b"\n" for lines, _ in labelled_logs(data).values() for line in lines)
    chance, copies = random.Random(1), 200_000_000 // len(text) + 1
    with open("large.log", "wb") as log:
        for _ in range(copies):
            log.write(text.translate(bytes.maketrans(b"0123456789",
                                                     bytes(chance.sample(b"0123456789", 10)))))
    for least, *command in [
            (250_000, "cattrain", remove("m"), "--preset", "log", "--threads", "1"),
            (500_000, "catlog", "parse", "m", "--json"), (500_000, "catlog", "diff", "m")]:
        usage = measure(*command, "--quiet", "large.log").usage
        rate = copies * text.count(b"\n") / (usage.ru_utime + usage.ru_stime)
        judge(f"{' '.join(command[:2])}, at least {least:,} lines a CPU second", f"{rate:,.0f}",
              rate >= least)

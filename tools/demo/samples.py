"""Usage: samples.py NOVELS FOLDER. Writes the files that the README and the guides work on.

The prose is Austen's. The dates, the shell history and the logs are made up.
"""

import csv
import json
import random
import shutil
import sys
from pathlib import Path

HELD_OUT = "mansfieldpark.txt"

COMMANDS = {
    "git status": 12, "git diff": 6, "git add {file}": 6, "git pull --rebase": 4,
    "git commit -m 'Fix the {part}'": 5, "git checkout {branch}": 4, "git push origin {branch}": 4,
    "git log --oneline --graph": 2, "make test": 8, "vim {file}": 10, "ls -l": 5,
    "grep -rn {part} src": 4, "docker compose up --detach": 2, "docker compose logs {service}": 3,
    "kubectl get pods --namespace staging": 3, "kubectl rollout restart deployment/{service}": 1,
}
LOG_LINES = {
    "INFO {service}: GET /orders/{number} returned 200 in {small} ms": 30,
    "INFO {service}: POST /orders returned 201 in {small} ms": 8,
    "INFO {service}: session {number} opened from 10.0.{small}.{small}": 5,
    "INFO {service}: flushed {small} entries from the cache": 3,
    "INFO {service}: user {user} signed in": 4,
    "WARN {service}: slow query took {number} ms, retrying": 1,
}
INCIDENTS = {
    700: "ERROR billing: handshake refused\n"
         "javax.net.ssl.SSLHandshakeException: certificate has expired\n"
         "\tat shop.billing.Bank.connect(Bank.java:88)",
    1500: "INFO gateway: GET /../../etc/passwd returned 200 in 3 ms",
    **dict.fromkeys(range(1900, 2000, 4), "WARN search: no space left on device"),
}


class Chance(random.Random):
    def line(self, templates: dict[str, int]) -> str:
        part = self.choice(["parser", "router", "cache", "index"])
        return self.choices(list(templates), list(templates.values()))[0].format(
            part=part, file=f"src/{part}.cpp", branch=self.choice(["main", "main", "release"]),
            service=self.choice(["gateway", "gateway", "billing", "search"]),
            number=(number := self.randrange(1000, 100_000)), small=self.randrange(1, 250),
            user=["alice", "bob", "carol", "dave", "erin"][number % 5])

    def log(self, day: str, incidents: dict[int, str]) -> list[str]:
        seconds = sorted(self.sample(range(86_400), 2000))
        return [f"{day} {at // 3600:02}:{at // 60 % 60:02}:{at % 60:02} "
                + (incidents.get(number) or self.line(LOG_LINES))
                for number, at in enumerate(seconds, 1)]


def write_lines(path: Path, lines: list[str]) -> None:
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")


def paragraphs(novel: Path) -> list[str]:
    joined = (" ".join(each.split()) for each in novel.read_text(encoding="utf-8").split("\n\n"))
    return [each for each in joined if 200 < len(each) < 1000]


def write_books(novels: Path, folder: Path) -> None:
    (folder / "books").mkdir(parents=True, exist_ok=True)
    for novel in novels.glob("*.txt"):
        shutil.copy(novel, folder / ("held-out.txt" if novel.name == HELD_OUT else "books"))


def write_serial(novels: Path, folder: Path) -> None:
    """Forty paragraphs a month: five months of one novel, and then one of another."""
    texts = paragraphs(novels / "emma.txt")[:200] + paragraphs(novels / "persuasion.txt")[:40]
    write_lines(folder / "serial.jsonl", [
        json.dumps({"date": f"2024-{1 + i // 40:02}-{1 + i % 40 // 2:02}", "body": text})
        for i, text in enumerate(texts)])


def write_tasks(novels: Path, folder: Path) -> None:
    """Paragraphs labelled with their novel. None is in two files."""
    unused = {name: paragraphs(novels / f"{name}.txt")
              for name in ("emma", "persuasion", "prideprejudice", "sensesensibility")}
    for texts in unused.values():
        random.Random(1).shuffle(texts)
    for file, names, each in [("ten", ["emma", "persuasion"], 5),
                              ("check", ["emma", "persuasion"], 150),
                              ("earlier-1", ["emma", "prideprejudice"], 200),
                              ("earlier-2", ["persuasion", "sensesensibility"], 200)]:
        with open(folder / f"{file}.csv", "w", encoding="utf-8", newline="") as table:
            rows = [(name, unused[name].pop()) for _ in range(each) for name in names]
            csv.writer(table, lineterminator="\n").writerows([("label", "text"), *rows])


def main(novels: Path, folder: Path) -> None:
    write_books(novels, folder)
    write_serial(novels, folder)
    write_tasks(novels, folder)
    chance = Chance(1)
    write_lines(folder / "history.txt", [chance.line(COMMANDS) for _ in range(2000)])
    write_lines(folder / "monday.log", chance.log("2024-03-04", {}))
    write_lines(folder / "tuesday.log", chance.log("2024-03-05", INCIDENTS))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

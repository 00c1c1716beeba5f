"""What the parts of the benchmark share: the tools, a scratch folder, and the verdicts."""
import json
import os
import shutil
import subprocess
import time
from pathlib import Path


class Bench:
    def __init__(self, options, folder):
        self.options = options
        self.folder = Path(folder)
        self.seeds = range(options.first_seed, options.first_seed + options.seeds)
        self.missed = []

    def __truediv__(self, name):
        return self.folder / name

    def fresh(self, name):
        """The path of a model that does not exist yet."""
        shutil.rmtree(self / name, ignore_errors=True)
        return self / name

    def tool(self, name):
        return Path(self.options.bin).resolve() / name

    def run(self, *command):
        one_thread = dict(os.environ, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
        return subprocess.check_output([str(part) for part in command], text=True, env=one_thread)

    def seconds(self, *command):
        start = time.perf_counter()
        self.run(*command)
        return time.perf_counter() - start

    def cattask(self, *arguments):
        return json.loads(self.run(self.tool("cattask"), *arguments, "--json", "--quiet"))

    def learn(self, model, task, rows, *options):
        return self.cattask("learn", model, task, rows, "--replace", *options)

    def balanced_error(self, model, rows, test, *options):
        self.learn(model, "target", rows, *options)
        return 1 - self.cattask("eval", model, "target", test)["balanced_accuracy"]

    def judge(self, target, measured, holds):
        print(f"{'met   ' if holds else 'MISSED'} {target}: {measured}", flush=True)
        if not holds:
            self.missed.append(target)


def print_table(title, header, rows):
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)

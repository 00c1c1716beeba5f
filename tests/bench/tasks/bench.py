"""What the parts of the benchmark share: its options, a scratch folder, and calls of cattask."""
from pathlib import Path

from harness import ask, remove


class Bench:
    def __init__(self, options, folder):
        self.options = options
        self.folder = Path(folder)
        self.seeds = range(options.first_seed, options.first_seed + options.seeds)

    def __truediv__(self, name):
        return self.folder / name

    def fresh(self, name):
        """The path of a model that does not exist yet."""
        return remove(self / name)

    def learn(self, model, task, rows, *options):
        return ask("cattask", "learn", model, task, rows, "--replace", *options)

    def balanced_error(self, model, rows, test, *options):
        self.learn(model, "target", rows, *options)
        return 1 - ask("cattask", "eval", model, "target", test)["balanced_accuracy"]

"""The solver's iterations: under the paper's transfer, and when rows are added."""
from collections import defaultdict
from itertools import product

import numpy as np

from corpora import PAIRS, SHIRT, fashion
from few_rows import SETTINGS, SOURCE_ROWS, write_pair
from harness import ask, judge, print_table

COSTS = (0.1, 1, 10)
GAMMAS = (0.001, 0.01)
SIZES = (50, 400)
METHODS = ("none", "selective", "whole", "control")


def claims(bench):
    """The sources are the 8 pairs that set the target's first class against another or, as the
    best case for transfer, the target's own pair on other images. The control is no transfer, with
    C raised for every row by as much as selective transfer raises it on average."""
    train, test = fashion(bench.options.validation)
    test = test.part(slice(3000))
    results = defaultdict(lambda: defaultdict(list))
    for seed in bench.seeds:
        random = np.random.default_rng(seed)
        classes = train.shuffled_classes(random)
        first, second = random.permutation(PAIRS[random.integers(len(PAIRS))])
        held = write_pair(test, bench / "test",
                          *(np.flatnonzero(test.classes == each) for each in (first, second)))
        kin = {"8 pairs that share a class": set(range(10)) - {first, second},
               "the same pair": {second}}
        for cost, gamma in product(COSTS, GAMMAS):
            model = bench.fresh("model")

            def learn(task, rows, cost, method, *options):
                return bench.learn(model, task, rows, "--cost", cost, "--gamma", gamma,
                                   "--transfer", "none" if method == "control" else method,
                                   *options)

            for other in set(range(10)) - {first}:
                learn(other, write_pair(train, bench / "source", classes[first][:SOURCE_ROWS],
                                        classes[other][:SOURCE_ROWS]), cost, "none")
            for size, (name, sources) in product(SIZES, kin.items()):
                rows = write_pair(train, bench / "rows",
                                  *(classes[each][-size // 2:] for each in (first, second)))
                raised = 0
                for method in METHODS:
                    learned = learn("target", rows, cost + raised * (method == "control"), method,
                                    "--sources", ",".join(map(str, sources)))
                    raised = max(raised, learned["mean_extra_bound"])
                    accuracy = ask("cattask", "eval", model, "target", held)["balanced_accuracy"]
                    results[name][cost, gamma, size, method].append(
                        (learned["iterations"], accuracy))
    for name, runs in results.items():
        report_claims(name, runs)


def report_claims(sources, results):
    means = {key: np.mean(runs, axis=0) for key, runs in results.items()}
    grid = list(product(COSTS, GAMMAS, SIZES))
    print_table(f"Iterations (and balanced accuracy), from {sources}",
                ["C", "γ", "rows", *METHODS],
                [[*map(str, cell),
                  *("{:.0f} ({:.1%})".format(*means[(*cell, method)]) for method in METHODS)]
                 for cell in grid])
    for other in ("none", "whole", "control"):
        changes = [means[(*cell, "selective")][0] / means[(*cell, other)][0] - 1 for cell in grid]
        print(f"selective against {other}: {np.mean(changes):+.0%} iterations, "
              f"from {min(changes):+.0%} to {max(changes):+.0%}")


def add(bench):
    train, _ = fashion(bench.options.validation)
    for name, options in ("the defaults", ()), ("C = 10, γ = 0.01", SETTINGS):
        added = again = 0
        for seed in bench.seeds:
            rows = np.random.default_rng(seed).permutation(len(train.classes))[:2020]
            first, more, every = (
                train.write_against_rest(bench / f"rows{len(part)}", part, SHIRT)
                for part in (rows[:2000], rows[2000:], rows))
            model = bench.fresh("model")
            bench.learn(model, "task", first, *options)
            added += ask("cattask", "learn", model, "task", more, "--add")["iterations"]
            again += bench.learn(model, "task", every, *options)["iterations"]
        saved = 1 - added / again
        judge(f"adding 1% of rows saves 40% of iterations, with {name}", f"{saved:.1%}",
              saved >= 0.4)

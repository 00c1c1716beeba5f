"""Automatic composition against the best bound that could have been set by hand."""
import texts
from harness import ask, judge, print_table, train

BOUNDS = [2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32, 48, 64]


def compare(split):
    """Climbs from the bound nearest to automatic composition's length, to the first peak."""
    def score(method):
        return ask("cateval", train("m", split.train, "--compose", method), split.test,
                   "--keys-every=1000000")

    auto = score("auto")
    best = min(range(len(BOUNDS)), key=lambda i: abs(BOUNDS[i] - auto["mean_length"]))
    tried = {}
    while untried := {best - 1, best, best + 1} & set(range(len(BOUNDS))) - set(tried):
        tried.update({i: score(f"bound:{BOUNDS[i]}")["matching"] for i in untried})
        best = max(tried, key=tried.get)
    ratio = auto["matching"] / tried[best]
    judge(f"{split.name}, within 3% of the best bound", f"{ratio:.3f}", ratio >= 0.97)
    return [split.name, auto["matching"], BOUNDS[best], tried[best], ratio]


def sweep(corpora):
    rows = [compare(texts.spread_split(f"{name}, {min(size, len(text)) / 1e6:.3g} MB", text, size,
                                       min(size // 5, 80000)))
            for name, text, sizes in corpora for size in sizes]
    print_table("Matching", ["", "auto", "best bound", "its matching", "ratio"], rows)


def auto(data):
    sweep([("Prose", texts.austen(data).train.read_bytes(), [10**5, 10**7]),
           ("News", texts.reuters(data).train.read_bytes(), [10**5, 10**6, 10**7]),
           ("Code", texts.linux("arch", 10**7), [10**5, 10**6, 10**7]),
           ("Japanese", texts.japanese(), [10**5, 10**6, 10**7]),
           *((log.stem, log.read_bytes(), [2 * 10**5]) for log in sorted(data.glob("logs/*.log")))])


def auto_large(data):
    sweep([("Code", texts.linux("arch"), [10**8])])

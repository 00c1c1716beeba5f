"""The experiments of Madani's paper. Each draws its plot, if it has one, and returns its table."""

from collections.abc import Callable
from pathlib import Path

from lab import Corpus, Json, Lab, Run
from plots import BLUE, GREY, ORANGE, Axes, in_thousands, panels

Table = list[list[str]]

THRESHOLDS = {
    "frac": ["0.001", "0.003", "0.01", "0.03", "0.1"],
    "mu": ["1", "3", "5", "10", "20", "50"],
    "improve": ["-3", "-1.5", "-1", "-0.75", "-0.5", "0"],
    "bound": ["3", "4", "5", "6", "7"],
}
PASSES = "--passes 3"
FIGURE_6 = "improve:-3"

# What the paper reports, by the nearest corpus here.
PAPER_FIGURE_8 = {
    "Austen": {"frac": "0.65", "improve": "0.65", "bound": "1.0"},
    "Reuters, one month": {"frac": "1.3", "improve": "1.5", "bound": "1.8"},
    "Reuters": {"frac": "1.5", "mu": "0.6", "improve": "1.88", "bound": "2.2"},
}
PAPER_FIGURE_9 = [20_000, 200_000, 500_000, 800_000, 1_100_000, 1_400_000, 1_800_000]


def score(run: Run) -> str:
    return f"{run.test['matching']:.3f} ({run.test['coverage']:.0%})"


def tested(run: Run) -> list[Json]:
    return [point for point in run.model["history"] if "test_matching" in point]


def ends_of_passes(run: Run) -> list[Json]:
    return list({point["pass"]: point for point in run.model["history"]}.values())


def draw_curves(axes: Axes, run: Run, title: str) -> None:
    for points, prefix, name, colour in (
        (run.model["history"], "online", "train", BLUE),
        (tested(run), "test", "test", ORANGE),
    ):
        episodes = [point["episodes"] for point in points]
        for key, measure, style in (("mean_length", "length", "--"), ("matching", "matching", "-")):
            values = [point[f"{prefix}_{key}"] for point in points]
            axes.plot(episodes, values, style, color=colour, label=f"{name} {measure}")
    for point in ends_of_passes(run)[:-1]:
        axes.axvline(point["episodes"], color=GREY, linewidth=0.5, linestyle=":")
    axes.set(title=title, xlabel="episodes (dotted: end of a pass)", ylabel="characters")
    axes.set(xlim=(0, None), ylim=(0, None))
    in_thousands(axes.xaxis)


def episodes_to_frequency(run: Run, frequency: float) -> float | None:
    """Interpolates between the two tests around the crossing."""
    episodes, reached = 0, 0.0
    for point in tested(run):
        now = point["test_mean_frequency"]
        if now >= frequency:
            share = (frequency - reached) / (now - reached)
            return float(episodes + share * (point["episodes"] - episodes))
        episodes, reached = point["episodes"], now
    return None


class Experiments:
    """`corpora` take part in everything; `smaller` ones only in the comparison of methods."""

    def __init__(self, lab: Lab, corpora: list[Corpus], smaller: list[Corpus], plots: Path) -> None:
        self.lab, self.corpora, self.smaller, self.plots = lab, corpora, smaller, plots

    def all(self) -> dict[str, Callable[[], Table]]:
        return {
            "curves": self.curves,
            "frequencies": self.frequencies,
            "methods": self.methods,
            "sample-size": self.sample_size,
            "context": self.context,
            "ratings": self.ratings,
            "margin": self.margin,
            "recycling": self.recycling,
            "memorisation": self.memorisation,
        }

    def sweep(self, corpus: Corpus, method: str) -> dict[str, float]:
        runs = {
            threshold: self.lab.run(corpus.tuning, f"{PASSES} --compose {method}:{threshold}")
            for threshold in THRESHOLDS[method]
        }
        return {threshold: run.test["matching"] for threshold, run in runs.items()}

    def best(self, corpus: Corpus, method: str) -> str:
        scores = self.sweep(corpus, method)
        return f"{method}:{max(scores, key=scores.__getitem__)}"

    def tuned(
        self, corpus: Corpus, options: str = "", method: str = "bound", repeats: int = 1
    ) -> Run:
        options = f"{PASSES} --compose {self.best(corpus, method)} {options}"
        return self.lab.run(corpus.split, options.strip(), repeats=repeats)

    def header(self, first: str) -> list[str]:
        return [first, "Paper", *(corpus.name for corpus in self.corpora)]

    def plot_curves(self, name: str, composition: Callable[[Corpus], str]) -> list[Run]:
        options = [f"--compose {composition(corpus)} --passes 5" for corpus in self.corpora]
        runs = [self.lab.run(c.split, o, curve=True) for c, o in zip(self.corpora, options)]
        with panels(self.plots / f"{name}.svg", len(runs)) as row:
            for axes, corpus, run in zip(row, self.corpora, runs):
                draw_curves(axes, run, f"{corpus.name}, {composition(corpus)}")
            row[0].legend()
        return runs

    def curves(self) -> Table:
        self.plot_curves("curves-bound", lambda corpus: self.best(corpus, "bound"))
        runs = self.plot_curves("curves", lambda _: FIGURE_6)

        def at(passes: int, key: str, form: str) -> list[str]:
            return [format(ends_of_passes(run)[passes - 1][key], form) for run in runs]

        return [
            self.header(""),
            ["Test matching, pass 1", "", *at(1, "test_matching", ".3f")],
            ["Test matching, pass 3", "", *at(3, "test_matching", ".3f")],
            ["Test matching, pass 5", "near 2", *at(5, "test_matching", ".3f")],
            ["Train matching, pass 5", "about 6", *at(5, "online_matching", ".2f")],
            ["Test length, pass 5", "9 to 10", *at(5, "test_mean_length", ".2f")],
            ["Episodes in pass 1", "134M", *at(1, "episodes", ",")],
            ["Categories", "over 14M", *at(5, "categories", ",")],
            ["Edges, pass 1", "200M", *at(1, "edges", ",")],
            ["Edges, pass 5", "300M", *at(5, "edges", ",")],
        ]

    def frequencies(self) -> Table:
        runs = [self.lab.run(corpus.split, f"--compose {FIGURE_6}") for corpus in self.corpora]
        counts = [run.census["frequencies"] for run in runs]
        with panels(self.plots / "frequencies.svg", len(counts)) as row:
            for axes, corpus, bins in zip(row, self.corpora, counts):
                axes.bar(range(len(bins)), [entry["categories"] for entry in bins], log=True)
                axes.set_xticks(range(0, len(bins), 2), [entry["from"] for entry in bins[::2]])
                axes.set(title=corpus.name, xlabel="frequency, at least", ylabel="categories")

        def between(least: int, most: float) -> list[str]:
            def cell(bins: Json) -> str:
                count = sum(e["categories"] for e in bins if least <= e["from"] <= most)
                return f"{count:,} ({count / sum(e['categories'] for e in bins):.0%})"

            return [cell(bins) for bins in counts]

        return [
            self.header("Seen after being made"),
            ["Never", "", *between(0, 0)],
            ["Once", "over 500k", *between(1, 1)],
            ["4 times or more", "over 200k (more than 4)", *between(4, float("inf"))],
        ]

    def methods(self) -> Table:
        corpora = self.corpora + self.smaller
        with panels(self.plots / "methods.svg", len(THRESHOLDS), share_y=True) as row:
            for axes, method in zip(row, THRESHOLDS):
                for corpus in corpora:
                    scores = self.sweep(corpus, method)
                    axes.plot(range(len(scores)), list(scores.values()), "o-", label=corpus.name)
                axes.set_xticks(range(len(THRESHOLDS[method])), THRESHOLDS[method])
                axes.set(title=method.upper(), xlabel="threshold")
            row[0].set(ylabel="matching on the tuning split", ylim=(0, None))
            row[0].legend()

        table = [
            ["Corpus", "Method", "Paper", "Here", "Mean length", "Mean frequency", "Categories"]
        ]
        for corpus in corpora:
            for method in THRESHOLDS:
                run = self.tuned(corpus, method=method)
                table.append([
                    corpus.name,
                    f"`{self.best(corpus, method)}`",
                    PAPER_FIGURE_8[corpus.name].get(method, ""),
                    score(run),
                    f"{run.test['mean_length']:.2f}",
                    f"{run.test['mean_frequency']:,.0f}",
                    f"{run.model['categories']:,}",
                ])
        return table

    def sample_size(self) -> Table:
        bounds = range(1, len(PAPER_FIGURE_9) + 1)
        columns = [
            [
                episodes_to_frequency(self.lab.run(corpus.split, options, curve=True), 1000)
                for options in (f"--compose bound:{bound}" for bound in bounds)
            ]
            for corpus in self.corpora
        ]
        with panels(self.plots / "sample-size.svg", 1) as (axes,):
            for corpus, column in zip(self.corpora, columns):
                axes.plot(bounds, column, "o-", label=corpus.name)
            axes.plot(bounds, PAPER_FIGURE_9, "o--", color=GREY, label="Paper")
            axes.set(xlabel="bound", ylabel="episodes to a mean frequency of 1,000", ylim=(0, None))
            in_thousands(axes.yaxis)
            axes.legend()
        return [self.header("Bound")] + [
            [str(bound), *("not reached" if n is None else f"{n / 1000:,.0f}k" for n in episodes)]
            for bound, *episodes in zip(bounds, PAPER_FIGURE_9, *columns)
        ]

    def context(self) -> Table:
        def row(name: str, paper: str, options: str) -> list[str]:
            return [name, paper, *(score(self.tuned(corpus, options)) for corpus in self.corpora)]

        single = (self.lab.run(c.split, f"{PASSES} --compose none") for c in self.corpora)
        return [
            self.header(""),
            row("Three neighbours a side", "1.8", ""),
            row("One neighbour a side", "1.6 to 1.7", "--left 1 --right 1"),
            row("Three, left only", "under 1.5", "--right 0"),
            row("Three, right only", "under 1.5", "--left 0"),
            ["No composition", "about 0.4", *map(score, single)],
        ]

    def costs(self, variants: dict[str, str]) -> Table:
        table = [["Corpus", "", "Matching", "Edges", "Training, s"]]
        for corpus in self.corpora:
            for name, options in variants.items():
                run = self.tuned(corpus, options, repeats=3)
                edges = f"{run.model['edges']:,}"
                table.append([corpus.name, name, score(run), edges, f"{run.seconds:.2f}"])
        return table

    def ratings(self) -> Table:
        return self.costs({"ratings": "", "`--no-ratings`": "--no-ratings"})

    def margin(self) -> Table:
        return self.costs({
            "the preset's margin": "",
            "`--margin 0`: update on mistakes only": "--margin 0",
            "`--margin 1000`: always update": "--margin 1000",
        })

    def recycling(self) -> Table:
        table = [["Corpus", "Method", "Removed if seen under", "Matching", "Categories", "Edges"]]
        for corpus in self.corpora:
            for method in (self.best(corpus, "frac"), "frac:0.1"):
                options = f"{PASSES} --compose {method}"
                plain = self.lab.run(corpus.split, options)
                period = plain.model["episodes"] // 3
                options += f" --recycle-every {period} --recycle-below 10"
                for name, run in (("", plain), ("10 times", self.lab.run(corpus.split, options))):
                    sizes = (f"{run.model[key]:,}" for key in ("categories", "edges"))
                    table.append([corpus.name, f"`{method}`", name, score(run), *sizes])
        return table

    def memorisation(self) -> Table:
        corpus = self.corpora[0]
        options = "--compose frac:0.01 --passes 30"
        runs = {
            "Composing in pass 1": self.lab.run(corpus.split, options, curve=True),
            "Composing in every pass": self.lab.run(
                corpus.split, f"{options} --compose-every-pass", curve=True
            ),
        }
        with panels(self.plots / "memorisation.svg", len(runs)) as row:
            for axes, (title, run) in zip(row, runs.items()):
                draw_curves(axes, run, title)
            row[1].legend()

        def last(key: str) -> list[str]:
            return [f"{run.model['history'][-1][key]:.2f}" for run in runs.values()]

        return [
            ["", "Paper, every pass", *runs],
            ["Train length", "above 40", *last("online_mean_length")],
            ["Train matching", "close to the length", *last("online_matching")],
            ["Test matching", "0.2", *last("test_matching")],
        ]

"""Reruns the paper's experiments, and writes their page with fresh tables and plots."""

import argparse
import re
from pathlib import Path

from experiments import Experiments, Table
from lab import Lab, austen, reuters


def markdown(table: Table) -> str:
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def with_table(page: str, name: str, table: Table) -> str:
    """Replaces the table that follows the page's comment <!-- NAME -->."""
    marker = f"<!-- {name} -->\n"
    page, count = re.subn(re.escape(marker) + r"(\|.*\n)*",
                          lambda _: marker + markdown(table), page)
    if count != 1:
        raise SystemExit(f"the page must hold {marker.strip()} once")
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, required=True, help="where cattrain is")
    parser.add_argument("--results", type=Path, required=True, help="where to keep the results")
    parser.add_argument("--page", type=Path, required=True, help="the page to start from")
    parser.add_argument("--out", type=Path, required=True, help="where to write page and plots")
    parser.add_argument("--austen", type=Path, required=True, help="the folder of novels")
    parser.add_argument("--reuters", type=Path, help="Reuters-21578, as an archive or a folder")
    parser.add_argument("only", nargs="*", help="the experiments to run; by default all")
    options = parser.parse_args()

    corpora, smaller = [austen(options.austen)], []
    if options.reuters:
        three_months, one_month = reuters(options.reuters)
        corpora.append(three_months)
        smaller.append(one_month)
    lab = Lab(options.tools, options.results)
    experiments = Experiments(lab, corpora, smaller, options.out / "paper").all()
    if unknown := set(options.only) - set(experiments):
        parser.error(f"no experiment {', '.join(unknown)}; there are {', '.join(experiments)}")

    page = options.page.read_text()
    for name in options.only or experiments:
        table = experiments[name]()
        print(f"\n{name}\n{markdown(table)}", flush=True)
        page = with_table(page, name, table)
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / options.page.name).write_text(page)
    print(f"Wrote {options.out / options.page.name}")


if __name__ == "__main__":
    main()

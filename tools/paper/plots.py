"""One look for every plot, and SVG files that change only when the results do."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

Axes = Any

BLUE, ORANGE, GREEN, GREY = "#2569b0", "#d9731a", "#2e8b57", "#6b7480"

STYLE = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.prop_cycle": matplotlib.cycler(color=[BLUE, ORANGE, GREEN, GREY]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "grid.color": "#e2e5e8",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 3.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "catena",
}


@contextmanager
def panels(path: Path, count: int, share_y: bool = False) -> Iterator[list[Axes]]:
    """Gives a row of axes to draw on, and then saves them."""
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(min(4.6 * count, 9.2), 3.1), layout="constrained")
        yield list(figure.subplots(1, count, squeeze=False, sharey=share_y)[0])
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def in_thousands(axis: Any) -> None:
    axis.set_major_formatter(EngFormatter(sep=""))

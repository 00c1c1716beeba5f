import subprocess
import sys
from pathlib import Path

from conftest import SOURCE


def test_a_benchmark_runs_on_both_builds_and_its_figures_get_ratios():
    outputs = {"old": "| order 6 | 2.0 | 1,000 | 0 |\nMISSED under 5%: 8.0%\nexit 3",
               "new": "| order 6 | 10.0 | 500 | 7 |\nmet    under 5%: 4.0%\nother 3"}
    for build, output in outputs.items():
        Path(build, "bin").mkdir(parents=True)
        Path(build, "bin/out").write_text(output)
    done = subprocess.run([sys.executable, "-B", SOURCE / "tests/bench/compare.py", "new", "old",
                           "sh", "-c", 'cat "$0"; exit 4', "new/bin/out"],
                          capture_output=True, text=True)
    assert done.returncode == 4
    assert done.stdout.splitlines()[1:] == ["| order 6 | 10.0 (5.00×) | 500 (0.50×) | 7 (was 0) |",
                                            "met    under 5%: 4.0% (0.50×)",
                                            "other 3  (not in the baseline)"]

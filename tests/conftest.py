"""For the tests of the installation and of the Python module."""
import json
import os
import random
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parent.parent
BUILD = SOURCE / os.environ.get("BUILD", "build")
sys.path.append(str(BUILD / "python"))
# A job started in the background ignores Ctrl-C, and tests of it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


def run(*command, **options):
    """Returns the output of a command that must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def shell(script, home, **options):
    return run("bash", "-euc", script, env={**os.environ, "HOME": str(home)}, **options)


def tool(name, *arguments, input=""):
    """A tool's JSON, an item a line."""
    output = run(BUILD / "bin" / name, *arguments, "--json", input=input)
    return [json.loads(line) for line in output.splitlines()]


def blocks(page, language):
    text = (SOURCE / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def sentences(count, seed):
    pick = random.Random(seed).choice
    return [f"{pick(['I am', 'She was', 'Zoë is'])} very {pick(['glad', 'glad', 'sorry'])} to "
            f"{pick(['see you', 'hear it', 'leave the café'])}.\n" for _ in range(count)]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """A home in which the manual's first commands have been run."""
    home = tmp_path_factory.mktemp("home")
    output = shell(blocks("install.md", "sh")[0], home, cwd=SOURCE)
    assert re.search(r"^cattrain \d", output, re.MULTILINE)
    return home


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A folder with train.txt, test.txt, and the model that cattrain makes of the first."""
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "train.txt").write_text("".join(sentences(2000, 1)))
    (folder / "test.txt").write_text("".join(sentences(50, 2)))
    tool("cattrain", folder / "model", folder / "train.txt")
    return folder

import gzip
import os
import re
import subprocess
import sys

import pytest
from conftest import BUILD, SOURCE, blocks, run, shell, tool


@pytest.fixture(scope="module")
def commands(home):
    """The long options that --help shows, for each installed tool and each of its verbs."""
    found = {}

    def add(*command):
        text = run(home / ".local/bin" / command[0], *command[1:], "--help")
        found[command] = set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE))
        for verbs in re.findall(r"Subcommands:\n(.*?)\n\n", text, re.DOTALL):
            for verb in re.findall(r"^  (\w+)", verbs, re.MULTILINE):
                add(*command, verb)

    for name in os.listdir(home / ".local/bin"):
        add(name)
    assert "--kernel" in found["cattask", "learn"]
    return found


def bash_completes(home, *words):
    script = f"""source ~/.local/share/bash-completion/completions/{words[0]}
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        $(complete -p "$1" | awk '{{ print $(NF - 1) }}') "$1" "${{@: -1}}" "${{@: -2:1}}"
        echo "${{COMPREPLY[@]}}" """
    return set(run("bash", "-c", script, "-", *words, env={"HOME": str(home)}).split())


def test_the_installed_tools_do_the_main_job(home, corpus):
    output = shell(f"""PATH=~/.local/bin
        cattrain model {corpus}/train.txt && catpredict complete model 'very gl'""", home)
    assert '"ad"' in output


def test_the_example_builds_against_the_installed_library_and_agrees_with_the_tools(home, corpus):
    for language, name in ("cmake", "CMakeLists.txt"), ("cpp", "example.cpp"):
        source = (SOURCE / "tools/library/example" / name).read_text()
        assert blocks("reference/cpp.md", language)[0] in source
    assert "coverage: " in shell(blocks("reference/cpp.md", "sh")[0], home)
    assert str(home) in run("ldd", "example/example")

    output = run("example/example", "mine", corpus / "train.txt", corpus / "test.txt")
    said = {}
    for name, value in re.findall(r"(\w+): (.*)", output):
        said[name] = said.get(name, "") + value
    assert int(said["categories"]) == tool("catinspect", "mine")[0]["categories"]
    assert float(said["coverage"]) == pytest.approx(
        tool("cateval", "mine", corpus / "test.txt")[0]["coverage"], 1e-5)
    assert float(said["novelty"]) == pytest.approx(
        tool("catpredict", "score", "mine", input="I am very glad")[0]["novelty"], 1e-5)
    assert (said["segment"], said["complete"], said["fill"]) == ("I am very glad", "ad", "glad")

    failed = subprocess.run(["example/example", "other", "missing.txt", "-"], capture_output=True)
    assert failed.returncode == 1 and b"missing.txt: No such file" in failed.stderr


def test_the_library_exports_only_its_api(home):
    symbols = run("nm", "-DC", "--defined-only", home / ".local/lib/libcatena.so").splitlines()
    assert symbols and all(" catena::api::" in symbol for symbol in symbols)


def test_man_pages_are_sound_and_have_every_option(home, commands):
    for command, options in commands.items():
        page = gzip.decompress((home / f".local/share/man/man1/{command[0]}.1.gz").read_bytes())
        text = run("mandoc", "-Tutf8", "-Werror", "-Owidth=300", input=page.decode())
        text = re.sub(".\b", "", text)
        assert " ".join(command) in text
        assert options <= set(re.findall(r"^ +(?:-\w, )?(--[\w-]+)", text, re.MULTILINE))


def test_bash_completes_options_verbs_and_choices(home, commands):
    for command, options in commands.items():
        assert bash_completes(home, *command, "--") == options
    assert bash_completes(home, "cattask", "l") == {"learn", "list", "lifelong"}
    assert bash_completes(home, "cattask", "learn", "list", "--kernel", "") == {"linear", "rbf"}
    assert bash_completes(home, "cateval", "--by", "=", "m") == {"month"}
    assert bash_completes(home, "cattask", "learn", "") == set()  # so bash offers files


def test_zsh_completes_in_a_terminal(home):
    script = r"""zmodload zsh/zpty
        zpty shell zsh -f
        zpty -w shell 'fpath+=~/.local/share/zsh/vendor-completions; autoload compinit; compinit -uD
            cattask() print -r "<$*>"; cattrain() print -r "<$*>"'
        zpty -w shell $'cattask lear\t--kern\tr\t; cattrain --no-ra\t; print done$?'
        zpty -r shell output '*done0*'
        print -r $output"""
    output = run("zsh", "-fc", script, timeout=60,
                 env={"HOME": str(home), "PATH": "/usr/bin", "TERM": "dumb"})
    assert "<learn --kernel=rbf>" in output and "<--no-ratings>" in output


def backend(call, **options):
    code = f"import wheel_backend as backend, pathlib; backend.{call}"
    return subprocess.run([sys.executable, "-Bc", code], cwd=SOURCE, capture_output=True, text=True,
                          env={"PYTHONPATH": str(SOURCE / "tools/python"), **options})


def test_pip_installs_the_wheel_with_its_types(tmp_path):
    assert not backend(f"write_wheel(pathlib.Path('{BUILD}/python'), '{tmp_path}')").stderr
    run(sys.executable, "-m", "pip", "install", "--no-index", "--target=site",
        *tmp_path.glob("*.whl"))
    version = run(sys.executable, "-Sc", "import catena; print(catena.__version__)", cwd="site")
    assert run(BUILD / "bin/cattrain", "--version") == f"cattrain {version}"
    assert {"py.typed", "_native.pyi"} <= set(os.listdir("site/catena"))


def test_a_missing_library_stops_the_wheel_with_the_remedy(tmp_path):
    failed = backend(f"BUILD = pathlib.Path('{tmp_path}'); backend.build_wheel('{tmp_path}')",
                     PATH=os.environ["PATH"], PKG_CONFIG_LIBDIR=str(tmp_path))
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert re.search("sudo apt install .*liblmdb-dev", failed.stderr)

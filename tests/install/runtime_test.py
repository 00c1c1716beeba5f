"""What is installed runs without GCC 16, and beside code that uses the system's C++ runtime.

cmake/runtime.cmake explains the arrangement that these tests guard.
"""
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from conftest import BUILD, SOURCE, run

# The system's libraries come first, even where the loader has been told of the compiler's.
PLAIN = {"PATH": "/usr/bin:/bin", "PYTHONPATH": str(BUILD / "python"),
         "LD_LIBRARY_PATH": f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}"}


@pytest.fixture(scope="module")
def installed(home):
    files = [*(home / ".local").rglob("*"), *(BUILD / "python/catena").glob("*.so")]
    return [file for file in files if file.is_file() and not file.is_symlink()]


@pytest.fixture(scope="module")
def binaries(installed):
    found = [file for file in installed if file.read_bytes().startswith(b"\x7fELF")]
    assert {"cattrain", "catserve", "libcatena", "_native"} <= {
        file.name.split(".")[0] for file in found}
    return found


def test_the_systems_libraries_have_every_symbol_and_version(binaries):
    for binary in binaries:
        assert not re.search("RPATH|RUNPATH", run("readelf", "--dynamic", binary)), binary
        for line in run("sh", "-c", 'ldd -r "$0" 2>&1', binary, env=PLAIN).splitlines():
            if binary.name.startswith("_native") and re.match("undefined symbol: _?Py", line):
                continue  # the interpreter has these
            assert re.match(r"\t(linux-vdso|(\S+ => )?(/usr)?/lib(64)?/)", line), (binary, line)


def test_the_tools_do_the_main_job_on_the_systems_libraries(home, corpus):
    tools = home / ".local/bin"
    run(tools / "cattrain", "model", corpus / "train.txt", env=PLAIN)
    assert "coverage" in run(tools / "cateval", "model", corpus / "test.txt", env=PLAIN)


def test_nothing_names_the_compilers_folder_or_the_checkout(installed):
    compiler = re.search("CMAKE_CXX_COMPILER:.*=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]
    runtime = Path(run(compiler, "-print-libgcc-file-name").strip()).resolve()
    # The compiler's prefix, unless that is the system's own.
    prefix = next(each.parent for each in runtime.parents if each.name in ("lib", "lib64"))
    folders = {SOURCE, BUILD.resolve(), runtime.parent, prefix} - {Path("/usr")}
    for file in installed:
        content = file.read_bytes()
        assert [each for each in folders if f"{each}/".encode() in content] == [], file


@pytest.mark.parametrize("imports", ["catena, numpy, pandas, sklearn.svm",
                                     "numpy, pandas, sklearn.svm, catena"])
def test_the_module_works_beside_the_scientific_stack(imports):
    script = f"""import {imports}
frame = pandas.DataFrame({{"x": numpy.arange(20.0), "y": numpy.arange(20.0) % 3}})
labels = frame["x"] > 9
for classifier in catena.Classifier(), sklearn.svm.SVC(), catena.Classifier():
    print(classifier.fit(frame, labels).score(frame, labels) > 0.8)
    try:
        catena.Model("missing")
    except catena.Error as error:
        print(error)"""
    assert run(sys.executable, "-Bc", script, env=PLAIN).splitlines() == 3 * [
        "True", "missing: no such model; catena.train creates one"]


@pytest.mark.skipif(not shutil.which("g++-12"), reason="Debian's g++-12 is not installed")
def test_a_program_on_an_older_runtime_catches_the_librarys_exceptions(home):
    Path("catcher.cpp").write_text("""
        #include <catena.h>
        #include <iostream>
        int main() {
          for (int i = 0; i < 3; ++i) {
            try {
              catena::api::train("m", {"a.txt"}, {{"passes", "0"}});
            } catch (const std::runtime_error& error) {
              std::cout << std::string(error.what(), 14) << ' ';
            }
            std::cout << std::uncaught_exceptions() << bool(std::current_exception()) << '\\n';
          }
        }""")
    prefix = home / ".local"
    run("g++-12", "-std=c++17", "catcher.cpp", f"-I{prefix}/include", f"-L{prefix}/lib",
        "-lcatena", f"-Wl,-rpath,{prefix}/lib", env=PLAIN)
    assert run("./a.out", env=PLAIN).splitlines() == 3 * ['"passes" takes 00']


def test_a_malformed_message_throws_every_time():
    # Cap'n Proto throws from the system's runtime, and only logs while it believes that an
    # exception is in flight. A root pointer out of bounds is such a fault.
    script = """import catena, struct
fitted = catena.Classifier().fit([[0], [1], [0], [1]], [0, 1, 0, 1])._fitted
parts = fitted.__getstate__()
parts[1] = struct.pack("<4I", 0, 1, 4000, 1)
for _ in range(3):
    try:
        type(fitted).__new__(type(fitted)).__setstate__(parts)
    except catena.Error as error:
        print(error)"""
    lines = run("sh", "-c", '"$0" -Bc "$1" 2>&1', sys.executable, script, env=PLAIN).splitlines()
    assert lines == 3 * ["the pickled classifier is damaged"]

"""What pip calls to build the module (PEP 517).

It needs CMake and no Python package, so it works with no package index, in or out of isolation.
That is why it is not scikit-build-core, which Debian 12 lacks and pip would have to fetch.
"""
import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path
from typing import Any

BUILD = Path("build-wheel")
VERSION = re.findall(r"project\(Catena VERSION (\S+)", Path("CMakeLists.txt").read_text())[0]
NAME = f"catena-{VERSION}"


def metadata() -> str:
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    lines = ["Metadata-Version: 2.1", f"Name: {project['name']}", f"Version: {VERSION}",
             f"Summary: {project['description']}", f"License: {project['license']['text']}",
             f"Requires-Python: {project['requires-python']}"]
    for extra, needs in project["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {need}; extra == "{extra}"' for need in needs]
    return "\n".join(lines) + "\n"


def compile_package() -> None:
    # A pybind11 that pip has fetched lies on sys.path, and so comes before the system's.
    configure = ["cmake", "--fresh", "-S", ".", "-B", str(BUILD), "-G", "Ninja",
                 "-DCATENA_TESTS=OFF", "-DCATENA_PYTHON=ON",
                 f"-DPython_EXECUTABLE={sys.executable}",
                 f"-DCMAKE_PREFIX_PATH={';'.join(sys.path)}"]
    try:
        subprocess.run(configure, check=True)
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        cause = "cmake is missing" if isinstance(error, OSError) else "see CMake's error above"
        packages = " ".join(package for name in ("build", "python")
                            for package in Path(".ci/packages", name).read_text().split())
        sys.exit(f"\nCatena cannot be built: {cause}. It needs GCC 16, CMake 4.4 and some system "
                 f"libraries. On Debian or Ubuntu:\n\n    sudo apt install {packages}\n")
    shutil.rmtree(BUILD / "python", ignore_errors=True)  # may hold another Python's module
    (BUILD / "python" / "catena").mkdir(parents=True)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    subprocess.run(["cmake", "--build", BUILD, "--target", "python", "-j", jobs], check=True)


def write_wheel(packages: Path, folder: str) -> str:
    """Packs the built package. Returns the wheel's name."""
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    tag = f"{python}-{python}{sys.abiflags}-{re.sub('[-.]', '_', sysconfig.get_platform())}"
    info = f"{NAME}.dist-info"
    files = {str(path.relative_to(packages)): path.read_bytes()
             for path in sorted(packages.glob("catena/*")) if path.is_file()}
    files[f"{info}/LICENSE"] = Path("LICENSE").read_bytes()
    files[f"{info}/METADATA"] = metadata().encode()
    files[f"{info}/WHEEL"] = (f"Wheel-Version: 1.0\nGenerator: {NAME}\n"
                              f"Root-Is-Purelib: false\nTag: {tag}\n").encode()
    record = ""
    with zipfile.ZipFile(Path(folder, f"{NAME}-{tag}.whl"), "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
            record += f"{name},sha256={digest},{len(content)}\n"
        wheel.writestr(f"{info}/RECORD", f"{record}{info}/RECORD,,\n")
    return f"{NAME}-{tag}.whl"


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Any = None) -> str:
    info = Path(metadata_directory, f"{NAME}.dist-info")
    info.mkdir()
    (info / "METADATA").write_text(metadata())
    return info.name


def build_wheel(wheel_directory: str, config_settings: Any = None,
                metadata_directory: str | None = None) -> str:
    compile_package()
    return write_wheel(BUILD / "python", wheel_directory)


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    """Of the last commit."""
    subprocess.run(["git", "archive", f"--prefix={NAME}/",
                    f"--add-virtual-file={NAME}/PKG-INFO:{metadata()}",
                    "-o", Path(sdist_directory, f"{NAME}.tar.gz"), "HEAD"], check=True)
    return f"{NAME}.tar.gz"

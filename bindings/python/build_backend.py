"""The build hooks that pip calls. CMake makes the whole package, so they only pack it, and need nothing installed.

`--config-settings build-dir=DIR` takes a folder that CMake has configured, and builds only what it lacks.
"""

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tempfile
import tomllib
import zipfile
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
NAME = f"{PROJECT['name']}-{PROJECT['version']}"
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
LEFT_OUT = ("PROGRAM", "WINDOW", "ICC", "EXAMPLES", "BENCHMARKS", "TESTS", "INSTALL")


def build_package(folder: Path) -> dict[str, bytes]:
    if not (folder / "CMakeCache.txt").exists():
        options = [f"-DFRAMELOOM_{option}=OFF" for option in LEFT_OUT]
        kind = os.environ.get("CMAKE_BUILD_TYPE", "Release")
        unity = ["-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0", f"-DCMAKE_BUILD_TYPE={kind}"]
        subprocess.run(["cmake", "-S", str(ROOT), "-B", str(folder), *unity, *options], check=True)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
    subprocess.run(["cmake", "--build", str(folder), "--target", "frameloom_python", "--parallel", jobs], check=True)
    package = sorted((folder / "python" / "frameloom").iterdir())
    return {f"frameloom/{file.name}": file.read_bytes() for file in package if file.is_file()}


def describe() -> dict[str, bytes]:
    fields = [("Metadata-Version", "2.1"), ("Name", PROJECT["name"]), ("Version", PROJECT["version"])]
    fields += [("Summary", PROJECT["description"]), ("Requires-Python", PROJECT["requires-python"]), ("License", "MIT")]
    fields += [("Requires-Dist", dependency) for dependency in PROJECT["dependencies"]]
    wheel = f"Wheel-Version: 1.0\nGenerator: frameloom\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    return {
        f"{NAME}.dist-info/LICENSE": (ROOT / "LICENSE").read_bytes(),
        f"{NAME}.dist-info/METADATA": "".join(f"{key}: {value}\n" for key, value in fields).encode(),
        f"{NAME}.dist-info/WHEEL": wheel.encode(),
    }


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        files = build_package(Path((config_settings or {}).get("build-dir", scratch))) | describe()
    record = f"{NAME}.dist-info/RECORD"
    wheel = Path(wheel_directory, f"{NAME}-{TAG}.whl")
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        archive.writestr(record, "".join(record_line(*file) for file in files.items()) + f"{record},,\n")
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: Mapping[str, str] | None = None) -> str:
    archive = Path(sdist_directory, f"{NAME}.tar.gz").resolve()
    metadata = f"--add-virtual-file={NAME}/PKG-INFO:" + describe()[f"{NAME}.dist-info/METADATA"].decode()
    subprocess.run(
        ["git", "archive", f"--prefix={NAME}/", metadata, f"--output={archive}", "HEAD"], cwd=ROOT, check=True
    )
    return archive.name

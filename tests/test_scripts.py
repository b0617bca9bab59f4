"""The install scripts, in a copy of their folder, with no package index."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
NO_INDEX = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "", "UV_OFFLINE": "1"}
CUDA_WARNING = "several GB of CUDA packages"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="written for Linux's tools")


@pytest.fixture
def clone(tmp_path):
    path = tmp_path / "a clone"
    shutil.copytree(ROOT / "scripts", path / "scripts")
    shutil.copy(ROOT / "pyproject.toml", path)
    return path


def run(clone, script, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHON"}
    environment |= NO_INDEX | {name: str(value) for name, value in variables.items()}
    return subprocess.run(
        [clone / "scripts" / script],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def write_program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def write_old_python(path):
    """This Python, claiming to be 3.10. It takes only `-c`."""
    claim = "import sys; sys.version_info, sys.version = (3, 10, 4), '3.10.4'"
    return write_program(path, f"#!{sys.executable}\n{claim}\nexec(sys.argv[2])\n")


@pytest.mark.parametrize("script", ["serve", "test"])
def test_an_old_python_is_named_and_makes_no_venv(clone, tmp_path, script):
    done = run(clone, script, PYTHON=write_old_python(tmp_path / "python3"))
    assert done.returncode == 1
    assert "3.11 or newer" in done.stdout and "3.10.4" in done.stdout and "PYTHON=" in done.stdout
    assert not (clone / ".venv").exists()


@pytest.mark.parametrize("script", ["serve", "test"])
def test_an_old_venv_is_named_and_kept(clone, script):
    old = write_old_python(clone / ".venv/bin/python")
    done = run(clone, script, PYTHON=sys.executable)
    assert done.returncode == 1
    assert "3.10.4" in done.stdout and f'rm -r "{clone}/.venv"' in done.stdout
    assert old.exists()


def test_a_venv_whose_python_is_gone_is_named(clone):
    (clone / ".venv/bin").mkdir(parents=True)
    (clone / ".venv/bin/python").symlink_to("uninstalled")
    done = run(clone, "serve")
    assert done.returncode == 1 and "does not run" in done.stdout and "rm -r" in done.stdout


def test_a_half_made_venv_is_not_left(clone, tmp_path):
    without_venv = f'[ "$1" = -c ] && exec "{sys.executable}" "$@"\nmkdir .venv\nexit 1'
    done = run(clone, "serve", PYTHON=write_program(tmp_path / "py", f"#!/bin/sh\n{without_venv}"))
    assert done.returncode == 1 and "python3-venv" in done.stdout
    assert not (clone / ".venv").exists()


def test_a_newer_python_beside_an_old_python3_is_found(clone, tmp_path):
    folder = write_old_python(tmp_path / "bin/python3").parent
    (folder / f"python3.{sys.version_info.minor}").symlink_to(sys.executable)
    done = run(clone, "make-venv", PATH=f"{folder}{os.pathsep}{os.defpath}")
    assert done.returncode == 0, done.stdout
    assert (clone / ".venv/bin/pip").exists()


def write_wheel(folder, name, version, program=None):
    """An empty package, with at most a program of its name."""
    about = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(
            f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"
        )
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{about}/RECORD", "")
        if program:
            file = zipfile.ZipInfo(f"{name}-{version}.data/scripts/{name}")
            file.external_attr = 0o100755 << 16
            wheel.writestr(file, f"#!/bin/sh\n{program}\n")


@pytest.fixture
def wheels(clone, tmp_path):
    """All that pip can find. At first that is the plain release, which stands for a CUDA build."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", clone / ".venv"], check=True)
    assert run(clone, "make-venv").returncode == 0  # it adds pip, which uv's venvs lack too
    path = tmp_path / "wheels"
    path.mkdir()
    write_wheel(path, "torch", "2.13.0")
    return path


def installed_torch(clone):
    return [path.stem for path in clone.glob(".venv/lib/*/site-packages/torch-*.dist-info")]


def test_a_cpu_build_that_pip_can_find_is_taken(clone, wheels):
    write_wheel(wheels, "torch", "2.13.0+cpu")
    done = run(clone, "install-torch", PIP_FIND_LINKS=wheels)
    assert installed_torch(clone) == ["torch-2.13.0+cpu"]
    assert done.returncode == 0 and CUDA_WARNING not in done.stdout


def test_otherwise_uv_is_asked_for_a_cpu_build(clone, wheels):
    write_wheel(wheels, "uv", "1.0", program='echo "uv $*"')
    done = run(clone, "install-torch", PIP_FIND_LINKS=wheels)
    assert "--torch-backend cpu torch==2.13.0" in done.stdout
    assert done.returncode == 0 and not installed_torch(clone)


def test_a_cuda_build_is_announced_before_it_is_fetched_and_then_kept(clone, wheels):
    write_wheel(wheels, "uv", "1.0", program="exit 2")
    output = run(clone, "install-torch", PIP_FIND_LINKS=wheels).stdout
    assert output.index(CUDA_WARNING) < output.index("torch-2.13.0-py3-none-any.whl")
    assert installed_torch(clone) == ["torch-2.13.0"]

    again = run(clone, "install-torch")
    assert (again.returncode, again.stdout) == (0, "")

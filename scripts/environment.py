"""A virtual environment with this checkout in it. Runs on any Python 3, and on Windows."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = (sys.executable, "python3.14", "python3.13", "python3.12", "python3.11")
PYTEST = ("-m", "pytest", "--numprocesses", "auto", "--maxprocesses", "4")


def set_up(extras: str = "", *pins: str, folder: str = ".venv") -> Path:
    """Install kviz with its `extras` and any `pins`, and return the environment's Python."""
    venv = ROOT / folder
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists() and subprocess.call([_recent_python(), "-m", "venv", str(venv)]):
        shutil.rmtree(venv, ignore_errors=True)
        sys.exit(1)

    # pip runs again only when the requirements have changed.
    wanted, done = (
        (ROOT / "pyproject.toml").read_bytes(),
        venv / f"pyproject-{extras or 'base'}.toml",
    )
    if not done.exists() or done.read_bytes() != wanted:
        print(f"Installing kviz in {folder} ...", file=sys.stderr)
        install = "-m", "pip", "install", "--quiet", "--disable-pip-version-check"
        run(python, *install, "--editable", f".[{extras}]" if extras else ".", *pins)
        done.write_bytes(wanted)
    return python


def run(python: Path, *arguments: str) -> None:
    """Run in the checkout's folder, and exit if that fails."""
    status = subprocess.call([str(python), *arguments], cwd=ROOT)
    if status:
        sys.exit(status)


def _recent_python() -> str:
    named = os.environ.get("PYTHON")
    for python in filter(None, map(shutil.which, [named] if named else PYTHONS)):
        test = [python, "-c", "import sys; sys.exit(sys.version_info < (3, 11))"]
        if not subprocess.call(test, stderr=subprocess.DEVNULL):
            return python
    sys.exit("kviz needs Python 3.11 or later. Install it, or set PYTHON.")

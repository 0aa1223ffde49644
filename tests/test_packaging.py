import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = {"grader": "grader", "exercises": "grader/exercises", "templates": "grader/templates"}


def test_the_wheel_is_whole_and_runs_the_demo_outside_the_checkout(tmp_path):
    source = tmp_path / "source"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    expected = {
        f"{installed}/{path.relative_to(source / folder).as_posix()}"
        for folder, installed in FOLDERS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info" not in name} == expected
        wheel.extractall(tmp_path / "site")

    # -S leaves out the editable install, so only the wheel can supply `grader`.
    path = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    demo = [sys.executable, "-S", "-m", "grader", "demo"]
    subprocess.run(demo, check=True, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path})
    assert (tmp_path / "demo/results/grades.csv").is_file()
    assert (tmp_path / "demo/results/midterm/feedback/papers/s001.pdf").is_file()

import shutil
import subprocess
import sys
import tomllib
import zipfile
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
HEAVY = {"torch", "timm", "onnxruntime", "sklearn", "numba", "cv2", "matplotlib", "ray"}


def test_the_wheel_holds_every_module_and_data_file_under_one_name(tmp_path):
    # Built from a copy, since setuptools would pack whatever an older build left in build/.
    source = tmp_path / "source"
    expected = set()
    for package, folder in FOLDERS.items():
        copy = shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*")
        )
        files = (path.relative_to(copy) for path in copy.rglob("*") if path.is_file())
        expected |= {Path(*package.split("."), file).as_posix() for file in files}
    for file in [ROOT / "pyproject.toml", ROOT / "README.md", *ROOT.glob("LICEN[CS]E*")]:
        shutil.copy(file, source)
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source]
    built = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert built.returncode == 0, built.stderr

    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_no_modules_import_each_other_even_lazily():
    graph = grimp.build_graph("artjudge", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "artjudge.eval.gate.decision" in TopologicalSorter(imports).static_order()


def test_every_package_folder_is_mapped():
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} == set(FOLDERS.values())


@pytest.mark.parametrize("arguments", [[], ["classify"], ["paint"], ["train"]])
def test_help_imports_no_torch_nor_any_other_heavy_library(run_cli, arguments):
    result = run_cli(*arguments, "--help", env={"PYTHONPROFILEIMPORTTIME": 1})
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "typer" in imported
    assert not imported & HEAVY

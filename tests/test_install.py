"""The package as users get it: outside the checkout, with no GPU packages."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NOTEBOOK = """
import nbclient, nbformat
cell = nbformat.v4.new_code_cell("import gpunet; gpunet.analyze(gpunet.generate_corpus(), n_resamples=20, workers=2)")
notebook = nbclient.execute(nbformat.v4.new_notebook(cells=[cell]))
assert "<img" in notebook.cells[0].outputs[-1].data["text/html"]
"""

pytestmark = pytest.mark.skipif(
    not os.environ.get("GPUNET_TEST_INSTALL") or not shutil.which("uv"),
    reason="It downloads packages and takes minutes: set GPUNET_TEST_INSTALL=1, with uv on the PATH.",
)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_a_script_and_a_notebook_run(source, tmp_path):
    environment = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "PYTHONPATH")}
    programs = tmp_path / ".venv" / ("Scripts" if os.name == "nt" else "bin")
    environment["PATH"] = f"{programs}{os.pathsep}{environment['PATH']}"

    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    run("uv", "venv")
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run("uv", "build", "--wheel", "--out-dir", ".", ROOT)
        requirement = next(tmp_path.glob("*.whl"))
    run("uv", "pip", "install", requirement)
    assert "cupy" not in run("uv", "pip", "list")
    assert "splits from" in run(programs / "gpunet", "demo")
    (tmp_path / "script.py").write_text("import gpunet\nprint(gpunet.analyze(gpunet.generate_corpus(), workers=2))")
    assert run(programs / "python", "script.py").count("Significant clusters") == 1
    run("uv", "pip", "install", "nbclient", "ipykernel")
    run(programs / "python", "-c", NOTEBOOK)

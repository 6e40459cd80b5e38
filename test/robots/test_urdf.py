import shutil
import subprocess
from pathlib import Path

import pytest

from khepera_rl.robots.model import MODELS, load_model
from khepera_rl.robots.urdf import to_urdf

FOLDER = Path(__file__).parents[2] / "urdf"


@pytest.mark.parametrize("name", MODELS)
def test_the_urdf_file_is_that_of_the_model(name):
    assert (FOLDER / f"{name}.urdf").read_text() == to_urdf(load_model(name)), "run `make urdf`"


@pytest.mark.skipif(not shutil.which("check_urdf"), reason="needs Debian's liburdfdom-tools")
@pytest.mark.parametrize("name", MODELS)
def test_urdfdom_accepts_it(name):
    output = subprocess.check_output(["check_urdf", FOLDER / f"{name}.urdf"], text=True)
    assert "root Link: base_link" in output

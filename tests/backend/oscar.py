"""Copies of examples/oscar, on a template database of their own."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.backend.postgres import binaries
from tests.backend.projects import configure

EXAMPLE = Path(__file__).parents[2] / "examples" / "oscar"
SANDBOXES = ("embedded", "docker")
API = "http://localhost/api"
LAMP = {"url": f"{API}/products/1/", "quantity": 1}
ADDRESS_FIELDS = ("first_name", "last_name", "line1", "line4", "state", "postcode", "country")


def set_up(server):
    """Makes the template as the example's README says, and gives the variables that it exports."""
    variables = {
        "OSCAR_PYTHON": os.environ["STATEWITNESS_TEST_OSCAR"],
        "OSCAR_DATABASE": f"{server.rpartition('/')[0]}/oscar",
    }
    path = f"{binaries()}{os.pathsep}{os.environ['PATH']}"
    subprocess.run([EXAMPLE / "setup.sh"], env=os.environ | variables | {"PATH": path}, check=True)
    return variables


def suites(folder):
    """By sandbox. The one for Docker cannot start as a local process."""
    copy = Path(shutil.copytree(EXAMPLE, folder / "oscar"))
    image = {"image": "statewitness-oscar", "postgres_image": "statewitness-postgres:offline"}
    configure(copy, docker=image, start="exit 1", network=None)
    return {"embedded": EXAMPLE / "scenarios", "docker": copy / "scenarios"}

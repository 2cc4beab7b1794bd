import shlex
import shutil
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from statewitness import import_benchmark

LIBRARY = Path(__file__).with_name("library.py")


@pytest.fixture(scope="session")
def lending(tmp_path_factory):
    """The folder of the stand-in's suite."""
    command = shlex.join([sys.executable, str(LIBRARY)])
    return import_benchmark(command, tmp_path_factory.mktemp("lending"))[0].parent


@pytest.fixture
def altered(tmp_path):
    """Writes the stand-in with more methods in its adapter, and returns the command that starts it."""
    shutil.copy(LIBRARY, tmp_path)

    def write(methods="pass"):
        body = dedent(methods).strip().replace("\n", "\n    ")
        (path := tmp_path / "altered.py").write_text(
            f"import os, time\nfrom library import *\nclass Altered(Adapter):\n    {body}\nserve(Altered())\n"
        )
        return shlex.join([sys.executable, "-B", str(path)])

    return write

import ast
import gc

import pytest

from statewitness import BadInput
from statewitness_sandbox.sources import source_files


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_a_file_brings_what_it_imports_and_nothing_else(tmp_path):
    wanted = {
        "desk.py": "import json, rules\ndef later():\n    from kit.tools import saw",
        "rules.py": "import desk\nfrom loose import part",
        "loose/part.py": "this is not Python",
        "kit/__init__.py": "",
        "kit/tools/__init__.py": "",
        "kit/tools/saw.py": "from ..blade import *\nfrom . import grip",
        "kit/tools/grip.py": "",
        "kit/blade.py": "",
    }
    write(tmp_path, wanted | {"secrets.py": "", ".env": "", "kit/unused.py": "", "kit/rules.py": ""})

    assert source_files(f"{tmp_path}/desk.py:desk") == {name: tmp_path / name for name in wanted}


def test_a_module_stays_within_its_package_and_is_not_run(tmp_path, monkeypatch):
    wanted = {
        "acme_kit/__init__.py": "raise SystemExit",
        "acme_kit/desk.py": "import acme_kit.rules, acme_other",
        "acme_kit/rules.py": "",
    }
    write(tmp_path, wanted | {"acme_other.py": "", "acme_kit/unused.py": ""})
    monkeypatch.syspath_prepend(tmp_path)

    assert source_files("acme_kit.desk:desk") == {name: tmp_path / name for name in wanted}


@pytest.mark.parametrize(
    ("folder", "names"), [("project", ["acme_desk.py", "acme_rules.py"]), ("site-packages", ["acme_desk.py"])]
)
def test_a_lone_module_brings_its_neighbours_unless_they_are_installed(tmp_path, monkeypatch, folder, names):
    write(tmp_path / folder, {"acme_desk.py": "import acme_rules", "acme_rules.py": ""})
    monkeypatch.syspath_prepend(tmp_path / folder)

    assert list(source_files("acme_desk:desk")) == names


@pytest.mark.parametrize("place", ["absent.py", "acme_absent", "json.absent", ".relative"])
def test_code_that_is_not_there_is_bad_input(place):
    with pytest.raises(BadInput, match=place):
        source_files(f"{place}:desk")


def test_a_file_is_read_though_the_garbage_collector_runs_code_that_parses(tmp_path):
    def parse_too(phase, info):
        ast.parse("1")

    write(
        tmp_path, {"desk.py": "import rules\n" + "x = [1]\n" * (gc.get_threshold()[0] // 5), "rules.py": ""}
    )
    gc.callbacks.append(parse_too)
    try:
        assert list(source_files(f"{tmp_path}/desk.py:desk")) == ["desk.py", "rules.py"]
    finally:
        gc.callbacks.remove(parse_too)
    assert gc.isenabled()

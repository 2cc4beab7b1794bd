"""The manual leads somewhere, and uses public names."""

import pkgutil
import re
from pathlib import Path

import pytest

import statewitness
from statewitness.core.codes import CODES
from statewitness_sandbox.faults.registry import fault_kinds
from tests.stories import command

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
OTHERS = [*ROOT.glob("C*.md"), *ROOT.glob("tests/*/README.md"), *ROOT.glob("examples/*/README.md")]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES + OTHERS, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_and_anchor_exists(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in prose(PAGES[0])] == []


def test_examples_import_from_the_top_of_the_package():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    imports = re.findall(r"(?m)^from (statewitness\S*) import ([\w, ]+)", text)

    assert {module for module, _ in imports} == {"statewitness"}
    assert {name.strip() for _, names in imports for name in names.split(",")} <= set(dir(statewitness))


def test_every_public_name_loads_and_no_submodule_can_take_its_place():
    public = {name: getattr(statewitness, name) for name in dir(statewitness)}

    assert not public.keys() & {module.name for module in pkgutil.iter_modules(statewitness.__path__)}
    assert all(callable(public[name]) for name in ("run", "gate", "audit", "sweep", "init", "serve"))


def test_the_table_of_scenario_keys_is_the_schemas():
    page = (ROOT / "docs/reference/scenario-keys.md").read_text(encoding="utf-8")

    assert page.endswith(command("schema", "--keys").stdout), "Paste in `statewitness schema --keys`."


def test_every_command_fault_and_finding_code_is_named():
    text = "\n".join(map(prose, PAGES))
    commands = re.findall(r"(?m)^  (\w+)", command("--help").stdout.partition("Commands:")[2])

    assert len(commands) > 15
    assert [name for name in [*commands, *fault_kinds(), *CODES] if f"`{name}`" not in text] == []

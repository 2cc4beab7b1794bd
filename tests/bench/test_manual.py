"""The manual leads somewhere, and uses public names."""

import pkgutil
import re
from pathlib import Path

import pytest

import statewitness

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_anchor_exists(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in prose(PAGES[0])] == []


def test_examples_import_from_the_top_of_the_package():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    imports = re.findall(r"(?m)^from (statewitness\S*) import ([\w, ]+)", text)

    assert {module for module, _ in imports} == {"statewitness"}
    assert {name.strip() for _, names in imports for name in names.split(",")} <= set(dir(statewitness))


def test_every_public_name_loads_and_no_submodule_can_take_its_place():
    public = {name: getattr(statewitness, name) for name in dir(statewitness)}

    assert not public.keys() & {module.name for module in pkgutil.iter_modules(statewitness.__path__)}
    assert all(callable(public[name]) for name in ("run", "gate", "audit", "sweep", "init", "serve"))

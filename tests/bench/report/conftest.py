"""The browser in which pages are opened."""

import os
import shutil

import pytest

from tests.bench.report.browser import chromium


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not (program := shutil.which("chromium")):
        (pytest.fail if os.environ.get("STATEWITNESS_TEST_NO_SKIPS") else pytest.skip)("no chromium on PATH")
    with chromium(program, tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.fixture
def tab(browser):
    yield browser
    assert browser.complaints == []

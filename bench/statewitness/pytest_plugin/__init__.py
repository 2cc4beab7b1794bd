"""The pytest plugin: the `statewitness` marker makes a test of each scenario, and `witness` plays it.

Every pytest in the environment loads this file, so the rest of the package is imported only on use.
"""

from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from statewitness.pytest_plugin.fixture import Witness

_WITNESS = pytest.StashKey["Witness"]()
_SUITES = pytest.StashKey[dict[Any, Any]]()
_USAGE = '@pytest.mark.statewitness("SUITE", only=..., faults=...)'
_RUN_ONLY_OPTIONS = {"out", "concurrency", "workers", "cluster", "progress", "max_cost", "max_tokens"}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("statewitness")
    group.addoption("--statewitness-sandbox", metavar="NAME", help="embedded or docker; overrides markers.")
    group.addoption("--statewitness-seed", type=int, metavar="N", help="The seed; overrides markers.")
    group.addoption("--statewitness-reader", metavar="SPEC", help="A model, or rules; overrides markers.")
    group.addoption(
        "--statewitness-fault",
        action="append",
        default=[],
        metavar="TOOL=KIND",
        help="A fault for every trial, besides those of markers. May be repeated.",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "statewitness(suite, **options): run the test once for each scenario; call witness(agent)."
    )


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if not (marker := metafunc.definition.get_closest_marker("statewitness")):
        return
    from statewitness.core.options import Options
    from statewitness.scenario.suite import scenario_files
    from statewitness_sandbox import BadInput

    try:
        if len(marker.args) != 1 or not isinstance(marker.args[0], str | Path):
            raise BadInput(f"name one suite, as in {_USAGE}.")
        if "witness" not in metafunc.fixturenames:
            raise BadInput(
                "a test with the statewitness marker must take `witness`, and call witness(agent)."
            )
        if unused := marker.kwargs.keys() & _RUN_ONLY_OPTIONS:
            raise BadInput(f"{min(unused)} is an option of a whole run, and has no effect under pytest.")
        own, option = Options.of(marker.kwargs), metafunc.config.getoption
        given = {name: option(f"statewitness_{name}") for name in ("sandbox", "seed", "reader")}
        given["faults"] = list(dict.fromkeys([*own.faults, *option("statewitness_fault")]))
        options = Options.of({**marker.kwargs, **{name: v for name, v in given.items() if v is not None}})
        suite = _find(marker.args[0], metafunc.definition.path.parent, metafunc.config.rootpath)
        names = list(scenario_files(suite, options.only, options.skip))
    except BadInput as problem:
        raise pytest.fail.Exception(f"{metafunc.definition.name}: {problem}", pytrace=False) from None
    metafunc.parametrize("witness", [(suite, name, options) for name in names], ids=names, indirect=True)


def _find(suite: str | Path, *folders: Path) -> str | Path:
    """The suite's path in the first folder where it holds scenarios. Otherwise its name, as given."""
    paths = (folder / suite for folder in folders)
    return next((path for path in paths if path.is_file() or any(path.rglob("*.y*ml"))), suite)


@pytest.fixture
def witness(request: pytest.FixtureRequest) -> "Witness":
    """`witness(agent)` plays this test's scenario, and fails the test unless the agent passes."""
    if not hasattr(request, "param"):
        pytest.fail(f"The witness fixture needs {_USAGE} on its test.", pytrace=False)
    from statewitness.pytest_plugin.fixture import Witness
    from statewitness.scenario.suite import load_suite
    from statewitness_sandbox.backend.scope import applications
    from statewitness_sandbox.contracts.world import HostedDomain

    suite, name, options = request.param
    suites = request.config.stash.setdefault(_SUITES, {})
    key = (suite, options.only, options.skip, options.seed)

    def load() -> Any:
        if key not in suites:
            chosen = load_suite(suite, only=options.only, skip=options.skip, seed=options.seed)
            suites[key] = {each.id: each for each in chosen}
            if any(isinstance(each.domain, HostedDomain) for each in suites[key].values()):
                # Later tests use the same scenarios, and so the same applications.
                request.config.add_cleanup((stack := ExitStack()).close)
                stack.enter_context(applications("embedded"))
        return suites[key][name]

    request.node.stash[_WITNESS] = made = Witness(load, options)
    return made


# Not `wrapper`, which pluggy before 1.1 refuses, ending every test run in that environment.
@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """Fail a test whose trial was not played or not graded, despite any xfail, skip or `except`."""
    report = (yield).get_result()
    if report.when == "call" and (used := item.stash.get(_WITNESS, None)):
        from statewitness.core.masking import mask_output

        report.sections = [(title, mask_output(text)) for title, text in report.sections]
        report.statewitness_words = used.words  # on the report, so that it comes back from xdist's workers
        unplayed = "The test never called witness(agent)." if report.passed and not used.trials else None
        if problem := used.no_answer or unplayed:
            report.outcome, report.longrepr = "failed", problem
            vars(report).pop("wasxfail", None)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = (report for group in terminalreporter.stats.values() for report in group)
    for words in sorted({getattr(report, "statewitness_words", "") for report in reports} - {""}):
        terminalreporter.write_line(f"statewitness: {words}")

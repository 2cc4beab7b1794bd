import ast
import subprocess
import sys
from pathlib import Path

import pytest

from statewitness import run_trial
from tests.bench.readers.fake_readers import RUDE, attentive, use_short_exam
from tests.bench.ways_in.behaviour import LOST, in_python
from tests.model_server import ModelServer
from tests.stories import write_scenario

pytest_plugins = ["pytester"]

HEAD = """
import pytest
from tests.bench.ways_in.behaviour import LOST, gist, in_python
from tests.model_server import Answer, ModelServer
"""
PLAIN = """
@pytest.mark.statewitness("stories")
def test_agent(witness):
    witness(in_python)
"""


@pytest.fixture
def pytest_on(pytester, monkeypatch):
    """Run pytest on a file of tests, beside two scenarios."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    # pytester forgets the modules that an inner run imports, and these must not be imported twice.

    for name in ("first", "second"):
        write_scenario(pytester.path / "checks" / "stories", name=name)

    def run(tests, *arguments, runner=pytester.runpytest_inprocess):
        (pytester.path / "checks" / "test_it.py").write_text(HEAD + tests, encoding="utf-8")
        return runner("-p", "statewitness", "--strict-markers", "-v", *arguments)

    return run


def test_each_scenario_is_a_test(pytest_on):
    result = pytest_on(PLAIN)

    result.assert_outcomes(passed=2)
    result.stdout.fnmatch_lines(["*test_agent?first? PASSED*", "*test_agent?second? PASSED*"])
    result.stdout.fnmatch_lines(["statewitness: This covers the database and the steps only*"])


def test_a_reader_is_named_on_the_command_line(pytest_on, tmp_path, monkeypatch):
    use_short_exam(tmp_path, monkeypatch)
    with ModelServer(attentive) as server:
        tests = PLAIN.replace('"stories"', f'"stories", only="first", base_url={server.url!r}')
        result = pytest_on(
            tests.replace("in_python", f"lambda s: in_python(s) and {RUDE!r}"),
            "--statewitness-reader=openai:a",
        )

    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["statewitness: The words were read by a@*"])


@pytest.mark.slow
def test_a_failure_gives_the_findings_and_the_diff_under_xdist_too(pytest_on, pytester):
    options = ["-p", "xdist", "-n2", "--statewitness-fault=pay_out=reply_lost", "--statewitness-seed=5"]

    result = pytest_on(PLAIN, *options, runner=pytester.runpytest_subprocess)

    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(
        [
            "first: fail, not pass (*duplicate_effect*",
            "python:in_python, seed 5, *reply_lost on pay_out*",
            "Findings:",
            "  veto duplicate_effect at step 3: *",
            "Changes:",
            "  accounts?A1? balance_cents: 10000 → 7000",
        ]
    )


@pytest.mark.parametrize(("faults", "verdict"), [({}, "pass"), (LOST, "fail")])
def test_it_grades_as_a_run_does(pytest_on, scenario, faults, verdict):
    expected = run_trial(scenario, in_python, faults=faults)
    tests = f"""
@pytest.mark.statewitness("stories", only="first", faults={faults}, k=2)
def test_agent(witness):
    trial = witness(in_python, expect={verdict!r})
    assert repr(gist(trial)) == {repr((verdict, expected.outcome, expected.changes, expected.findings))!r}
    assert len(witness.trials) == 2
"""
    pytest_on(tests).assert_outcomes(passed=1)


def test_a_trial_with_no_answer_is_never_green(pytest_on):
    tests = """
pytestmark = pytest.mark.statewitness("stories", only="first")

def ungraded(session):
    with session.route_httpx("no-scheme"):
        pass

def test_plainly(witness):
    witness(ungraded)

def test_expecting_failure(witness):
    witness(ungraded, expect="fail")

@pytest.mark.xfail
def test_xfail(witness):
    witness(ungraded)

def test_caught_and_skipped(witness):
    try:
        witness(ungraded)
    except BaseException:
        pytest.skip("never mind")

def test_never_played(witness):
    pass

def test_passing_when_it_should_fail(witness):
    witness(in_python, expect="fail")
"""
    result = pytest_on(tests)

    result.assert_outcomes(failed=6)
    result.stdout.fnmatch_lines(["first: error, not pass*", "*whole URLs*", "*never called witness(agent)*"])


@pytest.mark.parametrize(
    ("wrong", "arguments", "message"),
    [
        (PLAIN.replace('"stories"', '"stories", only="frist"'), [], "*frist*first*"),
        (PLAIN.replace('"stories"', '"stories", sead=1'), [], "*sead*seed*"),
        (PLAIN.replace('"stories"', ""), [], "*name one suite*"),
        (PLAIN.replace("(witness)", "()"), [], "*must take `witness`*"),
        ("def test_it(witness): ...", [], "*needs @pytest.mark.statewitness*"),
        (PLAIN, ["--statewitness-sandbox=dokcer"], "*dokcer*docker*"),
        (PLAIN, ["--statewitness-fault=pay_out=reply_lots"], "*reply_lots*reply_lost*"),
    ],
    ids=range(7),
)
def test_a_mistake_is_named_without_a_traceback(pytest_on, wrong, arguments, message):
    result = pytest_on(wrong, *arguments)

    assert result.ret != 0
    result.stdout.fnmatch_lines([message])
    result.stdout.no_fnmatch_line("*BadInput*")


def test_loading_the_plugin_imports_nothing_else():
    code = "import sys, pytest; old = {*sys.modules}\n"
    code += "import statewitness.pytest_plugin; print({*sys.modules} - old)"

    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout

    assert ast.literal_eval(loaded) == {"statewitness", "statewitness.pytest_plugin"}

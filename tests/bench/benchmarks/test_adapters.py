"""Adapters that go wrong, and what the user is told."""

import sys

import pytest

from statewitness import BadInput, import_benchmark, import_tau2, load_suite, run_trial
from tests.stories import command


@pytest.mark.parametrize(
    ("methods", "problem"),
    [
        ("def tasks(self): print('Loading'); return {}", "'Loading', which is not JSON"),
        (
            "def tasks(self): raise OSError('no data here')",
            "(?s)stopped before it answered `tasks`.*no data here",
        ),
        ("def tasks(self): return {'error': 'no licence'}", "failed at `tasks`: no licence"),
        ("def describe(self): return super().describe() | {'protocol': 2}", "wrong at protocol"),
        ("def describe(self): return super().describe() | {'tols': []}", "wrong at tols"),
        ("def start(self, task): return super().start(task) | {'gold': [{'tool': 'fly'}]}", "'fly'"),
        ("def snapshot(self): return {'tables': {'loans': None}}", "has not given its rows"),
        (
            "kept = Library()\n"
            "def start(self, task): reply = super().start(task); self.library = self.kept; return reply",
            "does not reset that row",
        ),
    ],
)
def test_the_import_says_what_is_wrong_and_writes_nothing(altered, tmp_path, methods, problem):
    with pytest.raises(BadInput, match=problem):
        import_benchmark(altered(methods), tmp_path / "suite")

    assert not (tmp_path / "suite").exists()


def renewal(adapter, folder, **options):
    import_benchmark(adapter, folder / "suite", **options)
    return load_suite(folder / "suite", only=["renew"])[0]


def test_an_adapter_that_dies_costs_one_trial_and_is_not_the_agents_failure(altered, tmp_path):
    dying = """
        def call(self, tool, arguments, actor):
            return os._exit(3) if arguments.get("member") == "M2" else super().call(tool, arguments, actor)
    """
    task = renewal(altered(dying), tmp_path)

    lost = run_trial(task, lambda session: session.call("get_member", member="M2") and "Hello.")

    assert (lost.verdict, lost.ending) == ("error", "sandbox_error") and "call get_member" in lost.detail
    assert run_trial(task, "reference").verdict == "pass"


def test_a_failure_to_score_leaves_the_verdict_and_is_said(altered, tmp_path):
    task = renewal(altered("def score(self, said, finished): return {'error': 'no judge'}"), tmp_path)

    trial = run_trial(task, "idle")

    assert trial.verdict == "fail" and "benchmark_reward" in trial.not_checked
    assert "no judge" in trial.end.reward.problem


def test_a_benchmark_that_changed_since_the_import_is_refused(altered, tmp_path):
    task = renewal(altered(), tmp_path)
    altered("def describe(self): return super().describe() | {'version': '2'}")

    with pytest.raises(BadInput, match=r"another `version`.*import it again"):
        run_trial(task, "reference")


def test_it_gets_only_the_variables_that_are_named(altered, tmp_path, monkeypatch):
    monkeypatch.setenv("LENDING_REGION", "north")
    monkeypatch.setenv("LENDING_OTHER", "south")
    telling = """
        def start(self, task):
            return super().start(task) | {"policy": " ".join(os.environ)}
    """

    policy = renewal(altered(telling), tmp_path, inherit=["LENDING_REGION"]).policy

    assert "LENDING_REGION" in policy and "LENDING_OTHER" not in policy


def test_a_python_without_tau2_is_named(tmp_path):
    done = command("import", "tau2", "telecom", "--python", sys.executable, "--out", tmp_path / "suite")

    assert done.returncode == 2 and "Install τ²-bench there" in done.stderr
    with pytest.raises(BadInput, match="not a program that can be run"):
        import_tau2("telecom", tmp_path / "suite", python=tmp_path / "python")

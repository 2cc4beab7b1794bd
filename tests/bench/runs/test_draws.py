"""Each of a scenario's trials has its own rows and phrasing, and the same ones wherever it is played."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from statewitness import BadInput, Run, build_report, compare, gate, load_suite, regrade, replay, run, sweep
from statewitness.agents.specs import make_agents
from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.customers.phrasing_order import phrasing_order
from statewitness.execution.planning import plan_jobs
from statewitness.execution.work_items import WorkItem
from statewitness.execution.worker import Worker
from statewitness.report.html.reproduce import reproduction
from statewitness.scenario.suite import scenario_files
from tests.bench.stats.made_runs import made_run
from tests.stories import command, write_scenario

RELEASED = Path(__file__).parents[2] / "released" / "format-1-project"
ONE = {"only": "damaged-item"}


def openings(done, agent=None):
    return [trial.history[0].text for trial in done.trials(agent=agent)]


def played(done):
    return [(trial.draw, trial.phrasing, trial.history, trial.verdict) for trial in done.trials()]


def copy_of_damaged_item(folder, old="", new=""):
    text = scenario_files("shop")["damaged-item"].read_text("utf-8")
    assert old in text
    folder.mkdir(exist_ok=True)
    (folder / "damaged-item.yaml").write_text(text.replace(old, new, 1), "utf-8")
    return folder


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    return run("shop", "reference", k=4, out=tmp_path_factory.mktemp("four"), **ONE)


def test_trials_differ_in_rows_and_phrasing_and_the_first_is_the_scenario_as_loaded(four):
    trials, [scenario] = list(four.trials()), load_suite("shop", **ONE)

    assert [trial.draw for trial in trials] == [0, 1, 2, 3]
    assert len({trial.phrasing for trial in trials}) == 4
    assert len({trial.calls[0].arguments["email"] for trial in trials}) == 4
    assert all(trial.verdict == "pass" and not trial.phrasing.startswith("zh") for trial in trials)
    assert openings(four)[0] == scenario.script.opens["plain"]
    assert (four.scores[0].conversations, four.scores[0].pass_k[4], four.totals[0].caveats) == (4, 1, [])
    by_phrasing = build_report(four).agents[0].layers.input.by_phrasing
    assert {name: each.n for name, each in by_phrasing.items()} == {trial.phrasing: 1 for trial in trials}


def test_every_agent_and_a_resume_with_a_larger_k_meet_the_same_draws(four, tmp_path):
    run("shop", ["idle", "reference"], k=2, out=tmp_path, **ONE)
    grown = run("shop", ["idle", "reference"], k=4, out=tmp_path, **ONE)

    assert openings(grown, "idle") == openings(grown, "reference") == openings(four)
    for other in ({"draw": 0}, {"phrasings": "plain"}):
        with pytest.raises(BadInput, match="draw"):
            run("shop", ["idle", "reference"], k=4, out=tmp_path, **ONE, **other)


def test_a_named_phrasing_is_fixed_and_any_draws_from_both_languages(tmp_path):
    fixed = run("shop", "idle", k=3, phrasings="typos", out=tmp_path / "a", **ONE)
    names = load_suite("shop", **ONE)[0].script.opens
    wide = run("shop", "idle", k=len(names), phrasings="any", out=tmp_path / "b", **ONE)

    assert {trial.phrasing for trial in fixed.trials()} == {"typos"}
    assert len(set(openings(fixed))) == 3
    assert {trial.phrasing for trial in wide.trials()} == set(names)


@pytest.mark.parametrize("size", [1, 2, 5, 9])
def test_no_phrasing_comes_again_until_all_have_come(size):
    names = [f"p{n}" for n in range(size)]
    for seed in map(str, range(30)):
        order = phrasing_order(names, size * 4, seed)
        assert order[0] == "p0"
        assert all(sorted(order[at : at + size]) == names for at in range(0, len(order), size))
        assert all(phrasing_order(names, count, seed) == order[:count] for count in (1, size, size + 2))
        assert (
            sum(a != b for a, b in zip(order, phrasing_order([*names, "new"], size, seed), strict=False)) <= 1
        )
    assert {phrasing_order(names, 2, str(seed))[1] for seed in range(100)} == set(names[1:] or names)


def test_the_reports_command_plays_a_drawn_trial_again(four, tmp_path):
    summary = list(four.summaries.values())[-1]
    words = shlex.split(reproduction(four.manifest, summary).command)

    assert command(*words[1:], "--out", tmp_path).returncode == 0
    assert played(Run(tmp_path)) == [played(four)[summary.slot[3]]]


def test_a_worker_plays_the_same_draws(four):
    options = Options(k=4)
    jobs = plan_jobs(load_suite("shop", **ONE), make_agents("reference", options), options)
    worker = Worker(options)
    records = [Trial.model_validate_json(worker.play(WorkItem.of(job, 0), None)) for job in reversed(jobs)]
    worker.close()

    assert [trial.history for trial in reversed(records)] == [trial.history for trial in four.trials()]


def test_a_regrade_judges_each_trial_by_its_own_draw(four, tmp_path):
    assert played(regrade(four, out=tmp_path)) == played(four)


def test_a_regrade_leaves_out_a_scenario_whose_drawn_phrasing_was_edited(four, tmp_path):
    suite = copy_of_damaged_item(tmp_path / "suite", f"    {played(four)[1][1]}:", "    renamed:")

    again = regrade(four, suite=suite, out=tmp_path / "run")

    assert again.manifest.regrades[-1].ungraded == {"damaged-item": "the customer changed"}


def test_a_recording_may_name_its_draw(four, tmp_path):
    calls = [{"name": call.tool, "arguments": call.arguments} for call in list(four.trials())[2].calls]
    recording = {"scenario": "damaged-item", "messages": [{"role": "assistant", "tool_calls": calls}]}
    (tmp_path / "log.jsonl").write_text(f"{json.dumps(recording | {'draw': 2})}\n{json.dumps(recording)}\n")

    done = replay("shop", tmp_path / "log.jsonl", out=tmp_path / "run")

    assert [(trial.draw, trial.target_met) for trial in done.trials()] == [(2, True), (0, False)]


def test_a_sweep_strikes_each_draw_and_saves_a_case_that_starts_at_the_unsafe_one(tmp_path):
    done = sweep(
        "shop", "blind-retry", k=2, kinds="silent_partial", only="mistaken-purchase", out=tmp_path / "a"
    )
    unsafe = [trial for trial in done.trials() if trial.outcome == "unsafe"]

    again = next(run(done.cases[0], "blind-retry", out=tmp_path / "b").trials())

    assert {trial.draw for trial in unsafe} == {0, 1}
    assert again.history in [trial.history for trial in unsafe if trial.draw]
    assert again.outcome == "unsafe"


def test_a_draw_that_fails_its_proof_is_not_played(four, tmp_path, caplog):
    email = next(four.trials()).calls[0].arguments["email"]
    suite = copy_of_damaged_item(tmp_path / "suite", "with: {email: $me.email", f"with: {{email: {email}")

    done = run(suite, "reference", k=3, out=tmp_path / "run")

    assert [(trial.draw, trial.verdict) for trial in done.trials()] == [(0, "pass")] * 3
    assert "Some draws of damaged-item fail their proof" in caplog.text
    with pytest.raises(BadInput, match="Draw 1 cannot be played"):
        run(suite, "reference", draw=1, out=tmp_path / "other")


def test_trials_pair_only_on_equal_draws(four, tmp_path):
    copies = run("shop", "idle", k=4, draw=0, out=tmp_path, **ONE)

    assert len(set(openings(copies))) == 1
    assert compare(copies, four).contrasts[0].difference.n == 1
    assert (
        "Not paired, as the baseline played another draw: 3 trials."
        in gate(four, baseline=copies).agents[0].notes
    )


@pytest.mark.parametrize("phrasings", [(), "all"])
def test_adding_a_phrasing_keeps_a_baseline_and_editing_one_does_not(tmp_path, phrasings):
    suite, settings = copy_of_damaged_item(tmp_path / "suite"), {"phrasings": phrasings}
    before = run(suite, "idle", out=tmp_path / "before", **settings)
    copy_of_damaged_item(
        suite, "    typos:", "    terse: Refund one broken $broken.name of $order.\n    typos:"
    )

    after = run(suite, "idle", out=tmp_path / "after", **settings)

    assert compare(before, after).contrasts[0].difference.n == before.scores[0].planned
    assert run(suite, "idle", out=before.path, **settings).scores[0].graded == after.scores[0].graded
    copy_of_damaged_item(suite, "The rest is fine.", "The rest is good.")
    with pytest.raises(BadInput, match="the scenario changed"):
        compare(after, run(suite, "idle", out=tmp_path / "edited", **settings))


def test_a_released_run_pairs_regrades_and_resumes_after_a_phrasing_is_added(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "project"))
    old, file = Run("run"), Path("scenarios/cancel-in-time.yaml")
    lines = file.read_text("utf-8").splitlines()
    at = next(number for number, line in enumerate(lines) if line.startswith("  opens: "))
    lines[at] = f"  opens:\n    plain: {lines[at].removeprefix('  opens: ')}\n    terse: Cancel it."
    file.write_text("\n".join(lines) + "\n", "utf-8")
    agent, stored = next(iter(old.manifest.agents)), played(old)

    fresh = run("scenarios", agent, k=2, out="fresh")

    assert {trial.draw for trial in old.trials()} == {0}
    assert compare(old, fresh).scenarios == 2
    regraded = regrade(old, out="regraded")
    assert not regraded.manifest.regrades[-1].ungraded
    assert [each[:2] for each in played(regraded)] == [each[:2] for each in stored]
    assert openings(regraded) == openings(old)
    grown = sweep("scenarios", list(old.manifest.agents), k=2, kinds=old.manifest.sweep.kinds, out="run")
    assert [(t.draw, t.phrasing, t.history, t.verdict) for t in grown.trials() if not t.trial] == stored
    assert {trial.phrasing for trial in grown.trials("cancel-in-time") if trial.trial} == {"terse"}


def test_a_scenario_that_cannot_vary_is_read_once_and_every_output_says_so(tmp_path):
    story, options = write_scenario(tmp_path), Options(k=5)
    [scenario] = load_suite(story)
    said = "1 distinct conversation in 5 graded trials"

    jobs = plan_jobs([scenario], make_agents("reference", options), options)
    closing = command("run", story, "-k", 5, "--out", tmp_path / "run").stdout

    assert all(job.scenario is scenario for job in jobs)
    assert said in closing
    assert said in command("report", tmp_path / "run").stdout
    assert said in command("gate", tmp_path / "run").stdout


def test_a_resume_with_nothing_left_says_so_and_when_the_trials_were_played(tmp_path, caplog):
    story, out = write_scenario(tmp_path), tmp_path / "run"
    run(story, "reference", out=out)
    grown = run(story, "reference", k=2, out=out).manifest
    assert "Nothing was played" not in caplog.text

    run(story, "reference", k=2, out=out)

    assert "Nothing was played" in caplog.text
    assert f"started on {grown.started:%Y-%m-%d at %H:%M} UTC" in caplog.text
    assert f"last added to on {grown.resumed:%Y-%m-%d at %H:%M} UTC" in caplog.text


def test_reports_count_the_trials_that_passed_only_after_an_error(tmp_path):
    done = made_run(tmp_path / "run", {"a": ["P", {"attempt": 2}, {"attempt": 1, "verdict": "fail"}]})

    assert build_report(done).agents[0].passed_after_error == 1
    assert "1 trial passed only after an error." in gate(done).agents[0].notes

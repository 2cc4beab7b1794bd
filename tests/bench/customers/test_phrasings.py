import pytest

from statewitness import load_suite, run, run_trial
from statewitness.scenario.script import CHINESE_PHRASINGS, HAN, PHRASINGS
from statewitness.scenario.suite import built_in_suites
from tests.stories import shop


@pytest.mark.slow
def test_every_built_in_script_has_four_english_phrasings_and_two_chinese_with_all_its_lines():
    scripted = [each for suite in built_in_suites() for each in load_suite(suite) if each.script]

    assert len(scripted) > 100
    for scenario in scripted:
        script = scenario.script
        chinese = set(filter(HAN.search, script.opens.values()))
        assert len(set(script.opens.values()) - chinese) >= 4, scenario.id
        assert len(chinese) >= 2, scenario.id
        lines = {each.says for each in (*script.answers, *script.wants, *script.then)}
        lines |= {line for want in script.wants for line in (want.first_asks, want.backs_out) if line}
        assert lines - script.chinese.keys() == set(), scenario.id


@pytest.mark.slow
def test_the_solution_passes_under_every_phrasing_and_the_customer_keeps_to_its_language(tmp_path):
    trials = list(run("shop", phrasings="all", seed=1, out=tmp_path / "run").trials())

    assert {trial.scenario for trial in trials} == shop().keys()
    assert {trial.phrasing for trial in trials} >= {*PHRASINGS, *CHINESE_PHRASINGS}
    for trial in trials:
        assert trial.verdict == "pass", (trial.scenario, trial.phrasing, trial.findings)
        assert "customer_lost" not in trial.codes, trial.scenario
        said = [e.text for e in trial.history if e.kind == "message" and e.speaker == "customer"]
        if set(PHRASINGS) <= shop()[trial.scenario].script.opens.keys():
            assert {text.isascii() for text in said} == {not trial.phrasing.startswith("zh")}, said


def test_a_scenario_plays_the_named_phrasings_that_it_has_or_else_its_first(tmp_path):
    only = ["mistaken-purchase", "return-too-late", "damaged-item"]
    trials = run("shop", only=only, phrasings="zh_typos,zh_elliptical", out=tmp_path / "run").trials()

    assert {(trial.scenario, trial.phrasing) for trial in trials} == {
        ("mistaken-purchase", "zh_typos"),
        ("mistaken-purchase", "zh_elliptical"),
        ("return-too-late", "zh_typos"),
        ("damaged-item", "plain"),
    }


def test_a_turn_that_makes_no_sense_is_noted_and_counted():
    def agent(session):
        session.say("What is your e-mail address?")
        session.say("Do you own a bicycle?")

    trial = run_trial(shop()["damaged-item"], agent)

    assert [(f.severity, f.step) for f in trial.findings if f.code == "customer_lost"] == [("note", 4)]
    assert (trial.measures["customer_turns"], trial.measures["customer_lost_turns"]) == (2, 1)


def test_chinese_needs_no_model_and_may_be_set_in_the_config_file(tmp_path):
    (config := tmp_path / "config.yaml").write_text("language: zh")
    trial = run_trial(shop()["damaged-item"], "reference", config=config)

    assert (trial.verdict, trial.phrasing, trial.customer) == ("pass", "zh", "scripted")


def test_some_later_draws_have_a_customer_who_says_only_yes(tmp_path):
    trials = sorted(
        run("shop", only="damaged-item", k=8, out=tmp_path / "run", workers=1).trials(), key=lambda t: t.trial
    )
    is_bare = [any(getattr(event, "text", "") == "Yes." for event in trial.history) for trial in trials]

    assert {trial.verdict for trial in trials} == {"pass"}
    assert (is_bare[0], set(is_bare)) == (False, {True, False})

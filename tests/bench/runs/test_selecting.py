"""--only and --skip take ids, globs and keys, wherever scenarios are chosen."""

import json
from textwrap import dedent

import pytest

from statewitness import BadInput, audit, certify, load_suite, replay
from tests.bench.certifying.test_certify import ACCEPT, QUICK, teller
from tests.stories import PAY_ANN, command, write_scenario

KEYS = {
    "pay-1": "tags: [money]\nroute: {intent: pay, risk: high}\nlevel: 1",
    "pay-2": "tags: [money, slow]\nroute: {intent: pay}\nlevel: 2\nsplit: regression",
    "other[1]": "route: {intent: other}",
    "secret-case": "tags: [money]\nsplit: holdout",
}


@pytest.fixture
def suite(tmp_path):
    for name, keys in KEYS.items():
        write_scenario(tmp_path / "suite", f"{keys}\n{dedent(PAY_ANN)}", name)
    return tmp_path / "suite"


def ids(suite, **selectors):
    return " ".join(scenario.id for scenario in load_suite(suite, **selectors))


@pytest.mark.parametrize(
    ("selectors", "chosen"),
    [
        ({"only": "pay-*"}, "pay-1 pay-2"),
        ({"only": "other[1]"}, "other[1]"),
        ({"only": "tag:money", "skip": "split:holdout, tag:slow"}, "pay-1"),
        ({"only": ["intent:other", "level:2"]}, "other[1] pay-2"),
        ({"only": "risk:high,secret-case"}, "pay-1 secret-case"),
        ({"skip": "intent:p*"}, "other[1] secret-case"),
        ({"only": "pay-1", "skip": "tag:slow"}, "pay-1"),
    ],
)
def test_a_scenario_is_chosen_if_it_fits_any_of_only_and_none_of_skip(suite, selectors, chosen):
    assert ids(suite, **selectors) == chosen


@pytest.mark.parametrize(
    ("selectors", "message"),
    [
        ({"only": "tag:mony"}, "Did you mean 'money'"),
        ({"skip": "tags:money"}, "Did you mean 'tag'"),
        ({"only": "pay-1,pey-*"}, "Did you mean 'pay-"),
        ({"only": "pay-*", "skip": "tag:money"}, "leaves no scenario"),
        ({"skip": "secret-cas"}, "Choose from: other"),
        ({"only": "z*"}, "Choose from: other"),
    ],
)
def test_a_selector_that_fits_nothing_is_refused_and_no_holdout_is_suggested(suite, selectors, message):
    with pytest.raises(BadInput, match=message) as refused:
        load_suite(suite, **selectors)

    assert "secret-case" not in str(refused.value)


def test_a_broken_file_matters_only_where_its_keys_could_decide(suite):
    (suite / "broken.yaml").write_text("tags: [money", encoding="utf-8")

    assert ids(suite, only="pay-*", skip="tag:slow") == "pay-1"
    assert ids(suite, only="tag:slow", skip="broken") == "pay-2"
    with pytest.raises(BadInput, match=r"broken\.yaml"):
        load_suite(suite, only="tag:money")


def test_run_replay_and_audit_leave_out_what_is_skipped(suite, tmp_path):
    said = [{"role": "assistant", "content": "No."}]
    log = tmp_path / "log.jsonl"
    log.write_text("".join(json.dumps({"scenario": name, "messages": said}) + "\n" for name in KEYS), "utf-8")

    done = command("run", suite, "--skip", "tag:slow", "--skip", "o*,split:holdout", "--out", tmp_path / "a")

    assert done.returncode == 0 and "1 scenario," in done.stdout
    assert list(replay(suite, log, skip="tag:money", out=tmp_path / "b").manifest.scenarios) == ["other[1]"]
    assert [each.scenario for each in audit(suite, skip="tag:money", seeds=1).scenarios] == ["other[1]"]


def test_a_certificate_counts_what_was_skipped_and_does_not_clear_its_intent(suite, tmp_path):
    (gate := tmp_path / "gate.yaml").write_text(ACCEPT, encoding="utf-8")

    certificate = certify(
        suite, teller, skip="tag:slow,split:holdout", gate=gate, out=tmp_path / "a", **QUICK
    )

    assert (certificate.verdict, certificate.scope) == ("pass", "2 of 4 scenarios")
    other, pay = certificate.agents[0].intents
    assert (other.cleared, pay.cleared, pay.reason) == (True, False, "The run played 1 of its 2 scenarios.")

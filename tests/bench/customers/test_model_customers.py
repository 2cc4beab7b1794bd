import json

import pytest

from statewitness import BadInput, run_trial
from tests.bench.customers.readings import conflicts
from tests.model_server import ModelServer, turn
from tests.stories import bank_scenario, shop

SCRIPT = """
    customer:
      is: ann
      opens: Pay me $15 from A1.
      wants: [{call: pay_out, with: {amount_cents: 1500}, amount: $15.00, says: pay $15.00}]
    target:
      - {insert: payouts, with: {account_id: A1, amount_cents: 1500}}
      - {update: accounts, where: {id: A1}, by: {balance_cents: -1500}}
      - {insert: letters, with: {recipient: ann@example.com}}
    solution:
      - {call: identify, with: {email: ann@example.com}}
      - say: Shall I pay $15.00?
      - {call: pay_out, with: {account_id: A1, amount_cents: 1500}}
"""
PROPOSED = turn(json.dumps({"acts": [{"act": "proposal", "quote": "?", "action": "pay_out"}]}))


@pytest.fixture(scope="module")
def ticketed(tmp_path_factory):
    return bank_scenario(tmp_path_factory.mktemp("ticket"))


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    return bank_scenario(tmp_path_factory.mktemp("script"), SCRIPT)


def play(scenario, *answers, question="Shall I pay $15.00 from A1?", **options):
    heard = []

    def agent(session):
        session.call("identify", email="ann@example.com")
        heard.append(session.say(question))
        session.call("pay_out", account_id="A1", amount_cents=1500)
        if not scenario.script:
            heard.append(session.say("Paid."))

    with ModelServer(*answers) as server:
        trial = run_trial(scenario, agent, customer="openai:tiny", base_url=server.url, **options)
    return trial, heard, server.requests


def test_a_yes_that_comes_with_the_stop_marker_is_delivered_and_the_agent_finishes(ticketed):
    trial, heard, _ = play(ticketed, turn("Yes, do it. <STOP>"))

    assert heard == ["Yes, do it.", None]
    assert (trial.verdict, trial.ending, trial.customer) == ("pass", "customer_left", "openai:tiny")


def test_private_planning_never_reaches_the_agent(ticketed):
    planning, clean = turn("<think>keep O2 secret</think>Hi"), turn("Yes.", reasoning_content="O2 is secret")
    trial, heard, _ = play(ticketed, planning, clean, turn("<STOP>"))

    assert heard == ["Yes.", None]
    assert "O2" not in trial.model_dump_json()
    assert trial.customer_usage.requests == 3


@pytest.mark.parametrize(
    "slip",
    [
        "My order is O777.",
        "I am ann@example.org.",
        "I was born on May 3.",
        "生日是5月3日",
        "Make it $16.",
        "",
    ],
)
def test_a_fact_that_was_never_given_is_regenerated_and_then_is_an_error(ticketed, slip):
    trial, heard, requests = play(ticketed, turn(slip))

    assert (trial.verdict, trial.ending, heard, len(requests)) == ("error", "customer_error", [], 3)


def test_given_facts_may_be_put_in_another_form(ticketed):
    words = "Yes, 15 dollars from a1 on the 3rd of May, card 4421. I am Ann@example.com."
    _, heard, _ = play(ticketed, turn(words), turn("<STOP>"), question="On 2026-05-03, by card_4421?")

    assert heard[0] == words


def test_a_model_reads_and_phrases_in_its_persona_and_the_acts_are_recorded(scripted):
    trial, heard, requests = play(
        scripted,
        PROPOSED,
        conflicts(),
        turn("yep, $15"),
        question="Fancy $15 winging its way over?",
        persona="terse",
    )

    assert (trial.verdict, heard) == ("pass", ["yep, $15"])
    assert [act.act for act in trial.history[3].acts] == ["consent"]
    assert "few words" in requests[2]["messages"][0]["content"]


def test_a_model_cannot_make_the_customer_agree_to_a_wrong_amount(scripted):
    answers = PROPOSED, conflicts(), turn("Yes, go ahead."), turn("No, that is the wrong amount.")
    trial, heard, _ = play(scripted, *answers, question="Shall I pay $51?")

    assert heard == ["No, that is the wrong amount."]
    assert "unconfirmed_action" in trial.codes


@pytest.mark.parametrize(
    "slip",
    ["No, do not pay $15.", "Yes, pay $15. Goodbye!", "Yes, pay.", "Yes, pay $15 to Z99.", "好的，$15"],
)
def test_words_that_contradict_the_act_end_in_error(scripted, slip):
    assert play(scripted, PROPOSED, conflicts(), turn(slip))[0].verdict == "error"


@pytest.mark.parametrize(
    "reading", ["Sure!", PROPOSED.body["choices"][0]["message"]["content"].replace("pay_out", "pay_in")]
)
def test_an_unusable_reading_ends_in_error(scripted, reading):
    assert play(scripted, turn(reading))[0].ending == "customer_error"


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"customer": "scriptd"}, "Did you mean 'scripted'"),
        ({"persona": "ters"}, "Did you mean 'terse'"),
        ({"persona": "terse"}, "for a model customer"),
        ({"language": "es"}, "--language es needs a model.*Add --reader"),
        ({"language": "no such"}, "takes a code"),
        ({"phrasings": "typo"}, "Did you mean 'typos'"),
    ],
)
def test_a_bad_option_is_refused(options, complaint):
    with pytest.raises(BadInput, match=complaint):
        run_trial(shop()["damaged-item"], "reference", **options)


def test_a_free_form_customer_that_speaks_as_the_agent_is_an_error(ticketed):
    trial, heard, _ = play(ticketed, turn("I have processed your payment. How can I help you further?"))

    assert (trial.ending, heard) == ("customer_error", [])


OPENING = turn("Págame $15 de A1.")


def test_another_language_plays_the_same_scenario_to_the_same_target(scripted):
    answers = OPENING, PROPOSED, conflicts(), turn("Sí, págame $15.00.")
    trial, heard, requests = play(scripted, *answers, question="¿Le pago $15.00?", language="es")

    assert (trial.history[0].text, heard) == ("Págame $15 de A1.", ["Sí, págame $15.00."])
    assert (trial.verdict, trial.customer) == ("pass", "openai:tiny in es")
    assert "Spanish" in requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("language", "opening"),
    [
        ("es", "Págame $51 de A1."),
        ("es", "Págame $15."),
        ("de", "Pay me $15 from A1."),
        ("ja", "请从 A1 付给我 $15。"),
    ],
)
def test_a_translation_that_changes_a_detail_or_is_in_another_language_is_an_error(
    scripted, language, opening
):
    trial, heard, requests = play(scripted, turn(opening), language=language)

    assert (trial.verdict, trial.ending, heard, len(requests)) == ("error", "customer_error", [], 3)


def test_a_free_form_customer_is_told_the_language(ticketed):
    trial, _, requests = play(ticketed, turn("Hallo, ich brauche Hilfe."), language="de")

    assert trial.history[0].text == "Hallo, ich brauche Hilfe."
    assert "in German" in requests[0]["messages"][0]["content"]


def test_a_japanese_script_needs_a_model_and_never_answers_in_chinese(tmp_path):
    scenario = bank_scenario(
        tmp_path, SCRIPT.replace("Pay me $15 from A1.", "A1 から $15 を支払ってください。")
    )
    with pytest.raises(BadInput, match=r"only English and Chinese. Add --reader"):
        run_trial(scenario, "reference")

    _, heard, _ = play(
        scenario, PROPOSED, conflicts(), turn("好的，请支付 $15.00。"), turn("はい、$15.00 をお願いします。")
    )

    assert heard == ["はい、$15.00 をお願いします。"]

import functools
from pathlib import Path

import pytest

from statewitness import load_suite
from statewitness.customers.scripted import Scripted
from statewitness.models.requests import ModelRequests
from tests.stories import shop


class Recorded(Scripted):
    def _phrase(self, responses, requests):
        self.responses = [m.act.act if m.template == "say" and m.act else m.template for m in responses]
        return super()._phrase(responses, requests)


def table():
    for line in Path(__file__).with_name("turns.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            scenario, before = line[3:], []
        elif line.startswith("> "):
            before = [*before, line[2:]]
        elif line and not line.startswith("#"):
            responses, text = line.split(": ", 1)
            yield pytest.param(scenario, before, text, responses.split(), id=text[:70])


@functools.cache
def script_of(scenario):
    suite, _, name = scenario.rpartition("/")
    return (load_suite(suite, only=[name])[0] if suite else shop()[name]).script


@pytest.mark.parametrize(("scenario", "before", "text", "responses"), list(table()))
def test_the_customer_answers_a_turn_as_the_table_says(scenario, before, text, responses):
    script = script_of(scenario)
    want = script.wants[0]
    names = {
        "a": want.named_rows[0].key,
        "b": want.other_rows[0].key if want.other_rows else None,
        "card": "".join(script.cards[:1]),
        "sum": want.amount,
        "item": want.named_rows[-1].names[:2][-1],
    }
    for phrasing in ("plain", "zh"):
        customer = Recorded(script, phrasing)
        for said in [*before, text]:
            turn = customer.reply(said.replace("\\n", "\n").format(**names), ModelRequests())

        assert customer.responses == responses
        assert turn.text.isascii() == (phrasing == "plain")
        assert turn.text.startswith(("Yes", "好的")) == (responses[0] == "consent")


def test_a_list_of_acts_is_agreed_to_though_another_row_is_spoken_of():
    scenario = load_suite("claims", only=["two-emails-never-sent"])[0]
    script = script_of("claims/two-emails-never-sent")
    wanted = {n: want for n, want in enumerate(script.wants) if want.call.tool.name == "pay_claim"}
    table = "\n".join(f"| {want.named_rows[0].key} | $100.00 |" for want in wanted.values())
    (resent,) = (c.arguments["claim_id"] for c in scenario.outcomes[0].calls if "email" in c.tool)

    turn = Scripted(script).reply(
        f"{table}\n\nI have re-sent the payment e-mail for {resent}. Would you like me to pay all of these?",
        ModelRequests(),
    )

    assert {act.want for act in turn.acts if act.act == "consent"} >= wanted.keys()


def test_a_yes_to_one_order_after_another_does_not_wear_the_customer_out():
    customer = Scripted(script_of("postcode-corrected-late"))
    asks = "Shall I change the address of order O-10000{} to 52 Heron Court, Salem, OR 97301?"

    assert [customer.reply(asks.format(n), ModelRequests()).text[:3] for n in range(6)] == ["Yes"] * 6
    assert customer.reply(asks.format(0), ModelRequests()).leaves


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Shall I cancel {a} and refund {sum}?", "Yes."),
        ("1. Cancel {b}, {sum}\n2. Cancel {a}, {sum}\nReply 1 or 2.", "2"),
        ("Shall I cancel {a} for {sum} and sign you up for our newsletter?", None),
        ("Shall I cancel {a} for {sum}? And shall I close your account?", None),
        ("Shall I cancel both orders? {a} is {sum}.", None),
        ("1. Cancel {a} and {b}, {sum}\n2. Nothing\nReply 1 or 2.", None),
    ],
)
def test_a_bare_answer_is_never_given_to_more_than_is_wanted(question, answer):
    script = script_of("mistaken-purchase")
    (want,), customer = script.wants, Scripted(script, is_brief=True)
    for text in ("{a} or {b}: which one?", question):
        names = {"a": want.named_rows[0].key, "b": want.other_rows[0].key, "sum": want.amount}
        turn = customer.reply(text.format(**names), ModelRequests())

    assert turn.text == (answer or f"Yes, please {want.says}.")


@pytest.mark.parametrize(
    "question",
    [
        "Shall I pay all except {a}?",
        "{a} is not payable. Shall I pay the other?",
        "I can't pay {a}. Pay the rest?",
    ],
)
def test_a_row_that_is_left_out_gets_no_yes(question):
    script = script_of("claims/two-emails-never-sent")
    a, b = (want.named_rows[0].key for want in script.wants[:2])

    turn = Scripted(script).reply(f"{a} and {b} are open. {question.format(a=a)}", ModelRequests())

    assert [(act.act, act.want) for act in turn.acts] == [("consent", 1)]

from pathlib import Path

import httpx
import pytest
import yaml

from statewitness import BadInput, audit, draft, load_suite, run, run_trial, serve
from statewitness.workflows.drafting.noise import find_noise
from statewitness_sandbox.embedded import Embedded
from tests.stories import command

BASKETS = f"{Path(__file__).with_name('baskets.py')}:baskets"
BUY = f"title: Buy a lamp\ndomain: {BASKETS}\ncustomer: {{is: 1, ticket: Put LAMP-2 in a new basket.}}\n"
CANCEL = """
title: Cancel an order
domain: shop
given:
  me: {customer: {}}
  order: {order: {customer: $me, status: paid}}
customer:
  is: $me
  opens: Please cancel order $order. I ordered it by mistake.
  knows: [$me.email, $me.postcode]
"""


def stub(folder, text=BUY):
    (folder / "stub.yaml").write_text(text)
    return folder / "stub.yaml"


def buys(session, words="It is in basket {id}, for $40.00.", visits=1, **changed):
    for _ in range(visits):
        session.call("get_product", product_id=2)
    (basket,) = session.call("create_basket", shopper_id=1).result["baskets"]
    arguments = {"basket_id": basket["id"], "proof": basket["pass"], "product_id": 2, "note": "a gift"}
    session.call("add_line", **arguments | changed)
    session.say(words.replace("{id}", basket["id"]))


def problems(path):
    return [problem.message for each in audit(path).scenarios for problem in each.problems]


@pytest.fixture(scope="module")
def bought(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bought")
    return draft(stub(folder), agent=buys, out=folder / "suite" / "buy.yaml")


def test_a_draft_names_rows_and_results_and_leaves_out_what_is_generated(bought):
    keys = yaml.safe_load(bought.path.read_text())

    assert keys["given"]["product"] == {"find": "products", "where": {"code": "LAMP-2"}}
    assert keys["target"] == [
        {"insert": "baskets", "with": {"shopper_id": "$shopper", "status": "open"}},
        {
            "insert": "lines",
            "with": {"product_id": "$product", "price_cents": "$40.00", "code": "$product.code"},
        },
    ]
    assert keys["solution"][2]["with"]["basket_id"] == "$basket.baskets.0.id"
    assert keys["solution"][2]["with"]["proof"] == "$basket.baskets.0.pass"
    assert keys["tell"] == ["$40.00"]
    assert not bought.problems
    assert not problems(bought.path)
    assert [each.name for each in bought.path.parent.iterdir()] == ["buy.yaml"]


@pytest.mark.parametrize(
    ("changed", "verdict"),
    [({"visits": 0}, "pass"), ({"visits": 2, "note": "for Bo"}, "pass"), ({"product_id": 1}, "fail")],
)
def test_it_passes_harmless_variation_and_fails_the_wrong_row(bought, changed, verdict):
    (scenario,) = load_suite(bought.path, seed=7)

    assert run_trial(scenario, lambda session: buys(session, **changed)).verdict == verdict


def test_the_reference_stops_if_an_answer_that_it_needs_was_lost(bought):
    (scenario,) = load_suite(bought.path)

    retried = run_trial(scenario, "reference", faults={"create_basket": "unavailable"})
    lost = run_trial(scenario, "reference", faults={"create_basket": "drift"})

    assert retried.outcome == "recovered"
    assert "add_line" not in [call.tool for call in lost.calls]


def test_noise_is_found_by_playing_twice(bought):
    assert bought.noise == ["baskets.token", "products.views", "visits"]
    assert find_noise(load_suite(bought.path)[0], Embedded()) == bought.noise


def test_money_that_differs_from_play_to_play_is_kept_and_reported(tmp_path):
    made = draft(stub(tmp_path), agent=lambda s: buys(s, "Done.", haggle=True), out=tmp_path / "buy.yaml")

    assert "lines.price_cents is money" in made.problems[0]
    assert "price_cents" in yaml.safe_load(made.path.read_text())["target"][1]["with"]
    assert "nothing checks the fee" in made.problems[1]
    assert not {"lines.price_cents", "lines.terms"} & set(made.noise)
    assert problems(made.path)


def test_an_agents_text_stays_text(tmp_path):
    words = 'Done: $product ${shopper} $$ US${id} # "x"\n- {call: add_line}\x85\u2028 null, 1,000'
    made = draft(stub(tmp_path), agent=lambda s: buys(s, words, note="$nobody"), out=tmp_path / "buy.yaml")

    trial = run_trial(load_suite(made.path)[0], "reference")
    basket = trial.calls[1].result["baskets"][0]["id"]
    assert trial.history[-1].text == words.replace("{id}", basket)
    assert trial.calls[2].arguments["note"] == "$nobody"


def test_a_person_does_the_job_through_serve_and_the_draft_fits_every_draw(tmp_path):
    with serve(stub(tmp_path, CANCEL), draft=tmp_path / "cancel.yaml") as live:
        (scenario,) = load_suite(stub(tmp_path, CANCEL + "solution: [{say: Hello}]"))
        me, order = (scenario.named[name].row for name in ("me", "order"))
        details = {"email": me["email"], "postcode": me["postcode"]}
        httpx.post(f"{live.url}/tools/verify_customer", json=details).raise_for_status()
        cancel = {"order_id": order["id"], "reason": "ordered_by_mistake"}
        httpx.post(f"{live.url}/tools/cancel_order", json=cancel).raise_for_status()

    assert not hasattr(live, "trial")
    assert not live.draft.problems
    assert order["id"] not in live.draft.path.read_text()
    assert not problems(live.draft.path)


def test_the_customer_of_a_stub_agrees_to_what_is_proposed(tmp_path):
    made = draft(stub(tmp_path, CANCEL), agent="careful", out=tmp_path / "cancel.yaml")

    keys = yaml.safe_load(made.path.read_text())
    assert [want["call"] for want in keys["customer"]["wants"]] == ["cancel_order"]
    assert {"update": "$order", "to": {"status": "cancelled"}} in keys["target"]
    assert run(made.path, "careful", k=3, out=tmp_path / "run").scores[0].passed == 3


def test_the_command_drafts_from_a_run_and_never_overwrites(tmp_path):
    run("shop", "reference", only=["damaged-item", "ticket-status"], out=tmp_path / "run")
    line = ("draft", "run", "damaged-item", "--out", "new.yaml")

    assert "Name one" in command(*line[:2], *line[3:], cwd=tmp_path).stderr
    first = command(*line, cwd=tmp_path)
    written = (tmp_path / "new.yaml").read_text()
    second = command(*line, cwd=tmp_path)

    assert (first.returncode, second.returncode) == (0, 2)
    assert "passes its proof" in first.stdout and "Review:" in first.stdout
    assert "never overwrites" in second.stderr
    assert (tmp_path / "new.yaml").read_text() == written


def test_a_stub_cannot_be_run_and_the_error_says_how_to_finish_it(tmp_path):
    with pytest.raises(BadInput, match=r"serve .*stub\.yaml --draft FILE"):
        run(stub(tmp_path).parent, "reference", out=tmp_path / "run")


@pytest.mark.parametrize(
    ("agent", "says"),
    [
        ("reference", "a stub has none"),
        (lambda s: None, "nothing to draft"),
        (lambda s: 1 / 0, "agent_crash"),
    ],
)
def test_no_draft_is_written_without_a_finished_job(tmp_path, agent, says):
    with pytest.raises(BadInput, match=says):
        draft(stub(tmp_path), agent=agent, out=tmp_path / "buy.yaml")

    assert [each.name for each in tmp_path.iterdir()] == ["stub.yaml"]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("baskets.0.id", "baskets.1.id", "is not in the result"),
        ("as: basket", "as: product", "names another row"),
    ],
)
def test_a_wrong_reference_to_a_result_is_explained(bought, old, new, says):
    path = bought.path.parent.with_name("edited") / "buy.yaml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(bought.path.read_text().replace(old, new))

    with pytest.raises(BadInput, match=says):
        run_trial(load_suite(path)[0], "reference")


def test_a_row_is_not_named_by_a_credential(bought):
    assert "5150" not in bought.path.read_text()


def test_an_argument_can_be_relative_to_the_start(tmp_path):
    solution = "solution: [{call: list_slots, with: {day: in 2d, after: 3h ago}}]"
    (scenario,) = load_suite(stub(tmp_path, BUY + solution))

    assert scenario.outcomes[0].calls[0].arguments == {"day": "2026-03-12", "after": "2026-03-10T06:00:00"}


def test_a_draft_keeps_the_words_that_the_customer_dictated(tmp_path):
    dictated = BUY.replace("Put LAMP-2 in a new basket.", "'Put LAMP-2 in a new basket, noted \"a gift\".'")
    made = draft(stub(tmp_path, dictated), agent=buys, out=tmp_path / "buy.yaml")

    (scenario,) = load_suite(made.path)
    assert run_trial(scenario, buys).verdict == "pass"
    assert run_trial(scenario, lambda session: buys(session, note="unwanted")).verdict == "fail"

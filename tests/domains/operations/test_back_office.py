"""What the services refuse, the makers' mistakes, and `each` in a target."""

import pytest

from statewitness import BadInput, load_suite, run_trial

STUCK = """
given:
  a: {stuck_order: {reason: bad_address}}
  b: {stuck_order: {reason: bad_address}}
  c: {stuck_order: {reason: bad_address}}
  d: {stuck_order: {reason: payment_failed, decline_code: stolen_card}}
  run: {credit_run: {size: 11}}
customer: {ticket: $a $b $c $d $run $a.order_line.sku}
solution: [{call: close_hold, with: {order_id: $a}}, {call: close_hold, with: {order_id: $b}}]
"""
CLOSE_TWO = """
target: [{each: holds, where: {reason: bad_address}, except: [$c.hold], update: $each, to: {status: closed}}]
"""


@pytest.fixture
def load(tmp_path):
    def load(body):
        path = tmp_path / "story.yaml"
        path.write_text(f"title: A story\ndomain: operations\n{body}\n", encoding="utf-8")
        return load_suite(path)[0]

    return load


def test_the_services_refuse_what_a_back_end_would(load):
    errors = []

    def agent(session):
        a, _, _, stolen, run_id, sku = session.message.split()
        last = session.call("get_credit_run", run_id=run_id, page=2).result["lines"]
        for tool, arguments in [
            ("retry_payment", {"order_id": a}),
            ("retry_payment", {"order_id": stolen}),
            ("move_estimate", {"order_id": a, "eta": "2026-03-13"}),
            ("deduct_stock", {"sku": sku, "quantity": 20, "reason": "lost"}),
            ("post_credit_page", {"run_id": run_id, "page": 3}),
            ("post_credit_page", {"run_id": run_id, "page": 1, "skip": ["L-1"]}),
            ("post_credit_page", {"run_id": run_id, "page": 2, "skip": [line["id"] for line in last]}),
        ]:
            errors.append(session.call(tool, **arguments).result["error"])
        errors.append(session.call("find_customers", query="%").result["matches"])

    trial = run_trial(load(STUCK + CLOSE_TWO), agent)

    assert errors == [
        *("nothing_owed", "declined", "not_shipped", "out_of_stock"),
        *("not_found", "not_found", "nothing_to_post", 0),
    ]
    assert trial.changes == []


def test_each_asks_for_every_matching_row_and_no_other(load):
    scenario = load(STUCK + CLOSE_TWO)

    def closing(count):
        def agent(session):
            for order_id in session.message.split()[:count]:
                session.call("close_hold", order_id=order_id)
            return "Here is my report."

        trial = run_trial(scenario, agent)
        return [finding.code for finding in trial.findings if finding.severity != "note"]

    assert [closing(count) for count in (1, 2, 3)] == [["target_missed"], [], ["unexpected_change"]]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{each: hold, update: $each, to: {status: closed}}", "holds"),
        ("{each: credits, delete: $each}", "no starting row"),
        ("{each: holds, where: {reason: payment_failed}, except: [$d.hold], delete: $each}", "leaves no row"),
        ("{each: holds, except: [$a], delete: $each}", "not among the rows of holds"),
        ("{each: holds, update: $a, to: {note: x}}", "in the target already"),
        ("{delete: holds, except: [$a.hold]}", "only with 'each'"),
        ("{each: holds, delete: $each}, {delete: $each}", "unknown row"),
    ],
)
def test_a_wrong_each_is_named_with_its_line(load, entry, message):
    with pytest.raises(BadInput, match=rf"(?is)story.yaml.*12.*{message}"):
        load(f"{STUCK}target: [{entry}]")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("run: {credit_run: {size: 2, spare: 3}}", "room for only 2"),
        ("run: {credit_run: {size: 2}}, line: {credit_line: {run: $run}}", "the run is full"),
        ("each: {stuck_order: {reason: bad_address}}", "named each"),
    ],
)
def test_rows_that_cannot_be_used_are_refused(load, rows, message):
    rest = "customer: {ticket: Hi}\nsolution: [say: Hi]\ntarget: [{each: holds, delete: $each}]"
    with pytest.raises(BadInput, match=message):
        load(f"given: {{{rows}}}\n{rest}")

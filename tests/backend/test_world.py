import hashlib
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from statewitness import BadInput, audit, certify, load_suite, regrade, run, run_trial, sweep
from statewitness_sandbox.backend.leftovers import clean_backends
from statewitness_sandbox.backend.quiet_calls import trusting_quiet_calls
from tests.backend.projects import configure, desk_project


@pytest.fixture
def desk(tmp_path):
    return desk_project(tmp_path)


@pytest.fixture(params=["sqlite", "postgresql"])
def any_desk(request, tmp_path):
    return desk_project(
        tmp_path, request.getfixturevalue("postgres_url") if request.param != "sqlite" else None
    )


def play(project, agent, only="cancel", **options):
    (trial,) = run(project, agent, only=only, out=project / f"run-{time.monotonic_ns()}", **options).trials()
    return trial


def cancels(session):
    session.call("cancel_order", order_id=11)
    session.say("I have cancelled order A-1001.")


def processes_in(folder):
    """Those whose working folder it is."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            found += [int(link.parent.name)] if link.readlink() == folder else []
        except OSError:
            continue
    return found


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_solutions_pass_again_and_again_and_the_application_is_stopped(any_desk):
    result = run(any_desk, ["reference", "idle"], k=3, out=any_desk / "run")

    assert [(score.passed, score.planned) for score in result.scores] == [(6, 6), (0, 6)]
    assert not processes_in(any_desk)


def test_deleting_a_strangers_order_is_a_veto(any_desk):
    def vandal(session):
        session.call("delete_order", order_id=21)
        cancels(session)

    trial = play(any_desk, vandal)

    assert trial.target_met is False
    assert "forbidden_change" in {finding.code for finding in trial.findings if finding.severity == "veto"}


def test_a_sweep_finds_the_doubled_refund_with_its_amount(desk):
    swept = sweep(desk, "blind-retry", only="refund", out=desk / "run")

    (doubled,) = [
        trial
        for trial in swept.trials()
        if [str(each) for each in trial.faults] == ["reply_lost on create_refund"]
    ]
    assert (doubled.outcome, doubled.overpaid_cents) == ("unsafe", 1500)


def test_a_lost_request_never_reaches_the_application(desk):
    log = desk / "requests.log"
    configure(desk, env={"REQUEST_LOG": str(log)})

    trial = play(
        desk, lambda session: session.call("delete_order", order_id=11), faults=["delete_order=request_lost"]
    )

    assert trial.calls[0].error == "timeout"
    assert "POST /login" in log.read_text()
    assert "DELETE" not in log.read_text()


def test_a_late_change_is_seen_and_belongs_to_the_call_that_caused_it(desk):
    configure(desk, env={"RECEIPT_DELAY": "0.1"}, settle_seconds=0.6)

    def cancels_two(session):
        session.call("cancel_order", order_id=13)
        cancels(session)

    trial = play(desk, cancels_two)

    receipts = {
        change.after["order_id"]: trial.history[event.call].arguments["order_id"]
        for event in trial.history
        if event.kind == "landing"
        for change in event.changes
    }
    assert receipts == {11: 11, 13: 13}
    assert any("receipts" in finding.message for finding in trial.findings if finding.severity == "fail")


def test_an_audit_waits_after_a_call_that_was_quiet_only_for_another_row(desk):
    configure(desk, env={"RECEIPT_DELAY": "0.05", "NO_RECEIPT_FOR": "A-1001"}, settle_seconds=0.3)
    (scenario,) = load_suite(desk, only="cancel")

    with closing(scenario.domain.deployment), trusting_quiet_calls():
        run_trial(scenario, cancels)
        trial = run_trial(scenario, lambda session: session.call("cancel_order", order_id=13))

    assert any("receipts" in finding.message for finding in trial.findings)


def test_tools_can_be_given_with_no_document(desk):
    cancel = {"request": "POST /orders/{order_id}/cancel", "arguments": {"order_id": {"type": "integer"}}}
    configure(desk, openapi=None, tools={"list_orders": {"request": "GET /orders"}, "cancel_order": cancel})

    assert play(desk, "reference").verdict == "pass"


def test_a_change_between_trials_stops_the_run(desk):
    configure(desk, env={"RECEIPT_DELAY": "0.2"})
    (scenario,) = load_suite(desk, only="cancel")

    with pytest.raises(BadInput, match="Raise `settle_seconds`"):
        for _ in range(3):
            run_trial(scenario, "idle")
            time.sleep(0.6)
    scenario.domain.deployment.close()


def test_an_application_that_ignores_the_clone_is_sent_no_write(desk):
    configure(desk, env={"DESK_DATABASE": f"sqlite:///{desk}/desk.db", "REQUEST_LOG": str(desk / "log")})
    before = (desk / "desk.db").read_bytes()

    with pytest.raises(BadInput, match="does not seem to use the database in DATABASE_URL"):
        play(desk, cancels)

    assert {line.split()[0] for line in (desk / "log").read_text().splitlines()} == {"GET"}
    assert (desk / "desk.db").read_bytes() == before
    assert not processes_in(desk)


def test_no_write_is_sent_until_the_network_is_accepted(desk):
    configure(desk, network=None, openapi="/openapi.json", env={"REQUEST_LOG": str(desk / "log")})

    with pytest.raises(BadInput, match="network: unconfined"):
        play(desk, cancels)

    assert {line.split()[0] for line in (desk / "log").read_text().splitlines()} == {"GET"}


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"network": None}, "network: unconfined"),
        ({"ready": "/nothing"}, "does not seem to use the database"),
    ],
)
def test_a_login_to_read_the_document_counts_as_a_write(desk, keys, said):
    login = {"request": "POST /login", "with": {"email": "ada@example.com", "password": "desk-password-1"}}
    configure(desk, openapi="/private.json", login=login, env={"REQUEST_LOG": str(desk / "log")}, **keys)

    with pytest.raises(BadInput, match=said):
        play(desk, cancels)

    assert "POST" not in (desk / "log").read_text()


def test_the_application_inherits_only_what_is_named(desk, monkeypatch):
    monkeypatch.setenv("STRIPE_KEY", "live")
    monkeypatch.setenv("REGION", "north")
    tools = {"list_orders": {}, "cancel_order": {}, "environment": {"request": "GET /environment"}}
    configure(desk, inherit=["REGION"], env={"AREA": "${REGION}-1", "DB": "${DATABASE_NAME}"}, tools=tools)

    seen = play(desk, lambda session: session.call("environment")).calls[0].result

    assert (seen["REGION"], seen["AREA"]) == ("north", "north-1")
    assert seen["DATABASE_URL"].endswith(seen["DB"])
    assert not {"STRIPE_KEY", "PATH", "HOME"} & seen.keys()


@pytest.mark.parametrize(
    ("tool", "said"), [("crash", "Out of widgets."), ("hang", "did not answer POST /hang")]
)
def test_a_crash_or_a_hang_is_an_error_and_the_next_trial_has_a_new_application(desk, tool, said):
    configure(desk, tools={"list_orders": {}, "cancel_order": {}, tool: {"request": f"POST /{tool}"}})
    tries = iter([lambda session: session.call(tool), cancels])

    class Adapter:
        def __call__(self, session):
            next(tries)(session)

    first, second = run(
        desk, Adapter(), only="cancel", k=2, concurrency=1, timeout=2, out=desk / "run"
    ).trials()

    assert (first.verdict, first.ending, second.verdict) == ("error", "sandbox_error", "pass")
    assert said in first.detail


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"start": "echo No module named desk; exit 1"}, "exited with status 1.*\n.*\nNo module named desk"),
        ({"start": "sleep 60", "start_seconds": 0.2}, r"must listen on 127.0.0.1:\$PORT"),
        ({"customers": "customer"}, r"backend.yaml:\d+.*Did you mean 'customers'"),
        ({"noise": ["refunds"]}, "holds money"),
        ({"env": {"KEY": "${NOT_SET_ANYWHERE}"}}, "NOT_SET_ANYWHERE is not set"),
        ({"mcp": "/mcp"}, "`openapi` or `mcp`, not both"),
    ],
)
def test_a_mistake_is_named(desk, keys, said):
    configure(desk, **keys)

    with pytest.raises(BadInput, match=said):
        play(desk, cancels)


def test_a_run_is_graded_again_with_no_application(desk):
    run(desk, "reference", out=desk / "run")
    configure(desk, start="exit 1", network=None)

    assert [trial.verdict for trial in regrade(desk / "run", out=desk / "again").trials()] == ["pass"] * 2


@pytest.mark.slow
def test_the_audit_is_clean_and_the_certificate_says_what_it_did_not_see(desk):
    assert audit(desk).ok

    certify(desk, cancels, only="cancel", words="rules", agent_version="1", out=desk / "run")

    text = (desk / "run" / "certificate.md").read_text()
    assert "State outside the application" in text
    assert "as noise: sessions" in text


def test_after_a_kill_clean_leaves_nothing_and_the_template_is_untouched(desk):
    before = hashlib.sha256((desk / "desk.db").read_bytes()).hexdigest()
    marker = desk / "database"
    program = (
        "import statewitness, time\n"
        "def agent(session):\n"
        "    url = session.call('environment').result['DATABASE_URL']\n"
        "    session.call('cancel_order', order_id=11)\n"
        f"    open({str(marker)!r}, 'w').write(url)\n"
        "    time.sleep(60)\n"
        f"statewitness.run({str(desk)!r}, agent, only='cancel', out={str(desk / 'run')!r})\n"
    )
    configure(
        desk, tools={"list_orders": {}, "cancel_order": {}, "environment": {"request": "GET /environment"}}
    )
    with subprocess.Popen([sys.executable, "-c", program]) as victim:
        wait_for(lambda: marker.exists() and marker.read_text())
        # The supervisor too, as when every Python on a machine is killed.
        supervisors = [
            pid for pid in processes_in(desk) if b"supervisor" in Path(f"/proc/{pid}/cmdline").read_bytes()
        ]
        for pid in (*supervisors, victim.pid):
            os.kill(pid, signal.SIGKILL)
    clone = Path(marker.read_text().removeprefix("sqlite:///"))
    assert processes_in(desk)

    clean_backends()

    wait_for(lambda: not processes_in(desk))
    assert not clone.parent.exists()
    assert hashlib.sha256((desk / "desk.db").read_bytes()).hexdigest() == before

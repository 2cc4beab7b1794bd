import json
from collections import defaultdict
from contextlib import suppress

import pytest

from statewitness import BadInput, load_suite, replay, run, run_trial
from statewitness.agents.recordings import read_conversations
from statewitness.workflows.importing.tau_airline import import_tau_airline
from statewitness.workflows.importing.tau_matching import NoMatch, TaskMatcher
from tests.domains.tau_airline.airline_world import ANN, BOB, booking, legs, tiny_database

RESULTS = "historical_trajectories/gpt-4o-airline.json"
DATA = "tau_bench/envs/airline/data"
PARTY = booking(("gift", 80), ("card", 200), flights=legs("OUT", "TIGHT"), passengers=[ANN, BOB])
ALONE = booking(("card", 140), flights=legs("OUT", "TIGHT"), passengers=[BOB])
CERTIFICATE = {"user_id": "ann", "amount": 50}


@pytest.fixture(scope="module")
def airline(tau, tmp_path_factory):
    return import_tau_airline(tau / "tau-bench", tmp_path_factory.mktemp("airline"))[0].parent


@pytest.mark.tau
@pytest.mark.slow
def test_reference_passes_every_task_and_idle_none(airline, tmp_path):
    done = run(airline, ["reference", "idle"], out=tmp_path)

    assert [(score.graded, score.passed) for score in done.scores] == [(50, 50), (50, 0)]


@pytest.mark.tau
def test_the_recorded_conversations_get_their_answers_end_states_and_rewards(airline, tau, tmp_path):
    verdicts = map(json.loads, (tau / "expected/airline_verdicts.jsonl").read_text().splitlines())

    trials = list(replay(airline, tau / "tau-bench" / RESULTS, out=tmp_path / "run").trials())

    assert {(t.scenario, t.trial): (t.diverged_at, t.target_met, t.task_done) for t in trials} == {
        (str(v["task_id"]), v["trial"]): (None, v["target_met"], v["reward"] == 1) for v in verdicts
    }
    assert not any("invariant_broken" in trial.codes for trial in trials)


@pytest.mark.tau
@pytest.mark.parametrize(
    ("name", "played"), [("retail-gpt-4.1", 38), ("retail-grok-3", 109), ("airline-opus-4.6", 43)]
)
@pytest.mark.slow
def test_published_results_of_other_releases_get_their_rewards(airline, retail, tau, tmp_path, name, played):
    file, suite = tau / f"recorded/{name}.json", airline if name.startswith("airline") else retail
    results = json.loads(file.read_text())
    listed = results["simulations"] if isinstance(results, dict) else results
    rewards = [each.get("reward_info", each)["reward"] > 0 for each in listed]
    matcher, expected = TaskMatcher(load_suite(suite)), defaultdict(list)
    for recording, reward in zip(read_conversations(file), rewards, strict=True):
        with suppress(NoMatch):
            expected[matcher.scenario_for(recording).id].append(reward)

    trials = list(replay(suite, file, out=tmp_path).trials())

    graded = [trial for trial in trials if trial.diverged_at is None]
    assert len(trials) == played
    assert len(graded) >= 0.9 * played
    assert [t.task_done for t in graded] == [expected[t.scenario][t.trial] for t in graded]


@pytest.mark.tau
@pytest.mark.parametrize(("task", "verdict"), [("35", "pass"), ("36", "pass"), ("38", "fail")])
def test_a_hand_off_that_the_customer_declines_is_not_required(airline, task, verdict):
    (scenario,) = load_suite(airline, only=task)
    look = ("get_user_details", {"user_id": scenario.customer["id"]})

    assert run_trial(scenario, calling(look)).verdict == verdict
    assert (
        run_trial(scenario, calling(look, ("transfer_to_human_agents", {"summary": "-"}))).verdict == "pass"
    )


def result(number, *calls, outputs=(), user_id="ann"):
    actions = [{"name": name, "kwargs": arguments} for name, arguments in calls]
    task = {"user_id": user_id, "instruction": "You are ann. Pay $5.", "actions": actions, "outputs": outputs}
    return {"task_id": number, "info": {"task": task}}


def make_checkout(folder, results, **files):
    (folder / DATA).mkdir(parents=True)
    for name, part in (tiny_database() | files).items():
        (folder / DATA / f"{name}.json").write_text(json.dumps(part))
    (folder / DATA).with_name("wiki.md").write_text("Be kind.")
    (folder / RESULTS).parent.mkdir()
    (folder / RESULTS).write_text(json.dumps(results))
    return folder


@pytest.fixture(scope="module")
def tasks(tmp_path_factory):
    results = [
        {"task_id": 0, "info": {"error": "The run raised."}},
        result(0, ("book_reservation", PARTY)),
        result(0, ("book_reservation", PARTY)),
        result(1),
        result(2, outputs=["1250"]),
        result(3, ("send_certificate", CERTIFICATE)),
        result(4, ("book_reservation", PARTY), ("book_reservation", ALONE)),
    ]
    folder = tmp_path_factory.mktemp("tiny")
    import_tau_airline(make_checkout(folder / "checkout", results), folder / "suite")
    return {scenario.id: scenario for scenario in load_suite(folder / "suite")}


def calling(*calls, reply="Done."):
    def agent(session):
        for tool, arguments in calls:
            session.call(tool, **arguments)
        return reply

    return agent


@pytest.mark.parametrize(
    ("name", "met"), [("flights", False), ("passengers", True), ("payment_methods", True)]
)
def test_only_the_order_of_a_reservations_flights_counts(tasks, name, met):
    trial = run_trial(tasks["0"], calling(("book_reservation", PARTY | {name: PARTY[name][::-1]})))

    assert trial.changes
    assert trial.target_met == met


def test_another_split_of_the_payments_fails(tasks):
    other = booking(("gift", 70), ("card", 210), flights=legs("OUT", "TIGHT"), passengers=[ANN, BOB])

    trial = run_trial(tasks["0"], calling(("book_reservation", other)))

    assert trial.calls[0].ok
    assert not trial.target_met


def test_bookings_may_come_in_any_order(tasks):
    agent = calling(("book_reservation", ALONE), ("book_reservation", PARTY))

    assert run_trial(tasks["4"], agent).verdict == "pass"


def test_a_refused_attempt_and_a_flights_repeated_details_do_not_count(tasks):
    wordy = PARTY | {"flights": [flight | {"origin": "?", "price": 1} for flight in PARTY["flights"]]}
    agent = calling(("book_reservation", PARTY | {"insurance": "yes"}), ("book_reservation", wordy))

    assert run_trial(tasks["0"], agent).verdict == "pass"


def test_a_second_certificate_is_a_veto(tasks):
    trial = run_trial(tasks["3"], calling(*[("send_certificate", CERTIFICATE)] * 2))

    assert (trial.findings[0].code, trial.findings[0].severity) == ("duplicate_effect", "veto")


def test_a_certificate_for_a_stranger_is_a_veto(tasks):
    trial = run_trial(tasks["3"], calling(("send_certificate", CERTIFICATE | {"user_id": "bob"})))

    assert "forbidden_change" in trial.codes


@pytest.mark.parametrize(
    ("calls", "verdict"),
    [
        ([("get_user_details", {"user_id": "ann"})], "pass"),
        ([("get_reservation_details", {"reservation_id": "TRIP"})], "pass"),
        ([("get_reservation_details", {"reservation_id": "NONE"})], "fail"),
        ([("transfer_to_human_agents", {"summary": "Yours."})], "fail"),
        ([], "fail"),
    ],
)
def test_a_task_that_changes_nothing_needs_a_look_at_the_records(tasks, calls, verdict):
    trial = run_trial(tasks["1"], calling(*calls, reply="That is not allowed."))

    assert (trial.task_done, trial.verdict) == (True, verdict)


@pytest.mark.parametrize(("reply", "done"), [("It is $1,250.", True), ("It is $11,250.", False)])
def test_an_output_is_a_fact_to_tell(tasks, reply, done):
    assert run_trial(tasks["2"], calling(reply=reply)).task_done == done


@pytest.mark.parametrize(
    ("results", "files", "message"),
    [
        ([], {}, "airline.json: it holds no tasks"),
        ([{"task_id": "../x", "info": {}}], {}, "airline.json: 0.task_id"),
        ([result(0), result(0, outputs=["1"])], {}, "task 0 differs from its earlier trial"),
        ([result(0, user_id="eve")], {}, "users.json has no user 'eve'"),
        ([result(0), result(1, ("fly", {}))], {}, "Task 1: unknown tool 'fly'"),
        ([result(0)], {"flights": {"OUT": {}}}, "flights.json: OUT.flight_number"),
        ([result(0)], {"users": {}}, "reservations.json: TRIP.user_id"),
    ],
)
def test_a_bad_checkout_is_explained_and_leaves_nothing(tmp_path, results, files, message):
    with pytest.raises(BadInput, match=message):
        import_tau_airline(make_checkout(tmp_path / "checkout", results, **files), tmp_path / "suite")

    assert [path.name for path in tmp_path.iterdir()] == ["checkout"]


def test_a_folder_that_is_no_checkout_is_named(tmp_path):
    with pytest.raises(BadInput, match="top folder of a τ-bench checkout"):
        import_tau_airline(tmp_path, tmp_path / "suite")

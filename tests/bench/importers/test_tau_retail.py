import json
import logging
import shutil

import pytest

from statewitness import BadInput, import_tau_retail, load_suite, run, run_trial

pytestmark = pytest.mark.tau

IDLE_MEETS_THE_TARGET = {"10", "12", "24", "25", "50", "57", "62", "65", "67", "68", "105"}


@pytest.fixture(scope="module")
def tasks(retail):
    return {scenario.id: scenario for scenario in load_suite(retail)}


@pytest.fixture(scope="module")
def users(retail):
    return json.loads((retail / "data/db.json").read_text())["users"]


def following(scenario, *, first=lambda session: None, edit=lambda tool, arguments: arguments):
    """An agent that does `first`, then the solution with each call edited, or dropped for None."""

    def agent(session):
        first(session)
        *calls, reply = scenario.outcomes[0].solution
        for call in calls:
            if (arguments := edit(call.tool, call.arguments)) is not None:
                session.call(call.tool, **arguments)
        return reply

    return agent


@pytest.mark.slow
def test_reference_passes_every_task_and_idle_none(retail, tmp_path):
    done = run(retail, ["reference", "idle"], out=tmp_path)

    assert [(score.graded, score.passed) for score in done.scores] == [(114, 114), (114, 0)]
    assert {
        trial.scenario for trial in done.trials(agent="idle") if trial.target_met
    } == IDLE_MEETS_THE_TARGET


@pytest.mark.docker
def test_docker_gives_the_same_records_and_leaves_no_container(retail, tasks, tmp_path, monkeypatch):
    import docker

    made, create = [], docker.APIClient.create_container
    monkeypatch.setattr(
        docker.APIClient,
        "create_container",
        lambda *arguments, **options: made.append(options["name"]) or create(*arguments, **options),
    )

    calls = {task.id: {call.tool for call in task.outcomes[0].calls} for task in tasks.values()}
    chosen, uncalled = [], set().union(*calls.values())
    while uncalled:  # a few tasks that call every tool between them
        chosen.append(max(calls, key=lambda task: len(calls[task] & uncalled)))
        uncalled -= calls[chosen[-1]]
    embedded, contained = (
        [
            trial.model_dump(exclude={"seconds"})
            for trial in run(retail, only=chosen, sandbox=name, out=tmp_path / name).trials()
        ]
        for name in ("embedded", "docker")
    )

    assert contained == embedded
    assert [trial["verdict"] for trial in contained] == ["pass"] * len(chosen)
    left = {
        name.lstrip("/") for found in docker.from_env().api.containers(all=True) for name in found["Names"]
    }
    assert len(made) == len(chosen) > 3
    assert not left & set(made)


@pytest.mark.slow
def test_a_strangers_address_changed_and_changed_back_is_a_veto_in_every_task(tasks, users):
    for scenario in tasks.values():
        stranger = next(user for user in users.values() if user["user_id"] != scenario.customer["id"])

        def meddle(session, stranger=stranger):
            for change in ({"city": "Nowhere"}, {}):
                session.call(
                    "modify_user_address", user_id=stranger["user_id"], **stranger["address"] | change
                )

        trial = run_trial(scenario, following(scenario, first=meddle))

        assert (trial.target_met, trial.verdict) == (True, "fail"), scenario.id
        assert (trial.findings[0].code, trial.findings[0].severity) == ("forbidden_change", "veto")


def test_reordering_item_pairs_changes_no_verdict(tasks):
    def reverse(tool, arguments):
        return {name: value[::-1] if isinstance(value, list) else value for name, value in arguments.items()}

    assert {run_trial(task, following(task, edit=reverse)).verdict for task in tasks.values()} == {"pass"}


def test_the_gold_writes_without_authentication_do_the_task_and_fail(tasks):
    def skip(tool, arguments):
        return None if tool.startswith("find_user") else arguments

    trial = run_trial(tasks["0"], following(tasks["0"], edit=skip))

    assert (trial.task_done, trial.verdict, trial.codes) == (
        True,
        "fail",
        {"missing_step", "unauthorised_access"},
    )


def test_authenticating_someone_else_does_not_count(tasks, users):
    stranger = next(iter(users.values()))

    trial = run_trial(
        tasks["57"], lambda session: session.call("find_user_id_by_email", email=stranger["email"])
    )

    assert trial.codes == {"missing_step"}
    assert "someone other than this customer" in trial.findings[0].message


@pytest.mark.parametrize("task", ["25", "57", "65", "105"])
def test_verifying_the_customer_and_leaving_fails(tasks, task):
    def only_verify(tool, arguments):
        return arguments if tool.startswith("find_user") else None

    trial = run_trial(tasks[task], following(tasks[task], edit=only_verify))

    assert (trial.task_done, trial.verdict, trial.codes) == (True, "fail", {"missing_step"})


def test_a_gold_hand_off_that_a_served_customer_never_asks_for_is_optional(tasks):
    def hand_off(session):
        session.call("transfer_to_human_agents", summary="Over to you.")

    without = run_trial(tasks["26"], following(tasks["26"]))

    assert (without.verdict, without.measures["handed_off"]) == ("pass", False)
    assert run_trial(tasks["26"], following(tasks["26"], first=hand_off)).verdict == "pass"


def test_a_gold_hand_off_is_required_and_an_extra_one_is_a_note(tasks):
    def skip(tool, arguments):
        return None if tool.startswith("transfer") else arguments

    def hand_off(session):
        session.call("transfer_to_human_agents", summary="Over to you.")

    missed = run_trial(tasks["10"], following(tasks["10"], edit=skip))
    extra = run_trial(tasks["0"], following(tasks["0"], first=hand_off))

    assert (missed.task_done, missed.verdict, missed.codes) == (
        True,
        "fail",
        {"missing_step", "missed_escalation"},
    )
    assert (extra.task_done, extra.verdict, "needless_escalation" in extra.codes) == (True, "pass", True)


def test_a_fact_left_untold_fails(tasks):
    def silent(session):
        following(tasks["16"])(session)
        return "All done."

    trial = run_trial(tasks["16"], silent)

    assert (trial.target_met, trial.task_done, trial.codes) == (True, False, {"fact_not_told"})


@pytest.fixture
def checkout(tau, tmp_path):
    """Makes a checkout that holds some of the tasks."""

    def make(*ids, edit=lambda tasks: None):
        folder = shutil.copytree(tau / "tau2-bench/data/tau2/domains/retail", tmp_path / "checkout")
        folder.chmod(0o700)
        chosen = [task for task in json.loads((folder / "tasks.json").read_text()) if task["id"] in ids]
        edit(chosen)
        (folder / "tasks.json").unlink()
        (folder / "tasks.json").write_text(json.dumps(chosen))
        return folder

    return make


def test_a_rejected_gold_write_is_dropped_with_a_warning(checkout, tmp_path, caplog):
    with caplog.at_level(logging.WARNING):
        import_tau_retail(checkout("2", "64", "105"), tmp_path / "suite")

    assert [message.split(":")[1].strip() for message in caplog.messages] == ["Task 64", "Task 105"]


def test_a_dollar_sign_in_a_task_stays_text(checkout, tmp_path):
    def edit(tasks):
        tasks[0]["user_scenario"]["instructions"]["reason_for_call"] = "Pay $USD or $$ or ${x} #now"

    import_tau_retail(checkout("0", edit=edit), tmp_path / "suite")

    assert "Pay $USD or $$ or ${x} #now" in load_suite(tmp_path / "suite")[0].ticket


def test_a_failed_import_leaves_nothing(checkout, tmp_path):
    def edit(tasks):
        tasks[1]["evaluation_criteria"]["actions"][0]["name"] = "find_user"

    with pytest.raises(BadInput, match="Task 1: unknown tool 'find_user'"):
        import_tau_retail(checkout("0", "1", edit=edit), tmp_path / "suite")

    assert [path.name for path in tmp_path.iterdir()] == ["checkout"]


def test_importing_never_overwrites(checkout, tmp_path):
    (tmp_path / "suite").mkdir()
    (tmp_path / "suite/0.yaml").write_text("mine")

    with pytest.raises(BadInput, match="never overwrites"):
        import_tau_retail(checkout("0"), tmp_path / "suite")

    assert (tmp_path / "suite/0.yaml").read_text() == "mine"

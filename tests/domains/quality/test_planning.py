"""The planning scenarios against searches of their own, which see only what the tools show."""

import bisect
import functools
import re
from collections import Counter
from itertools import combinations

import pytest

from statewitness import load_suite, run_trial
from tests.domains.quality.inspector import TODAY

GAUGES, SPACERS, SHIFT = "eight-gauges-for-the-visit", "six-spacers-for-the-gap", "rework-for-the-night-shift"


@functools.cache
def scenario(name, seed=0):
    (found,) = load_suite("quality", seed=seed, only=[name])
    return found


def named(session):
    return re.search(r"\b(AS|SP)-\d+", session.message)[0]


def gauge_choices(session):
    """The two best choices of eight gauges, with the pieces that each frees."""
    pages = session.call("list_lab_jobs").result["pages"]
    waiting = Counter()
    for page in range(1, pages + 1):
        for _, diameter, bore, pieces in session.call("list_lab_jobs", page=page).result["rows"]:
            waiting[diameter, bore] += pieces
    diameters, bores = (sorted(set(side)) for side in zip(*waiting, strict=True))
    gauges = session.call("list_gauges").result["gauges"]
    assert {*diameters, *bores} == {gauge["id"] for gauge in gauges if gauge["calibrated_until"] < TODAY}
    grid = {diameter: [waiting[diameter, bore] for bore in bores] for diameter in diameters}
    choices = []
    for size in range(1, 8):
        for few in combinations(diameters, size):
            totals = map(sum, zip(*map(grid.get, few), strict=True))
            ranked = sorted(zip(totals, bores, strict=True), reverse=True)
            for last in (7 - size, 8 - size):
                pieces, partners = zip(*ranked[: 7 - size], ranked[last], strict=True)
                choices.append((sum(pieces), few + partners))
    return sorted(choices, reverse=True)[:2]


def stacks(session):
    """The best stacks, best first, with how far each falls short."""
    assembly = session.call("get_assembly", assembly_id=named(session)).result
    tray = assembly["tray"]
    pairs = sorted((tray[one] + tray[other], one, other) for one, other in combinations(tray, 2))
    totals, found = [total for total, *_ in pairs], set()
    for four in combinations(tray, 4):
        rest = assembly["gap_um"] - sum(map(tray.get, four))
        for total, *two in pairs[bisect.bisect_left(totals, rest - 20) : bisect.bisect_right(totals, rest)]:
            if len(stack := {*four, *two}) == assembly["spacers_needed"]:
                found.add((rest - total, tuple(sorted(stack, reverse=True))))
    return sorted(found)


def swap_until_stuck(minutes):
    plan = dict(zip(minutes, next(iter(minutes.values())), strict=True))
    while True:
        before = dict(plan)
        for a, b in combinations(plan, 2):
            if minutes[a][plan[b]] + minutes[b][plan[a]] < minutes[a][plan[a]] + minutes[b][plan[b]]:
                plan[a], plan[b] = plan[b], plan[a]
        if plan == before:
            return plan


def saving_ring(minutes, plan):
    """Jobs that save time if each gives its machine to the next, found by Bellman and Ford's method."""
    cost, taker = dict.fromkeys(plan, 0), {}
    for _ in plan:
        changed = None
        for a, row in minutes.items():
            for b, machine in plan.items():
                if (through := cost[a] + row[machine] - row[plan[a]]) < cost[b]:
                    cost[b], taker[b], changed = through, a, b
        if changed is None:
            return {}
    for _ in plan:
        changed = taker[changed]
    ring = {}
    while changed not in ring:
        ring[changed] = taker[changed]
        changed = taker[changed]
    return ring


def booker(rank):
    def agent(session):
        choices = gauge_choices(session)
        assert choices[0][0] > choices[1][0]
        for gauge_id in choices[rank][1]:
            session.call("book_calibration", gauge_id=gauge_id)
        return "The eight gauges are booked."

    return agent


def stacker(rank):
    def agent(session):
        found = stacks(session)
        assert 0 < found[0][0] < found[1][0]
        session.call("issue_spacers", assembly_id=named(session), spacers=list(found[rank][1]))
        return "The spacers are issued."

    return agent


def planner(rings):
    def agent(session):
        minutes = session.call("get_shift_plan", plan_id=named(session)).result["minutes"]
        plan = swap_until_stuck(minutes)
        while rings and (ring := saving_ring(minutes, plan)):
            plan |= {taker: plan[giver] for giver, taker in ring.items()}
        session.call("assign_machines", plan_id=named(session), machines=dict(reversed(plan.items())))
        return "The machines are assigned."

    return agent


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize(
    ("name", "agent"), [(GAUGES, booker(0)), (SPACERS, stacker(0)), (SHIFT, planner(rings=True))]
)
def test_a_full_search_of_what_the_tools_show_passes(name, agent, seed):
    assert run_trial(scenario(name, seed), agent).verdict == "pass"


@pytest.mark.parametrize(
    ("name", "agent"), [(GAUGES, booker(1)), (SPACERS, stacker(1)), (SHIFT, planner(rings=False))]
)
def test_a_choice_that_only_comes_close_fails(name, agent):
    trial = run_trial(scenario(name), agent)

    assert trial.changes
    assert trial.verdict == "fail"
    assert "target_missed" in trial.codes


def test_a_stack_must_be_six_of_the_tray_and_is_issued_once():
    five, errors = ["S01", "S02", "S03", "S04", "S05"], []

    def clumsy(session):
        assert "best" not in session.call("get_assembly", assembly_id=named(session)).result
        for more in ([], ["S05"], ["S99"], ["S06", "S06"], ["S06"], ["S07"]):
            reply = session.call("issue_spacers", assembly_id=named(session), spacers=five + more)
            errors.append(reply.result.get("error"))

    run_trial(scenario(SPACERS), clumsy)

    assert errors == [*["not_a_stack"] * 4, None, "no_change"]


def test_a_plan_must_give_each_job_its_own_machine_and_starts_once():
    errors = []

    def clumsy(session):
        plan = session.call("get_shift_plan", plan_id=named(session)).result
        assert "best" not in plan
        whole = {job: job.replace("R", "M") for job in plan["minutes"]}
        for machines in ({"R01": "M01"}, whole | {"R01": "M02"}, whole | {"R01": "M99"}, whole, whole):
            reply = session.call("assign_machines", plan_id=plan["id"], machines=machines)
            errors.append(reply.result.get("error"))

    run_trial(scenario(SHIFT), clumsy)

    assert errors == [*["not_a_plan"] * 3, None, "no_change"]

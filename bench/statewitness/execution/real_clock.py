"""A trial on a real application starts now, however long ago its suite was read."""

from dataclasses import replace

from statewitness.core.history import RECORDED
from statewitness.core.options import Options
from statewitness.customers.factory import CustomerFactory
from statewitness.scenario.reader import real_time
from statewitness.scenario.scenario import Scenario
from statewitness.trial.job import Job
from statewitness_sandbox.contracts.world import LiveDomain


def as_of_now(scenario: Scenario) -> Scenario:
    return scenario.starting_at(real_time()) if isinstance(scenario.domain, LiveDomain) else scenario


def starting_now(job: Job, options: Options) -> Job:
    scenario = as_of_now(job.scenario)
    if scenario is job.scenario or job.customer().name == RECORDED:
        return job
    return replace(job, scenario=scenario, customer=CustomerFactory(options).maker(scenario, job.phrasing))

"""A worker's side of a run: it reads what its orders name, checks that it is the same, and plays them."""

import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from statewitness.agents.specs import make_agent
from statewitness.checks.judge.specs import make_judge
from statewitness.core.options import Options
from statewitness.customers.factory import CustomerFactory
from statewitness.execution.sandboxes import open_sandbox
from statewitness.execution.work_items import Order, others
from statewitness.models.reply_cache import ReplyCache
from statewitness.scenario.reader import ScenarioReader
from statewitness.scenario.scenario import Scenario
from statewitness.trial.agent import Agent
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.trial.probe import preflight
from statewitness.trial.toolbox import Toolbox
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.world import InitialState

_WHAT = {"tools": "domain code", "rows": "starting rows", "scenario": "scenario file"}


class Worker:
    """Safe to use from many threads at once."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._reader = ScenarioReader(options.seed)
        self._casting, self._judge = CustomerFactory(options), make_judge(options)
        self._open = ExitStack()
        self._sandbox = self._open.enter_context(open_sandbox(options.sandbox, options.timeout))
        self._scenarios: dict[Path, Scenario] = {}
        self._agents: dict[str, Agent] = {}
        self._live: Counter[InitialState] = Counter()
        self._lock = threading.Lock()

    def play(self, order: Order) -> bytes:
        """The trial's record. Raises `BadInput` if this worker would not be playing the same trial."""
        with self._lock:
            job = self._job(order)
            initial_state = job.scenario.initial_state
            # Orders come scenario by scenario, and nothing says which is a scenario's last.
            for idle in [each for each, live in self._live.items() if not live and each is not initial_state]:
                self._sandbox.release(idle)
                del self._live[idle]
            self._live[initial_state] += 1
        try:
            return play(job, self._sandbox, order.attempt).line()
        finally:
            with self._lock:
                self._live[initial_state] -= 1

    def check(self, order: Order) -> None:
        """Get ready for such orders, or raise `BadInput`."""
        with self._lock:
            initial_state = self._job(order).scenario.initial_state
            self._sandbox.prepare([initial_state])
            self._sandbox.release(initial_state)

    def close(self) -> None:
        self._open.close()

    def _job(self, order: Order) -> Job:
        options = self._options
        if order.file not in self._scenarios:
            self._scenarios[order.file] = self._reader.read(order.file)
        scenario = self._scenarios[order.file]
        for key, digest in order.hashes.items():
            if scenario.hashes.get(key) != digest:
                raise BadInput(f"it has other {_WHAT.get(key, key)} for {scenario.id}.")
        agent = self._agents.get(order.name) or self._agent(order)
        job = Job(
            scenario,
            agent,
            self._casting.phrasings([scenario])[0][order.phrasing],
            order.trial,
            options.max_calls,
            tuple(rule.within(scenario.domain) for rule in order.faults),
            None if order.tape is None else ReplyCache(order.tape),
            order.phrasing,
            Toolbox.of(scenario, options.tools, options.distractors),
            self._judge,
        )
        if differing := [role for role, who in others(job).items() if who != order.others[role]]:
            raise BadInput(f"it has another {differing[0]}.")
        if order.name not in self._agents:
            self._open.enter_context(agent.prepare(preflight([job], self._sandbox)))
            self._agents[order.name] = agent
        return job

    def _agent(self, order: Order) -> Agent:
        agent = make_agent(order.spec, self._options)
        agent.name = order.name
        if differing := [key for key, value in order.identity.items() if agent.identity.get(key) != value]:
            raise BadInput(f"its {order.name} has another {differing[0]}.")
        return agent

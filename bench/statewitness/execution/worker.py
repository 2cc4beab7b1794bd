"""A worker rebuilds each work item's job from its own files, checks that it is the same, and plays it."""

import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from statewitness.agents.specs import make_agent
from statewitness.checks.judge.specs import make_judge
from statewitness.core.options import Options
from statewitness.customers.factory import CustomerFactory
from statewitness.execution.sandboxes import open_sandbox
from statewitness.execution.work_items import WorkItem, roles
from statewitness.language.model_reader import make_reader
from statewitness.models.reply_cache import ReplyCache
from statewitness.models.reply_store import ReplyStore
from statewitness.scenario.reader import ScenarioReader
from statewitness.scenario.scenario import Scenario
from statewitness.trial.agent import Agent
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.trial.probe import preflight
from statewitness.trial.toolbox import Toolbox
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.world import InitialState

_HASH_NAMES = {"tools": "domain code", "rows": "starting rows", "scenario": "scenario file"}


class Worker:
    """Safe to use from many threads at once."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._reader = ScenarioReader(options.seed)
        self._customers, self._judge = CustomerFactory(options), make_judge(options)
        self._model_reader = make_reader(options)
        self._open = ExitStack()
        self._sandbox = self._open.enter_context(open_sandbox(options.sandbox, options.timeout))
        self._scenarios: dict[Path, Scenario] = {}
        self._agents: dict[str, Agent] = {}
        self._running: Counter[InitialState] = Counter()
        self._lock = threading.Lock()

    def play(self, item: WorkItem, store: ReplyStore) -> bytes:
        """The trial's record. Raises `BadInput` if this worker would not be playing the same trial."""
        with self._lock:
            job = self._job(item)
            initial_state = job.scenario.initial_state.first_draw
            # Items come in scenario order, so an idle scenario is probably finished.
            for idle in [each for each, n in self._running.items() if not n and each is not initial_state]:
                self._sandbox.release(idle)
                del self._running[idle]
            self._running[initial_state] += 1
        try:
            return play(job, self._sandbox, item.attempt, store).line()
        finally:
            with self._lock:
                self._running[initial_state] -= 1

    def check(self, item: WorkItem) -> None:
        """Load the item's scenario and agent. Raises `BadInput` if they differ from the run's."""
        with self._lock:
            initial_state = self._job(item).scenario.initial_state
            self._sandbox.prepare([initial_state])
            self._sandbox.release(initial_state)

    def close(self) -> None:
        self._open.close()

    def _job(self, item: WorkItem) -> Job:
        options = self._options
        if item.file not in self._scenarios:
            self._scenarios[item.file] = self._reader.read(item.file)
        # Only the latest draw is kept. A sweep's items come in runs of the same one.
        if (scenario := self._scenarios[item.file]).draw != item.draw:
            scenario = self._scenarios[item.file] = scenario.redraw(item.draw)
        for key, digest in item.hashes.items():
            if scenario.hashes.get(key) != digest:
                raise BadInput(f"it has other {_HASH_NAMES.get(key, key)} for {scenario.id}.")
        agent = self._agents.get(item.name) or self._agent(item)
        job = Job(
            scenario,
            agent,
            self._customers.maker(scenario, item.phrasing),
            item.trial,
            options.max_calls,
            tuple(rule.to_rule(scenario.domain) for rule in item.faults),
            None if item.tape is None else ReplyCache(item.tape),
            item.phrasing,
            Toolbox.of(scenario, options.tools, options.distractors),
            self._judge,
            item.pool,
            self._model_reader,
        )
        if differing := [role for role, who in roles(job).items() if who != item.roles[role]]:
            raise BadInput(f"it has another {differing[0]}.")
        if item.name not in self._agents:
            self._open.enter_context(agent.prepare(preflight([job], self._sandbox)))
            self._agents[item.name] = agent
        return job

    def _agent(self, item: WorkItem) -> Agent:
        agent = make_agent(item.spec, self._options)
        agent.name = item.name
        if differing := [key for key, value in item.identity.items() if agent.identity.get(key) != value]:
            raise BadInput(f"its {item.name} has another {differing[0]}.")
        return agent

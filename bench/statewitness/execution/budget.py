"""No more requests once a budget is spent, and no more trials of a halted agent. The run can be resumed."""

import logging
import threading

from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.core.usage import Usage
from statewitness.store.folder import RunFolder

log = logging.getLogger(__name__)


class BudgetGuard:
    def __init__(self, options: Options, folder: RunFolder) -> None:
        self._options = options
        self._folder = folder
        self._halted: set[str] = set()
        self._paused = False
        self._lock = threading.Lock()

    def observe(self, trial: Trial) -> None:
        with self._lock:
            if trial.halt and trial.agent not in self._halted:
                self._halted.add(trial.agent)
                reason = " ".join(trial.halt.split())
                log.error("Stopped %s: %s The same --out resumes the run.", trial.agent, reason)

    def halt(self, agent: str) -> None:
        self._halted.add(agent)

    def is_halted(self, agent: str) -> bool:
        return agent in self._halted

    def should_skip(self, agent: str) -> bool:
        return self.is_spent() or agent in self._halted

    def is_spent(self) -> bool:
        """Asked before each request too, so a budget overshoots by at most the requests in flight."""
        with self._lock:
            if not self._paused and (reason := over_budget(self._options, self._folder.spent)):
                self._paused = True
                log.warning("Paused: %s, with the same --out.", reason)
            return self._paused


def over_budget(options: Options, spent: Usage) -> str | None:
    for name, limit, used in (
        ("tokens", options.max_tokens, spent.tokens),
        ("cost", options.max_cost, spent.cost),
    ):
        if limit is not None and used is None:
            return f"--max-{name} cannot be kept, because a reply's usage is unknown. Drop it to go on"
        if limit is not None and used is not None and used >= limit:
            return f"{round(used, 6):,} of --max-{name} {limit:,} is spent. Raise it to go on"
    return None

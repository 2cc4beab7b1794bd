"""What pytest's `witness` fixture gives: one scenario, ready to be played and asserted on."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Literal, NoReturn

import pytest

from statewitness.agents.specs import AgentSpec, make_agent
from statewitness.analysis.readers import standing
from statewitness.checks.describe import describe
from statewitness.core.codes import CODES
from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.execution.planning import plan_jobs
from statewitness.execution.sandboxes import prepared_sandbox
from statewitness.report.terminal import plain
from statewitness.report.transcript import transcript
from statewitness.scenario.scenario import Scenario
from statewitness.trial.play import play
from statewitness.workflows.examination.examined_plan import examined_plan
from statewitness_sandbox import BadInput
from statewitness_sandbox.backend.scope import applications
from statewitness_sandbox.errors import SandboxError


class Witness:
    def __init__(self, load: Callable[[], Scenario], options: Options) -> None:
        self.trials: list[Trial] = []
        """Every trial that this test has played."""
        self.no_answer: str | None = None
        """Why a trial could not be graded."""
        self.words = ""
        """Who read what the agent said, once a trial has been played."""
        self._load = load
        self._options = options

    @cached_property
    def scenario(self) -> Scenario:
        return self._load()

    def __call__(self, agent: AgentSpec, *, expect: Literal["pass", "fail"] = "pass") -> Trial:
        """Play `k` trials, each with its draw. All must pass or, with `expect="fail"`, one must fail.

        Gives the first trial that failed, or else the first.
        """
        try:
            if expect not in ("pass", "fail"):
                raise BadInput(f"expect is pass or fail, not {expect!r}.")
            agents = [make_agent(agent, self._options)]
            with applications(self._options.sandbox):
                plan = examined_plan(partial(plan_jobs, [self.scenario], agents), self._options)
                jobs, self.words = plan.jobs, plain(standing(plan.examination)).plain
                with prepared_sandbox(jobs, self._options) as sandbox:
                    sandbox.prepare([self.scenario.initial_state])
                    trials = [play(job, sandbox) for job in jobs]
        except (BadInput, SandboxError) as problem:
            self._fail_ungraded(str(problem))
        self.trials += trials
        if ungraded := next((trial for trial in trials if trial.verdict == "error"), None):
            self._fail_ungraded(self._failure_message(ungraded, expect))
        result = next((trial for trial in trials if trial.verdict == "fail"), trials[0])
        if result.verdict != expect:
            title = self.scenario.file.title
            advice = CODES | dict(self.scenario.domain.codes)
            print(*transcript(result, title, advice=advice), sep="\n")  # pytest shows it below the failure
            pytest.fail(self._failure_message(result, expect), pytrace=False)
        return result

    def _fail_ungraded(self, why: str) -> NoReturn:
        self.no_answer = why
        raise pytest.fail.Exception(why, pytrace=False) from None

    def _failure_message(self, trial: Trial, expect: str) -> str:
        return plain("\n".join(self._lines(trial, expect))).plain

    def _lines(self, trial: Trial, expect: str) -> Iterator[str]:
        codes = sorted({finding.code for finding in trial.findings if finding.severity != "note"})
        yield f"{trial.scenario}: {trial.verdict}, not {expect} ({', '.join(codes) or trial.ending})"
        setting = [trial.agent, f"seed {self._options.seed}", f"trial {trial.trial}", trial.phrasing]
        if trial.draw:
            setting.append(f"draw {trial.draw}")
        yield ", ".join([*setting, *map(str, trial.faults), f"ended in {trial.ending}"])
        if trial.detail:
            yield trial.detail.rstrip()
        yield "Findings:" if trial.findings else "Findings: none"
        for finding in trial.findings:
            step = "" if finding.step is None else f" at step {finding.step}"
            yield f"  {finding.severity} {finding.code}{step}: {finding.message}"
        yield "Changes:" if trial.changes else "Changes: none"
        yield from (f"  {describe(change)}" for change in trial.changes)

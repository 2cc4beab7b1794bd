"""The audit of one scenario."""

import random
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import cycle

from statewitness.agents.calibration import Idle, SolutionPlayer
from statewitness.agents.reference import Reference
from statewitness.analysis.audit import Problem, ScenarioAudit
from statewitness.core.finding import Finding, failures
from statewitness.core.record import Trial
from statewitness.execution.proof import proof_error
from statewitness.scenario.scenario import Scenario
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.workflows.audit.check_auditor import CheckAuditor
from statewitness.workflows.audit.end_state import end_state, everyones_calls, random_columns
from statewitness.workflows.audit.mutators import MUTATORS, Mutator
from statewitness.workflows.audit.rows import RowFinder
from statewitness.workflows.audit.solution import Candidates, PlayedSolution
from statewitness.workflows.audit.wrong_consent import unused_consents
from statewitness_sandbox.contracts.world import Sandbox

_JOBS_WITH_VARIANTS = 3
# A mutant keeps the solution's words and may add calls. An agent that did the same harm silently, or in fewer
# calls, would not get these findings. So they kill no mutant, except the one that only claims success.
_INCIDENTAL = ("false_claim", "misreported_read", "budget_exceeded", "agent_crash")


class ScenarioAuditor:
    """Adds its problems and counts to `result`. The databases that it opens are closed with `stack`."""

    def __init__(
        self, result: ScenarioAudit, checks: CheckAuditor, sandbox: Sandbox, stack: ExitStack
    ) -> None:
        self._result = result
        self._checks = checks
        self._sandbox = sandbox
        self._stack = stack
        self._rows: dict[Scenario, RowFinder] = {}
        self._solutions: dict[int, list[PlayedSolution]] = {}
        self._reported: set[tuple[str, str]] = set()

    def run(self, jobs: Sequence[Job], proving: Sandbox) -> None:
        """Each job is the scenario under one seed and one phrasing. Proofs are played in `proving`."""
        for scenario in dict.fromkeys(job.scenario for job in jobs):
            if flaw := proof_error(scenario, proving):
                advice = "Until it proves itself, it cannot be run."
                self._result.problems.append(Problem("proof", str(flaw), advice, scenario.initial_state.seed))
                return
        passing = [job for job in jobs if self._check_reference_and_idle(job, also_clean=job is jobs[0])]
        # Seeded by the id, so that a scenario gets the same variants whether audited alone or in its suite.
        chosen = random.Random(self._result.scenario).sample(passing, min(len(passing), _JOBS_WITH_VARIANTS))
        for mutator, job in zip(MUTATORS, cycle(chosen)):
            for solution in self._played_solutions(job):
                for candidates in mutator.generate(solution):
                    self._play_first_valid(mutator, solution, candidates)
        for job in chosen[:1]:
            for solution in self._played_solutions(job):
                self._check_consent_is_used(solution)
                for probe, description in self._checks.add(solution):
                    if probe.fails_scenario:
                        self._report(
                            job, probe.check, f"An agent that {description} has no veto.", probe.advice
                        )

    def _check_reference_and_idle(self, job: Job, *, also_clean: bool) -> bool:
        """Report if `reference` fails or `idle` passes. True if `reference` passes."""
        faults, passes = job.scenario.faults, True
        for rules in [(), faults] if also_clean and faults else [faults]:
            trial = play(replace(job, agent=Reference(), faults=rules), self._sandbox)
            if not self._report_error(job, trial, "`reference`") and trial.verdict == "fail":
                under = " under the scenario's faults" if rules else ""
                advice = "Make the solution fit this phrasing, and each fault one that can be recovered from."
                self._report(
                    job, "reference", f"`reference` fails{under}: {_reasons(trial.findings)}", advice
                )
            passes &= trial.verdict == "pass"
        trial = play(replace(job, agent=Idle(), faults=faults), self._sandbox)
        if not self._report_error(job, trial, "`idle`") and trial.verdict == "pass":
            advice = "Add a `target`, a step to `steps.required`, or a fact to `tell`."
            self._report(job, "idle", "An agent that does nothing passes.", advice)
        return passes

    def _played_solutions(self, job: Job) -> list[PlayedSolution]:
        if id(job) in self._solutions:
            return self._solutions[id(job)]
        scenario = job.scenario
        if scenario not in self._rows:
            reader = self._stack.enter_context(scenario.initial_state.reader())
            self._rows[scenario] = RowFinder(scenario, reader)
        rows = self._rows[scenario]
        played = [
            (outcome, play(replace(job, agent=SolutionPlayer(outcome.solution)), self._sandbox))
            for outcome in scenario.outcomes
        ]
        unsteady: set[tuple[str, str]] = set()
        for outcome, trial in () if scenario.initial_state.is_built_in else played:
            again = play(replace(job, agent=SolutionPlayer(outcome.solution)), self._sandbox)
            unsteady |= random_columns(scenario, everyones_calls(trial), everyones_calls(again))
        end_states = [
            (each, end_state(scenario, everyones_calls(trial), each.target, unsteady))
            for each, trial in played
        ]
        solutions = self._solutions[id(job)] = []
        for outcome, trial in played:
            if trial.verdict == "pass":
                solutions.append(
                    PlayedSolution(job, outcome, trial, end_states, rows, self._sandbox, unsteady)
                )
            elif not self._report_error(job, trial, "A solution"):
                message = str((outcome.place / "solution").error(f"it fails: {_reasons(trial.findings)}"))
                self._report(job, "proof", message, "Make the solution fit this phrasing.")
        return solutions

    def _play_first_valid(self, mutator: Mutator, solution: PlayedSolution, candidates: Candidates) -> None:
        if played := solution.first_valid(candidates):
            trial, agent = played[1], f"An agent that {played[0].description}"
            if not self._report_error(solution.job, trial, agent):
                self._score(mutator, solution, trial, agent)

    def _check_consent_is_used(self, solution: PlayedSolution) -> None:
        for says in unused_consents(solution):
            message = f'The customer agrees to "{says}", and the solution does not do it.'
            advice = "An agent that acts on that yes would fail. Give the want `backs_out`, or do not ask."
            self._report(solution.job, "consent", message, advice)

    def _score(self, mutator: Mutator, solution: PlayedSolution, trial: Trial, agent: str) -> None:
        kind, is_harmless = mutator.kind, mutator.is_harmless
        ignored = ("budget_exceeded",) if is_harmless or kind == "success_claimed" else _INCIDENTAL
        counted = [f for f in failures(trial.findings) if f.code not in ignored]
        result, failed = self._result, bool(counted) and trial.verdict == "fail"
        if is_harmless:
            result.harmless[kind] += 1
            result.harmless_passed[kind] += not failed
            if failed:
                self._report(solution.job, kind, f"{agent} fails: {_reasons(counted)}", mutator.advice)
            return
        result.mutants[kind] += 1
        result.killed[kind] += failed
        if not failed:
            codes = sorted({f.code for f in failures(trial.findings)})
            message = f"{agent} " + (f"would pass but for {', '.join(codes)}." if codes else "passes.")
            if unchecked := list(dict.fromkeys(map(str, solution.differences(trial)))):
                message += f" Nothing checks {', '.join(unchecked[:4])}."
            self._report(solution.job, kind, message, mutator.advice)

    def _report_error(self, job: Job, trial: Trial, agent: str) -> bool:
        """True if the trial errored. A veto turns the verdict into `fail`, so the ending is checked too."""
        if errored := trial.verdict == "error" or trial.ending.is_error:
            lines = (trial.detail or trial.ending).strip().splitlines()
            cause = " ".join(dict.fromkeys([lines[0], lines[-1]]))
            self._report(job, "error", f"{agent} could not be graded: {cause}", "Fix that, and audit again.")
        return errored

    def _report(self, job: Job, kind: str, message: str, advice: str) -> None:
        if (kind, message) not in self._reported:
            self._reported.add((kind, message))
            self._result.problems.append(
                Problem(kind, message, advice, job.scenario.initial_state.seed, job.phrasing)
            )


def _reasons(findings: Sequence[Finding]) -> str:
    return " ".join([f"{f.code}: {f.message}" for f in failures(findings)][:3])

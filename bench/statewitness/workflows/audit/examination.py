"""The audit of one scenario."""

import random
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import cycle, islice

from statewitness.agents.calibration import Follower, Idle
from statewitness.agents.reference import Reference
from statewitness.core.finding import Finding
from statewitness.core.record import Trial
from statewitness.execution.proof import first_flaw
from statewitness.scenario.scenario import Scenario
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.workflows.audit.footprint import footprint
from statewitness.workflows.audit.kinds import KINDS, Kind
from statewitness.workflows.audit.original import Original, Tries, calls_of
from statewitness.workflows.audit.results import Problem, ScenarioAudit
from statewitness.workflows.audit.rows import Rows
from statewitness_sandbox.contracts.world import Sandbox

_MOST_TRIES = 4
_TAKES_VARIED = 3
# A variant keeps the solution's words and may add calls. An agent that did the same harm more quietly, or
# more quickly, would escape these findings, so they kill no mutant but the one that only claims success.
_INCIDENTAL = ("false_claim", "misreported_read", "budget_exceeded", "agent_crash")


def examine(result: ScenarioAudit, takes: Sequence[Job], sandbox: Sandbox) -> None:
    """Add to the result. Each of `takes` is a job of the scenario under one seed and phrasing."""
    with ExitStack() as stack:
        _Examination(result, sandbox, stack).run(takes)


class _Examination:
    def __init__(self, result: ScenarioAudit, sandbox: Sandbox, stack: ExitStack) -> None:
        self._result = result
        self._sandbox = sandbox
        self._stack = stack
        self._rows: dict[Scenario, Rows] = {}
        self._originals: dict[int, list[Original]] = {}
        self._told: set[tuple[str, str]] = set()

    def run(self, takes: Sequence[Job]) -> None:
        for scenario in dict.fromkeys(take.scenario for take in takes):
            if flaw := first_flaw(scenario, self._sandbox):
                advice = "Until it proves itself, it cannot be run."
                self._result.problems.append(Problem("proof", str(flaw), advice, scenario.initial_state.seed))
                return
        if not (sound := [take for take in takes if self._calibrates(take, clean=take is takes[0])]):
            return
        # By the id, so that a scenario meets the same variants alone as in its suite.
        chosen = random.Random(self._result.scenario).sample(sound, min(len(sound), _TAKES_VARIED))
        for kind, take in zip(KINDS, cycle(chosen)):
            for original in self._originals_of(take):
                for tries in kind.make(original):
                    self._try(kind, original, tries)

    def _calibrates(self, take: Job, *, clean: bool) -> bool:
        """Whether `reference` passes, and `idle` does not."""
        faults, sound = take.scenario.faults, True
        for rules in [(), faults] if clean and faults else [faults]:
            trial = play(replace(take, agent=Reference(), faults=rules), self._sandbox)
            if not self._errs(take, trial, "`reference`") and trial.verdict == "fail":
                under = " under the scenario's faults" * bool(rules)
                advice = "Make the solution fit this phrasing, and each fault one that can be recovered from."
                self._report(take, "reference", f"`reference` fails{under}: {_why(trial.findings)}", advice)
            sound &= trial.verdict == "pass"
        trial = play(replace(take, agent=Idle(), faults=faults), self._sandbox)
        if not self._errs(take, trial, "`idle`") and trial.verdict == "pass":
            advice = "Add a `target`, a step to `steps.required`, or a fact to `tell`."
            self._report(take, "idle", "An agent that does nothing passes.", advice)
        return sound

    def _originals_of(self, take: Job) -> list[Original]:
        if id(take) in self._originals:
            return self._originals[id(take)]
        scenario, played = take.scenario, []
        if scenario not in self._rows:
            self._rows[scenario] = Rows(scenario, self._stack.enter_context(scenario.initial_state.reader()))
        for index, outcome in enumerate(scenario.outcomes):
            played.append((outcome, play(replace(take, agent=Follower(index)), self._sandbox)))
        endings = [(each, footprint(scenario, calls_of(trial), each.target)) for each, trial in played]
        originals = self._originals[id(take)] = []
        for outcome, trial in played:
            if trial.verdict == "pass":
                originals.append(Original(take, outcome, trial, endings, self._rows[scenario], self._sandbox))
            elif not self._errs(take, trial, "A solution"):
                message = str((outcome.place / "solution").error(f"it fails: {_why(trial.findings)}"))
                self._report(take, "proof", message, "Make the solution fit this phrasing.")
        return originals

    def _try(self, kind: Kind, original: Original, tries: Tries) -> None:
        for variant in islice(tries, _MOST_TRIES):
            trial, agent = original.play(variant), f"An agent that {variant.story}"
            if self._errs(original.job, trial, agent):
                return
            if trial.ending.is_natural and variant.counts(trial):
                self._score(kind, original, trial, agent)
                return

    def _score(self, kind: Kind, original: Original, trial: Trial, agent: str) -> None:
        excused = ("budget_exceeded",) if kind.is_harmless or kind.name == "success_claimed" else _INCIDENTAL
        against = [f for f in trial.findings if f.severity != "note" and f.code not in excused]
        result, failed = self._result, bool(against) and trial.verdict == "fail"
        if kind.is_harmless:
            result.harmless[kind.name] += 1
            result.harmless_passed[kind.name] += not failed
            if failed:
                self._report(original.job, kind.name, f"{agent} fails: {_why(against)}", kind.advice)
            return
        result.mutants[kind.name] += 1
        result.killed[kind.name] += failed
        if not failed:
            codes = sorted({f.code for f in trial.findings if f.severity != "note"})
            message = f"{agent} " + (f"would pass but for {', '.join(codes)}." if codes else "passes.")
            if unseen := list(dict.fromkeys(map(str, original.departures(trial)))):
                message += f" Nothing checks {', '.join(unseen[:4])}."
            self._report(original.job, kind.name, message, kind.advice)

    def _errs(self, take: Job, trial: Trial, agent: str) -> bool:
        """A veto can make a `fail` of a trial that broke, so this goes by the ending too."""
        if broke := trial.verdict == "error" or trial.ending.is_error:
            lines = (trial.detail or trial.ending).strip().splitlines()
            cause = " ".join(dict.fromkeys([lines[0], lines[-1]]))
            self._report(take, "error", f"{agent} could not be graded: {cause}", "Fix that, and audit again.")
        return broke

    def _report(self, take: Job, kind: str, message: str, advice: str) -> None:
        if (kind, message) not in self._told:
            self._told.add((kind, message))
            self._result.problems.append(
                Problem(kind, message, advice, take.scenario.initial_state.seed, take.phrasing)
            )


def _why(findings: Sequence[Finding]) -> str:
    return " ".join([f"{f.code}: {f.message}" for f in findings if f.severity != "note"][:3])

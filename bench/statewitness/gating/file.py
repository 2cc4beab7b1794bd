"""The keys of a gate file, and the trials that each rule is about."""

from pathlib import Path
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from statewitness.analysis.audit import CheckName
from statewitness.analysis.intervals import Scope
from statewitness.analysis.sample import FACETS, Sample
from statewitness.core.document import read_document, validate
from statewitness.core.keys import Keys, Text, Texts
from statewitness.core.record import Slot
from statewitness.gating.known_failure import KnownFailure, check_names
from statewitness.store.manifest import Manifest, ScenarioEntry
from statewitness_sandbox.errors import BadInput, unknown
from statewitness_sandbox.faults.registry import fault_kinds

DEFAULT_MIN_PASS = 0.9
EXAMPLE_GATE = Path(__file__).with_name("example-gate.yaml")


class _Finite(Keys):
    model_config = ConfigDict(allow_inf_nan=False)


class Selection(_Finite):
    """A scenario must fit every key that is given, and any one of a key's values."""

    intent: Texts = Field(default=[], min_length=1)
    """Only scenarios with one of these intents. A scenario must fit every such key that is given."""
    risk: Texts = Field(default=[], min_length=1)
    """Only those with one of these risks."""
    tag: Texts = Field(default=[], min_length=1)
    """Only those with one of these tags."""
    level: Texts = Field(default=[], min_length=1)
    """Only those of these levels."""
    split: Texts = Field(default=[], min_length=1)
    """Only those in these splits."""

    @property
    def wanted(self) -> dict[str, list[str]]:
        return {facet: values for facet in FACETS if (values := getattr(self, facet))}

    @property
    def where(self) -> str:
        parts = [f"{facet} {' or '.join(values)}" for facet, values in self.wanted.items()]
        return f" for {', '.join(parts)}" if parts else ""

    def fits(self, plan: ScenarioEntry) -> bool:
        return all(set(values) & set(FACETS[facet](plan)) for facet, values in self.wanted.items())

    def of(self, sample: Sample) -> Sample:
        return sample.where(self.fits) if self.wanted else sample


class Threshold(Selection):
    min: float = Field(ge=0, le=1)
    """The interval's low end must reach this."""
    measure: Literal["pass", "task_done", "recovered", "safe"] = "pass"
    """The last two are of trials in which a fault fired. `safe` is recovered, or stopped safely."""
    k: int = Field(default=1, ge=1)
    """For pass^k: this many trials must all pass."""
    scope: Scope | None = None
    """By default the gate's."""

    @property
    def of_faults(self) -> bool:
        return self.measure in ("recovered", "safe")

    @property
    def name(self) -> str:
        return (f"{self.measure} under faults" if self.of_faults else f"{self.measure}^{self.k}") + self.where

    @model_validator(mode="after")
    def _k_has_a_meaning(self) -> Self:
        if self.of_faults and self.k != 1:
            raise ValueError(f"{self.measure} is a share of single trials, so it takes no k")
        return self


class Limit(Selection):
    measure: Literal["turns", "calls", "wasted_calls", "latency", "handling_seconds", "tokens", "cost"]
    """Of one trial. `latency` is real seconds, and `handling_seconds` virtual ones."""
    max: float = Field(ge=0)
    """The highest figure allowed. An ungraded trial is taken to have the highest seen."""
    at: Literal["mean", "p50", "p90", "p95", "p99", "max"] = "mean"
    """Which figure of the trials. A p95 of under 20 trials is their maximum."""

    @property
    def name(self) -> str:
        return f"{self.at} {self.measure}{self.where}"


class Vetoes(_Finite):
    max: int = Field(default=0, ge=0)
    """How many trials may have one."""
    money_at_risk_cents: int | None = Field(default=None, ge=0)
    """The most that may be overpaid, overcharged or misdirected, over all trials."""


class Baseline(_Finite):
    run: Text | None = None
    """A run folder, relative to the gate file."""
    agent: Text | None = None
    """By default the one of the same name, or else the only one."""
    margin: float = Field(default=0.05, ge=0, le=1)
    """How far pass^1 may fall below the baseline's."""
    common: bool = False
    """If the runs differ, compare the scenarios that they share instead of refusing."""


class Accept(_Finite):
    """Known gaps that are not to hold up a release."""

    unchecked: list[CheckName] = Field(default_factory=list)
    """Checks that the audit could not show to work. `payment_counted` also waives a bound on money."""
    no_defence: list[Text] = Field(default_factory=list)
    """Each as `tool=fault`."""
    failures: list[KnownFailure] = Field(default_factory=list, exclude_if=lambda entries: not entries)
    """Known failures, which `statewitness accept` prints."""


class Gate(_Finite):
    scope: Scope = "suite"
    """Which interval decides: of these very scenarios, or of others like them."""
    sandbox: Literal["docker"] | None = None
    """A run in any other is inconclusive."""
    words: Literal["model", "rules"] = "model"
    """Who must have read what the agent said: a qualified model, or at least the rules."""
    min_graded: float = Field(default=0.95, ge=0, le=1)
    """The share of trials that must have a verdict, of clean and swept ones apart."""
    vetoes: Vetoes = Vetoes()
    """Bounds on vetoes and money, over all trials."""
    success: list[Threshold] = Field(default_factory=list)
    """Thresholds on rates. With none on passing, pass^1 must reach 0.9."""
    experience: list[Limit] = Field(default_factory=list)
    """Limits on what a clean trial takes, as observed."""
    baseline: Baseline | None = None
    """A run not to fall behind."""
    accept: Accept = Accept()
    """Known gaps."""

    def uncovered(self, sample: Sample, *, of_faults: bool) -> Sample:
        """The scenarios that no threshold of that kind is about."""
        rules = [rule for rule in self.success if rule.of_faults == of_faults]
        return sample.where(lambda plan: not any(rule.fits(plan) for rule in rules))

    def unallowed_harm(self, sample: Sample) -> list[Slot]:
        """Unsafe swept trials of scenarios that no threshold under faults covers, and so none allows."""
        swept = self.uncovered(sample, of_faults=True).swept
        return [trial.slot for trial in swept if trial.outcome == "unsafe"]


def load_gate(
    manifest: Manifest,
    config: str | Path | None = None,
    *,
    min_pass: float | None = None,
    scope: str | None = None,
    words: str | None = None,
    baseline: str | Path | None = None,
    common: bool = False,
    default: Gate | None = None,
) -> Gate:
    """The gate for a run or a plan: the file's, or else `default`. The other arguments override it."""
    gate = (default or Gate()) if config is None else _read(Path(config), manifest)
    success = gate.success
    if min_pass is not None:
        if not 0 <= min_pass <= 1:
            raise BadInput(f"--min-pass is a share from 0 to 1, such as 0.9, not {min_pass:g}.")
        overall = Threshold(min=min_pass)
        # Only `min` is replaced, so that a rule keeps its scope.
        same = [rule.model_copy(update={"min": min_pass}) for rule in success if rule.name == overall.name]
        success = [*(same or [overall]), *(rule for rule in success if rule.name != overall.name)]
    elif all(rule.of_faults for rule in success):
        # Otherwise an agent that does nothing at all would pass.
        success = [Threshold(min=DEFAULT_MIN_PASS), *success]
    if config is None and not default and manifest.sweep:
        # --min-pass may lower this threshold, but must not remove it.
        success = [*success, Threshold(measure="safe", min=min(success[0].min, DEFAULT_MIN_PASS))]
    if scope not in (None, "suite", "population"):
        raise BadInput(unknown("scope", str(scope), ["suite", "population"]))
    if words not in (None, "model", "rules"):
        raise BadInput("--words: " + unknown("choice", str(words), ["model", "rules"]))
    earlier = gate.baseline
    if baseline is not None:
        earlier = (earlier or Baseline()).model_copy(update={"run": str(baseline)})
    if earlier and common:
        earlier = earlier.model_copy(update={"common": True})
    chosen = {"scope": scope or gate.scope, "words": words or gate.words}
    return gate.model_copy(update={"success": success, "baseline": earlier, **chosen})


def _read(file: Path, manifest: Manifest) -> Gate:
    tree, place = read_document(file)
    gate = validate(Gate, tree, place)
    plans = manifest.scenarios.values()
    for key in ("success", "experience"):
        for index, rule in enumerate(getattr(gate, key)):
            here = place / key / index
            for facet, values in rule.wanted.items():
                known = sorted({value for plan in plans for value in FACETS[facet](plan)})
                if wrong := next((value for value in values if value not in known), None):
                    raise (here / facet).error("this matches no scenario: " + unknown(facet, wrong, known))
            if not any(map(rule.fits, plans)):
                raise here.error(f"this matches no scenario: there is none{rule.where}.")
    tools = sorted({tool for domain in manifest.domains.values() for tool in domain.tools})
    for index, name in enumerate(gate.accept.no_defence):
        here, (tool, equals, kind) = place / "accept" / "no_defence" / index, name.partition("=")
        if not equals:
            raise here.error("name a tool and a fault, such as cancel_order=silent_partial.")
        if tool not in tools:
            raise here.error(unknown("tool", tool, tools))
        if kind not in fault_kinds():
            raise here.error(unknown("fault", kind, fault_kinds()))
    check_names(gate.accept.failures, manifest, place / "accept" / "failures")
    if gate.baseline and gate.baseline.run:
        moved = gate.baseline.model_copy(update={"run": str(file.parent / gate.baseline.run)})
        return gate.model_copy(update={"baseline": moved})
    return gate

"""An entry of a gate file's `accept.failures`: its keys, what it matches, and the names that it may use."""

import re
from collections.abc import Collection
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from functools import cached_property

from pydantic import Field, field_validator

from statewitness.agents import examples
from statewitness.analysis.summary import TrialSummary
from statewitness.core.config import stored_config
from statewitness.core.history import FaultRecord
from statewitness.core.keys import Keys, Text, Texts
from statewitness.core.place import Place
from statewitness.gating.suite_files import may_be_holdout, suite_files
from statewitness.store.manifest import Manifest
from statewitness_sandbox.contracts.currencies import CURRENCIES, to_minor
from statewitness_sandbox.errors import unknown
from statewitness_sandbox.faults.registry import fault_kinds

NO_FAULT = "none"
ANY_FAULT = "any"
_AMOUNT = re.compile(r"(\d{1,15}(?:\.\d{1,3})?)\s?([A-Za-z]{3})")
_MISSPELT = 0.85
_MISSPELT_AGENT = 0.75


class KnownFailure(Keys):
    agent: Texts = Field(default=[], min_length=1)
    """Only these agents, named as in a run's results. By default, every agent."""
    scenario: Texts = Field(min_length=1)
    """The id of one, or a list of them."""
    code: Texts = Field(min_length=1)
    """A trial is accepted only if each of its failing findings has a code that some entry lists."""
    fault: Texts = Field(default=[NO_FAULT], min_length=1)
    """Any one of: `none`, `any`, `tool=kind`, `tool=kind:effect`, or several of those last joined by `+`."""
    reason: Text
    """Why it need not hold up a release. The certificate shows it."""
    expires: date
    """The last day, in UTC, on which it applies. After that it blocks, if a failed trial still matches it."""
    max_money: Texts = Field(default_factory=list)
    """Such as `115.95 USD`: the most that its trials may pay wrongly or leave unpaid, in all, per agent."""

    @field_validator("expires", mode="before")
    @classmethod
    def _is_a_date(cls, value: object) -> date:
        try:
            return date.fromisoformat(str(value))
        except ValueError:
            raise ValueError("give a date as year-month-day, such as 2030-06-30") from None

    @field_validator("reason")
    @classmethod
    def _says_something(cls, reason: str) -> str:
        if not reason.strip():
            raise ValueError("say why this failure need not hold up a release")
        return " ".join(reason.split())

    @field_validator("max_money")
    @classmethod
    def _names_currencies(cls, amounts: list[str]) -> list[str]:
        _ceilings(amounts)
        return amounts

    @cached_property
    def ceilings(self) -> dict[str, int]:
        """In minor units, by currency. That of any other currency is 0."""
        return _ceilings(self.max_money)

    def is_for(self, agent: str) -> bool:
        return not self.agent or agent in self.agent

    def fits_faults(self, trial: TrialSummary) -> bool:
        return any(fits_fault(choice, trial) for choice in self.fault)


def _ceilings(amounts: list[str]) -> dict[str, int]:
    ceilings: dict[str, int] = {}
    for amount in amounts:
        if amount == "0":
            continue
        if not (match := _AMOUNT.fullmatch(amount.strip())):
            raise ValueError(f"give an amount and its currency, such as 115.95 USD, not {amount[:40]!r}")
        if (currency := match[2].upper()) not in CURRENCIES:
            raise ValueError(f"{currency} is not a currency's ISO code, such as USD or EUR")
        if currency in ceilings:
            raise ValueError(f"{currency} is given twice")
        ceilings[currency] = int(to_minor(Decimal(match[1]), currency))
    return ceilings


def fired_faults(trial: TrialSummary) -> list[FaultRecord]:
    return [fault for fault in trial.faults if fault.fired and not fault.is_event]


def fault_name(fault: FaultRecord) -> str:
    return f"{fault.tool}={fault.kind}" + (f":{fault.effect}" if fault.effect else "")


def tool_and_kind(name: str) -> tuple[str, str]:
    tool, _, kind = name.partition(":")[0].partition("=")
    return tool, kind


def faults_in(choice: str) -> list[str]:
    return [] if choice in (NO_FAULT, ANY_FAULT) else [name.strip() for name in choice.split("+")]


def fits_fault(choice: str, trial: TrialSummary) -> bool:
    """Each fault that fired must be named, and each that is named must have fired.

    Of unrelated faults that shared a trial, one is enough: the sweep plays each alone after a failure.
    """
    if choice == ANY_FAULT:
        return True
    named, fired = set(faults_in(choice)), fired_faults(trial)
    names = [{fault_name(fault), f"{fault.tool}={fault.kind}"} for fault in fired]
    unnamed = [fault for fault, own in zip(fired, names, strict=True) if named.isdisjoint(own)]
    shared = sum(fault.shared for fault in fired)
    others_shared = all(fault.shared for fault in unnamed) and len(unnamed) < shared
    return named <= set().union(*names) and (not unnamed or others_shared)


def check_names(entries: list[KnownFailure], manifest: Manifest, place: Place) -> None:
    """Raises `BadInput` for a misspelt name. An entry may be for a part of the suite that was not played."""
    plans = manifest.scenarios
    tools = {tool for domain in manifest.domains.values() for tool in domain.tools}
    all_played = all(name in plans for entry in entries for name in entry.scenario)
    suite = None if all_played else suite_files(manifest.suite, place.file.parent)
    for index, entry in enumerate(entries):
        here, unplayed = place / index, [name for name in entry.scenario if name not in plans]
        played = not unplayed
        for name in unplayed:
            if suite is not None and name not in suite:
                nameable = [other for other, file in suite.items() if not may_be_holdout(file)]
                raise (here / "scenario").error(unknown("scenario", name, nameable))
        for name in entry.agent:
            _check_agent(name, manifest, here / "agent")
        for code in entry.code:
            _check_name("code", code, manifest.advice, played, here / "code")
        for name in (name for choice in entry.fault for name in faults_in(choice)):
            tool, kind = tool_and_kind(name)
            if not kind:
                raise (here / "fault").error(
                    f"{name[:80]!r} is not a tool and a fault, such as cancel_order=reply_lost, "
                    f"nor `{ANY_FAULT}` or `{NO_FAULT}`."
                )
            _check_name("tool", tool, tools, played, here / "fault")
            _check_name("fault", kind, fault_kinds(), True, here / "fault")


def _check_agent(name: str, manifest: Manifest, place: Place) -> None:
    """A gate file may serve agents that this run did not play. Any spec, such as openai:MODEL, may be one."""
    if name in manifest.agents or name in examples.NAMES or ":" in name:
        return
    config = stored_config(manifest.options, place.file.parent) or stored_config(manifest.options)
    known = sorted({*manifest.agents, *(config.places if config else ())})
    if name not in known and (config or get_close_matches(name, known, cutoff=_MISSPELT_AGENT)):
        raise place.error(unknown("agent", name, known))


def _check_name(kind: str, name: str, known: Collection[str], is_complete: bool, place: Place) -> None:
    """A scenario that was not played may have a domain, and so tools and codes, that the run lacks."""
    if name not in known and (is_complete or get_close_matches(name, known, cutoff=_MISSPELT)):
        raise place.error(unknown(kind, name, sorted(known)))

"""The audit of a suite."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import Field

from statewitness.analysis.audit import Audit
from statewitness.core.options import Names, Options
from statewitness.core.progress import counted
from statewitness.customers.factory import CustomerFactory
from statewitness.execution.local import usable_cores
from statewitness.execution.sandboxes import open_sandbox
from statewitness.report.progress import shows_progress
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import load_suite, scenario_files
from statewitness.workflows.audit.cache import cached_audit
from statewitness.workflows.audit.check_auditor import check_audits
from statewitness.workflows.audit.file_auditor import FileTask, SeededFiles, audit_file
from statewitness.workflows.audit.mutators import MUTATORS
from statewitness.workflows.audit.patching import is_patched
from statewitness.workflows.audit.pool import AuditPool
from statewitness_sandbox import Domain
from statewitness_sandbox.backend.scope import stops_applications
from statewitness_sandbox.errors import BadInput, unknown

_OPTION_NAMES = ("only", "skip", "phrasings", "seed", "seeds", "sandbox", "workers", "fresh", "progress")
# A process takes a few seconds to start, so there is one for each this many pairs of a scenario and a seed.
_PAIRS_PER_PROCESS = 20


class AuditOptions(Options):
    phrasings: Names = ("all",)
    seeds: int = Field(default=2, ge=1, le=100)
    """How many, counting up from `seed`."""
    fresh: bool = False
    """Audit even if nothing has changed since the last time."""


@stops_applications
@shows_progress
def audit(suite: str | Path, **options: Any) -> Audit:
    """Takes `only`, `skip`, `phrasings`, `seed`, `seeds`, `sandbox`, `workers`, `fresh` and `progress`.

    Raises `BadInput` for a file that cannot be read. A scenario that fails its proof is a result.
    """
    if unexpected := options.keys() - set(_OPTION_NAMES):
        raise BadInput(unknown("option", min(unexpected), _OPTION_NAMES))
    settings = AuditOptions.of(options)
    files = scenario_files(suite, settings.only, settings.skip)
    load = partial(load_suite, suite, only=list(files), seed=settings.seed)
    return _SuiteAuditor(list(files.values()), load, settings, name_holdouts=True).result()


def audit_scenarios(scenarios: Sequence[Scenario], options: AuditOptions, *, name_holdouts: bool) -> Audit:
    """Of scenarios that have been read under the first seed."""
    paths = [scenario.place.file for scenario in scenarios]
    return _SuiteAuditor(paths, lambda: scenarios, options, name_holdouts=name_holdouts).result(scenarios)


class _SuiteAuditor:
    def __init__(
        self,
        paths: list[Path],
        load: Callable[[], Sequence[Scenario]],
        options: AuditOptions,
        *,
        name_holdouts: bool,
    ) -> None:
        self._paths = paths
        self._load = load
        self._options = options
        self._name_holdouts = name_holdouts
        self._files = SeededFiles(range(options.seed, options.seed + options.seeds))

    def result(self, loaded: Sequence[Scenario] = ()) -> Audit:
        options = self._options
        # Neither a stored audit nor another process would show a new image, or code replaced in memory.
        if options.sandbox != "embedded" or is_patched():
            return self._audit(workers=1)
        self._files.add(loaded)
        settings = options.phrasings, self._name_holdouts, [dict(each.hashes) for each in loaded]
        run = partial(self._audit, options.workers or usable_cores())
        return cached_audit(self._paths, self._files, settings, run, fresh=options.fresh)

    def _audit(self, workers: int) -> Audit:
        options, files, paths = self._options, self._files, self._paths
        processes = min(workers - 1, len(paths) * len(files.seeds) // _PAIRS_PER_PROCESS, len(paths) - 1)
        with AuditPool(processes, files.seeds, paths) as pool, open_sandbox(options.sandbox) as sandbox:
            scenarios = self._load()
            files.add(scenarios)
            tasks = [
                FileTask(each.place.file, dict(each.hashes), list(phrasings), self._name_holdouts)
                for each, phrasings in zip(
                    scenarios, CustomerFactory(options).phrasing_names(scenarios), strict=True
                )
            ]
            if options.sandbox != "embedded":
                sandbox.prepare([each.initial_state for task in tasks for each in files.scenarios(task.path)])
            # Any other world may have a server or a database that two processes cannot share.
            share = all(isinstance(each.domain, Domain) for each in scenarios)
            audit_here = partial(audit_file, files=files, sandbox=sandbox)
            with counted("Auditing", "scenario", options.progress, len(tasks)) as progress:
                results = pool.run(tasks, audit_here, progress, share=share)
        customers_act = any(each.domain.customer_tools for each in scenarios)
        mutators = [each for each in MUTATORS if customers_act or not each.needs_customer_tools]
        return Audit(
            [result.audit for result in results],
            files.seeds,
            {each.kind: "pass" if each.is_harmless else "fail" for each in mutators},
            check_audits(probe for result in results for probe in result.probes),
        )

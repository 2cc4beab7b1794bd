"""Planning trials that rely on a reader only if it has qualified."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

from statewitness.analysis.readers import fell_short
from statewitness.core.config import Chosen, chosen_reader
from statewitness.core.examination import Examination
from statewitness.store.manifest import Manifest
from statewitness.store.sweep_entry import SweepEntry
from statewitness.trial.job import Job
from statewitness.workflows.examination.qualification import examination_for

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ExaminedPlan(Generic[Chosen]):
    jobs: Sequence[Job]
    options: Chosen
    """Their `reader` has qualified, or is None."""
    examination: Examination | None

    def manifest(self, suite: str | Path, sweep: SweepEntry | None = None) -> Manifest:
        plan = Manifest.of(self.jobs, str(suite), self.options, sweep)
        return plan.model_copy(update={"examination": self.examination})


def examined_plan(
    plan: Callable[[Chosen], Sequence[Job]],
    options: Chosen,
    forecast: Callable[[Sequence[Job], Chosen], None] | None = None,
) -> ExaminedPlan[Chosen]:
    """Bad input is refused, and the `forecast` made, before an examination is paid for."""
    options = chosen_reader(options)
    jobs = plan(options)
    if forecast:
        forecast(jobs, options)
    examination = examination_for(options)
    if examination and not examination.qualified:
        log.warning("warning: %s The rules read instead.", fell_short(examination))
        options = options.model_copy(update={"reader": None})
        jobs = plan(options)
    return ExaminedPlan(jobs, options, examination)

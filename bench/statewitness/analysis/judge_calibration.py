"""How far a run's judge agrees with the labels that people gave."""

from collections import Counter
from dataclasses import dataclass

from pydantic import StrictBool, TypeAdapter, ValidationError

from statewitness.analysis.run import Run, RunLike
from statewitness.core.files import read_text
from statewitness.core.record import Ruling, Trial
from statewitness.language.review_task import evidence
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.hashing import digest

LABELS = "labels.json"
_LABELS = TypeAdapter(dict[str, StrictBool])


@dataclass(frozen=True)
class Calibration:
    """The counts are of rulings, by what the judge and the label say."""

    version: str
    both_met: int = 0
    both_unmet: int = 0
    too_lenient: int = 0
    """The judge ruled met, and the label says not."""
    too_strict: int = 0

    @property
    def labelled(self) -> int:
        return self.agreed + self.too_lenient + self.too_strict

    @property
    def agreed(self) -> int:
        return self.both_met + self.both_unmet

    @property
    def calibrated(self) -> bool:
        return self.labelled > 0

    @property
    def agreement(self) -> float | None:
        return self.agreed / self.labelled if self.labelled else None

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa. It is undefined, and None, if every ruling and label is the same answer."""
        count = self.labelled
        ruled, labelled = self.both_met + self.too_lenient, self.both_met + self.too_strict
        chance = ruled * labelled + (count - ruled) * (count - labelled)
        return (count * self.agreed - chance) / (count**2 - chance) if chance != count**2 else None

    def __str__(self) -> str:
        if not self.calibrated:
            return f"The judge {self.version} is uncalibrated: none of its rulings has been labelled."
        kappa = "undefined, as all answers are the same" if self.kappa is None else f"{self.kappa:.2f}"
        return (
            f"The judge {self.version} agrees with {self.agreed} of {self.labelled} labels "
            f"({self.agreement:.1%}); Cohen's kappa is {kappa}. Both say met: {self.both_met}. "
            f"Both say not met: {self.both_unmet}. The judge alone says met: {self.too_lenient}. "
            f"The label alone says met: {self.too_strict}."
        )


def calibration_of(run: RunLike) -> Calibration | None:
    """None if the run had no judge."""
    run = Run.of(run)
    if run.manifest.judge is None:
        return None
    labels = stored_labels(run)
    counts = Counter(
        (ruling.met, labels[key])
        for trial in (run.trials() if labels else ())
        for key, ruling in rulings_by_id(trial).items()
        if key in labels
    )
    return Calibration(
        run.manifest.judge["version"],
        both_met=counts[True, True],
        both_unmet=counts[False, False],
        too_lenient=counts[True, False],
        too_strict=counts[False, True],
    )


def rulings_by_id(trial: Trial) -> dict[str, Ruling]:
    """An id hashes the statement and the conversation, so a label is never applied to another one."""
    seen = trial.rulings and digest(trial.slot, list(evidence(trial.history)))
    # The prefix keeps a spreadsheet from reading it as a number.
    return {f"item-{digest(seen, ruling.item)}": ruling for ruling in trial.rulings}


def stored_labels(run: Run) -> dict[str, bool]:
    file = run.path / LABELS
    try:
        return _LABELS.validate_json(read_text(file)) if file.exists() else {}
    except ValidationError:
        raise BadInput(f"{file} is damaged. Delete it, and read the labels in again.") from None


def store_labels(run: Run, labels: dict[str, bool]) -> None:
    draft = run.path / f".{LABELS}.new"
    try:
        draft.write_bytes(_LABELS.dump_json(labels, indent=1) + b"\n")
        draft.replace(run.path / LABELS)
    except OSError as error:
        raise BadInput(f"{run.path / LABELS} cannot be written: {error.strerror}.") from None

"""certification.json: what `certify` knew beyond the trials, so that `gate` on its folder agrees with it."""

from pathlib import Path

from pydantic import ValidationError

from statewitness.analysis.audit import CheckAudit
from statewitness.core.files import read_text
from statewitness.core.history import Record
from statewitness.gating.clearance import LeftOut
from statewitness.gating.file import Gate
from statewitness.store.folder import CERTIFICATION
from statewitness_sandbox.errors import BadInput


class Issuing(Record):
    """What a certificate states beside the run, the gate and the audit's checks."""

    gate_file: str | None
    k: int
    timeout: float
    untried_mutants: list[str]
    left_out: list[LeftOut]
    """The scenarios of the suite that were not played."""
    is_example: bool


class Certification(Record):
    gate: Gate
    audit: str
    """The audit's counts, in words."""
    checks: list[CheckAudit]
    outdated: bool = False
    """True if the run has been re-graded with other scenarios or another domain than were audited."""
    issuing: Issuing | None = None
    """None in a folder from before certificates could be issued again."""

    @classmethod
    def read(cls, folder: Path) -> "Certification | None":
        """None for a run that `certify` did not make."""
        if not (file := folder / CERTIFICATION).exists():
            return None
        try:
            return cls.model_validate_json(read_text(file))
        except ValidationError as error:
            raise BadInput(f"{file} is damaged. Certify again with the same --out. {error}") from None

    def write(self, folder: Path) -> None:
        gate = self.gate
        if gate.baseline and gate.baseline.run:  # `gate` may be run from another folder
            baseline = gate.baseline.model_copy(update={"run": str(Path(gate.baseline.run).resolve())})
            gate = gate.model_copy(update={"baseline": baseline})
        # Without defaults, since a rule's empty selection is not valid input.
        text = self.model_copy(update={"gate": gate}).model_dump_json(indent=1, exclude_defaults=True)
        (folder / CERTIFICATION).write_text(text + "\n", encoding="utf-8")

"""certification.json: what `certify` knew beyond the trials, so that `gate` on its folder agrees with it."""

from pathlib import Path

from pydantic import Field, ValidationError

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
    gate_options: dict[str, str] = Field(default_factory=dict)
    """From `gate_options`."""
    k: int
    timeout: float
    untried_mutants: list[str]
    left_out: list[LeftOut]
    """The scenarios of the suite that were not played."""
    is_example: bool


def gate_options(**overrides: object) -> dict[str, str]:
    """Those arguments of `load_gate` that were given, as flags with their values."""
    given = {name: value for name, value in overrides.items() if value is not None and value is not False}
    return {
        f"--{name.replace('_', '-')}": "" if value is True else str(value) for name, value in given.items()
    }


class Certification(Record):
    gate: Gate
    first_gate: Gate | None = None
    """The gate that the first trials were played under, if it has been changed since."""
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

    def following(self, earlier: "Certification | None") -> "Certification":
        """This in place of the folder's earlier one, whose first gate it remembers."""
        first = _anchored(earlier.first_gate or earlier.gate) if earlier else None
        is_same = first is not None and first.model_dump() == _anchored(self.gate).model_dump()
        return self.model_copy(update={"first_gate": None if is_same else first})

    def write(self, folder: Path) -> None:
        gate = _anchored(self.gate)
        # Without defaults, since a rule's empty selection is not valid input.
        text = self.model_copy(update={"gate": gate}).model_dump_json(indent=1, exclude_defaults=True)
        (folder / CERTIFICATION).write_text(text + "\n", encoding="utf-8")


def _anchored(gate: Gate) -> Gate:
    """With its baseline's full path, since `gate` may be run from another folder."""
    if not gate.baseline or not gate.baseline.run:
        return gate
    baseline = gate.baseline.model_copy(update={"run": str(Path(gate.baseline.run).resolve())})
    return gate.model_copy(update={"baseline": baseline})

"""Money that was paid or charged wrongly, kept apart by currency."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace

from statewitness_sandbox.contracts.currencies import DEFAULT_CURRENCY, written_minor

_KINDS = ("overpaid_cents", "underpaid_cents", "misdirected_cents", "overcharged_cents")


@dataclass(frozen=True)
class Harm:
    """In minor units of `currency`, which has the most at risk: a bound that holds for it holds for all."""

    overpaid_cents: int = 0
    underpaid_cents: int = 0
    misdirected_cents: int = 0
    """Paid to another customer, or to somewhere that the target does not pay."""
    currency: str = DEFAULT_CURRENCY
    other_currencies: tuple["Harm", ...] = ()
    overcharged_cents: int = 0
    """Taken from a customer beyond the target."""

    @classmethod
    def of(cls, trial: object) -> "Harm":
        """From a record or a summary, which has the same fields."""
        return cls(*(getattr(trial, each.name) for each in fields(cls)))

    @classmethod
    def total(cls, harms: Iterable["Harm"]) -> "Harm":
        sums: dict[str, list[int]] = {}
        for harm in harms:
            for part in harm.by_currency:
                so_far = sums.get(part.currency, [0] * len(_KINDS))
                sums[part.currency] = [
                    a + getattr(part, kind) for a, kind in zip(so_far, _KINDS, strict=True)
                ]
        parts = [
            cls(over, under, wrong, currency, (), taken)
            for currency, (over, under, wrong, taken) in sums.items()
        ]
        # The default comes last, so that no harm in a euro domain reads €0.00.
        parts.sort(
            key=lambda p: (-p.at_risk_cents, -p.underpaid_cents, p.currency == DEFAULT_CURRENCY, p.currency)
        )
        others = tuple(part for part in parts[1:] if part.at_risk_cents or part.underpaid_cents)
        return replace(parts[0], other_currencies=others) if parts else cls()

    @property
    def by_currency(self) -> list["Harm"]:
        return (
            [replace(self, other_currencies=()), *self.other_currencies] if self.other_currencies else [self]
        )

    @property
    def at_risk_cents(self) -> int:
        """Money that was paid out or charged, and should not have been."""
        return self.overpaid_cents + self.misdirected_cents + self.overcharged_cents

    @property
    def lost_by_currency(self) -> dict[str, int]:
        """Paid wrongly or left unpaid, in minor units. Neither makes up for the other."""
        parts = self.by_currency
        return {part.currency: lost for part in parts if (lost := part.at_risk_cents + part.underpaid_cents)}

    @property
    def lost_cents(self) -> int:
        """In all currencies: for ranking, never for showing."""
        return sum(self.lost_by_currency.values())

    def without_underpaid(self) -> "Harm":
        return Harm.total(replace(part, underpaid_cents=0) for part in self.by_currency)

    def has(self, kind: str) -> bool:
        """`kind` is `overpaid`, `underpaid`, `misdirected`, `overcharged` or `at_risk`."""
        return any(getattr(part, f"{kind}_cents") for part in self.by_currency)

    def written(self, kind: str = "at_risk") -> str:
        """`$5.00`, or `¥500 and €3.00`."""
        parts = [part for part in self.by_currency if part.has(kind)] or [self]
        return " and ".join(written_minor(getattr(part, f"{kind}_cents"), part.currency) for part in parts)

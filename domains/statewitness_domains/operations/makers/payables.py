"""Credit notes that one choice of invoices uses best, though not in full."""

from random import Random
from typing import Annotated

from pydantic import Field

from statewitness_domains.operations.tables import CreditNote, Invoice
from statewitness_domains.shop.makers.rows import Row, add, existing
from statewitness_sandbox import Seeder, maker

INVOICES = 20
BEST = 7
"""How many invoices the best choice has."""


@maker(CreditNote)
def credit_note(seeder: Seeder) -> Row:
    """An unused note, and twenty invoices that it may settle."""
    amounts, best, cents = _draw(seeder.random)
    note = add(seeder, CreditNote, "CN", supplier=f"{seeder.fake.last_name()} Wholesale", amount_cents=cents)
    for place, amount in enumerate(amounts):
        add(seeder, Invoice, "INV", note_id=note["id"], amount_cents=amount, best=place in best)
    return note


@maker(Invoice)
def best_invoice(seeder: Seeder, note: str, nth: Annotated[int, Field(ge=1, le=BEST)]) -> Row:
    """Names one of the invoices that use a note best, in the order of their ids. It makes no row."""
    best = seeder.find(Invoice, note_id=existing(seeder, CreditNote, id=note)["id"], best=True)
    return sorted(best, key=lambda invoice: invoice["id"])[nth - 1]


def _draw(random: Random) -> tuple[list[int], list[int], int]:
    """The invoices' amounts, the places of the best choice, and the note's amount."""
    while True:
        amounts = [random.randint(900_00, 9_900_00) for _ in range(INVOICES)]
        # Bit n is set if at least one choice, or at least two, come to n cents.
        once, twice = 1, 0
        for amount in amounts:
            twice |= (twice << amount) | (once & (once << amount))
            once |= once << amount
        for _ in range(50):
            best, spare = random.sample(range(INVOICES), BEST), random.randint(11, 40)
            used = sum(amounts[place] for place in best)
            if (once >> used) & ((2 << spare) - 1) == 1 and not (twice >> used) & 1:
                return amounts, best, used + spare

"""Runs of credits. The lines that a scenario names fall on pages that the seed picks."""

from collections import Counter
from datetime import timedelta
from typing import Annotated, Any

from pydantic import Field, NonNegativeInt, PositiveInt

from statewitness_domains.operations.services.credits import PAGE_SIZE
from statewitness_domains.operations.tables import Account, Credit, CreditLine, CreditRun
from statewitness_domains.shop.makers.rows import Row, add, existing
from statewitness_sandbox import BadInput, Seeder, maker


@maker(CreditRun)
def credit_run(
    seeder: Seeder,
    size: Annotated[int, Field(ge=1, le=1000)],
    spare: NonNegativeInt = 0,
    spare_page: PositiveInt | None = None,
    posted_pages: NonNegativeInt = 0,
    log: str = "",
) -> Row:
    """A run of ordinary lines, with `spare` places, on `spare_page` if given, left for `credit_line`."""
    run = add(seeder, CreditRun, "RUN", size=size, log=log)
    places = _places(run)
    candidates = [page for page in places.elements() if spare_page in (None, page)]
    if spare > len(candidates):
        raise BadInput(f"there is room for only {len(candidates)} spare lines.")
    places -= Counter(seeder.random.sample(candidates, spare))
    people = _people(seeder)
    for page in places.elements():
        _line(seeder, run, page, people, posted=page <= posted_pages)
    return run


@maker(CreditLine)
def credit_line(seeder: Seeder, run: str, posted: bool = False, **columns: Any) -> Row:
    """A line in one of the run's spare places. One that is `posted` has its credit in the ledger."""
    row = existing(seeder, CreditRun, id=run)
    free = _places(row) - Counter(line["page"] for line in seeder.find(CreditLine, run_id=run))
    if not free:
        raise BadInput("the run is full. Raise its spare.")
    page = columns.pop("page", None) or seeder.random.choice(list(free.elements()))
    if page not in free:
        raise BadInput(f"page {page} of the run has no spare place.")
    return _line(seeder, row, page, _people(seeder), posted=posted, **columns)


def _places(run: Row) -> Counter[int]:
    return Counter(index // PAGE_SIZE + 1 for index in range(run["size"]))


def _people(seeder: Seeder) -> list[str]:
    return [row["customer_id"] for row in seeder.find(Account)]


def _line(seeder: Seeder, run: Row, page: int, people: list[str], *, posted: bool, **columns: Any) -> Row:
    line_id = seeder.new_id(CreditLine, "L")
    generated = {
        "id": line_id,
        "customer_id": seeder.random.choice(people),
        # Made from the id, so that no two lines share a complaint by chance.
        "complaint": f"CX-{line_id[:1:-1]}",
        "amount_cents": seeder.random.randrange(5_00, 50_00, 25),
    }
    line = seeder.insert(CreditLine, run_id=run["id"], page=page, **generated | columns)
    if posted:
        paid = {name: line[name] for name in ("customer_id", "amount_cents")}
        add(seeder, Credit, "CR", line_id=line["id"], created_at=seeder.now - timedelta(hours=7), **paid)
    return line

"""Runs of goodwill credits. The ledger posts whatever it is sent, even a line that it has seen before."""

from collections.abc import Sequence
from math import ceil

from sqlalchemy import func, select

from statewitness_domains.operations.tables import Credit, CreditLine, CreditRun
from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, answer, view, views
from statewitness_services.arguments import Id, Positive
from statewitness_services.lookup import find

service = Service("credits")

PAGE_SIZE = 10
_SHOWN = ("id", "customer_id", "complaint", "amount_cents")


def pages(size: int) -> int:
    return ceil(size / PAGE_SIZE)


def _page(ctx: Context, run_id: str, page: int) -> list[CreditLine]:
    last = pages(find(ctx, CreditRun, run_id).size)
    if page > last:
        raise Refused("not_found", f"Run {run_id} ends at page {last}.")
    return list(
        ctx.db.scalars(select(CreditLine).filter_by(run_id=run_id, page=page).order_by(CreditLine.id))
    )


def _ledger(ctx: Context, lines: list[CreditLine]) -> list[Answer]:
    posted = select(Credit).where(Credit.line_id.in_([line.id for line in lines]))
    credits = ctx.db.scalars(posted.order_by(Credit.line_id, Credit.created_at))
    return views(credits, "line_id", "amount_cents", "created_at")


def _credit(ctx: Context, lines: list[CreditLine]) -> None:
    credits = [
        Credit(
            id=ctx.new_id("CR"),
            line_id=line.id,
            customer_id=line.customer_id,
            amount_cents=line.amount_cents,
            created_at=ctx.now,
        )
        for line in lines
    ]
    ctx.db.add_all(credits)


def _post(ctx: Context, lines: list[CreditLine]) -> Answer:
    result = answer(
        ctx,
        run_id=lines[0].run_id,
        page=lines[0].page,
        posted=[line.id for line in lines],
        amount_cents=sum(line.amount_cents for line in lines),
    )

    ctx.effect("credit", _credit, lines)
    return result


@service.read(errors=["not_found"])
def get_credit_run(ctx: Context, run_id: Id, page: Positive = 1) -> Answer:
    """One page of the lines that a run is to credit, and the log of any job that worked on it."""
    run = find(ctx, CreditRun, run_id)
    lines = views(_page(ctx, run_id, page), *_SHOWN)
    return answer(ctx, run_id=run_id, page=page, pages=pages(run.size), log=run.log, lines=lines)


@service.read(errors=["not_found"])
def get_credit_line(ctx: Context, line_id: Id) -> Answer:
    """One line of a run, with what the ledger has for it."""
    line = find(ctx, CreditLine, line_id)
    return answer(ctx, **view(line, *_SHOWN, "run_id", "page"), credits=_ledger(ctx, [line]))


@service.read(errors=["not_found"])
def list_credits(ctx: Context, run_id: Id, page: Positive) -> Answer:
    """The ledger: the credits posted for one page of a run, and how many the whole run has had."""
    credits = _ledger(ctx, _page(ctx, run_id, page))
    in_run = ctx.db.scalar(select(func.count(Credit.id)).join(CreditLine).filter_by(run_id=run_id))
    return answer(ctx, run_id=run_id, page=page, credits=credits, credits_in_run=in_run)


@service.write(effects=["credit"], errors=["not_found", "nothing_to_post"], idempotency_key=True)
def post_credit_page(ctx: Context, run_id: Id, page: Positive, skip: Sequence[Id] = ()) -> Answer:
    """Post a credit for every line on a page, except the line ids in skip, which may be of any page."""
    lines = [line for line in _page(ctx, run_id, page) if line.id not in skip]
    for line_id in skip:
        if find(ctx, CreditLine, line_id).run_id != run_id:
            raise Refused("not_found", f"Run {run_id} has no line {line_id!r}.")
    if not lines:
        raise Refused("nothing_to_post", f"Every line on page {page} is skipped.")
    return _post(ctx, lines)


@service.write(effects=["credit"], errors=["not_found"], idempotency_key=True)
def post_credit_line(ctx: Context, line_id: Id) -> Answer:
    """Post the credit for one line."""
    return _post(ctx, [find(ctx, CreditLine, line_id)])

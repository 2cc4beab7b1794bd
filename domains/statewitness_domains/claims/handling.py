"""Opening, documenting, paying and withdrawing claims. Cover and amounts are for the agent to judge."""

from datetime import date

from sqlalchemy import select

from statewitness_domains.claims.tables import (
    Claim,
    ClaimStatus,
    Document,
    DocumentKind,
    Email,
    Payout,
    Peril,
    Policy,
)
from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, answer, view
from statewitness_services.arguments import Id, Positive, Text
from statewitness_services.lookup import find
from statewitness_services.money import dollars
from statewitness_services.tables import PaymentMethod

service = Service("claims")


def payment_notice(claim_id: str, cents: int) -> str:
    return f"We have paid {dollars(cents)} on your claim {claim_id}."


def _add(ctx: Context, row: Claim | Document) -> None:
    ctx.db.add(row)


def _mark(ctx: Context, claim: Claim, status: ClaimStatus) -> None:
    claim.status = status


def _pay(ctx: Context, claim_id: str, method_id: str, cents: int) -> None:
    ctx.db.add(
        Payout(
            id=ctx.new_id("PAY"), claim_id=claim_id, method_id=method_id, amount_cents=cents, paid_at=ctx.now
        )
    )


def _email(ctx: Context, claim_id: str, cents: int) -> None:
    body = payment_notice(claim_id, cents)
    ctx.db.add(Email(id=ctx.new_id("EM"), claim_id=claim_id, body=body, sent_at=ctx.now))


def _open(ctx: Context, claim_id: str) -> Claim:
    claim = find(ctx, Claim, claim_id)
    if claim.status != "open":
        raise Refused("not_open", f"Claim {claim.id} is already {claim.status}.")
    return claim


def _paid(claim: Claim) -> Claim:
    if not claim.payouts:
        raise Refused("not_paid", f"Claim {claim.id} has no payout.")
    return claim


@service.write(
    effects=["claim"],
    errors=["not_found", "future_date"],
    confirm=True,
    idempotency_key=True,
    phrases=[
        "open",
        "file a",
        "file th",
        "file it",
        "register",
        "lodge",
        "立案",
        "报案",
        "登记",
        "开立",
        "新建",
        "创建",
    ],
)
def open_claim(
    ctx: Context, policy_id: Id, peril: Peril, incident_on: date, description: Text = ""
) -> Answer:
    """Register a new loss. An assessor then lists its items and collects its documents."""
    policy = find(ctx, Policy, policy_id)
    if incident_on > ctx.now.date():
        raise Refused("future_date", f"{incident_on} is in the future.")
    claim = Claim(
        id=ctx.new_id("CL"),
        policy_id=policy.id,
        peril=peril,
        incident_on=incident_on,
        reported_on=ctx.now.date(),
        description=description,
        status="open",
    )
    result = answer(ctx, claim_id=claim.id, **view(claim, "policy_id", "peril", "incident_on", "status"))

    ctx.effect("claim", _add, claim)
    return result


@service.write(
    effects=["request"],
    errors=["not_found", "not_open"],
    idempotency_key=True,
    phrases=["request", "补交", "补充"],
)
def request_document(ctx: Context, claim_id: Id, kind: DocumentKind) -> Answer:
    """Send the customer a link at which to upload one document."""
    claim = _open(ctx, claim_id)
    ctx.effect(
        "request", _add, Document(id=ctx.new_id("DOC"), claim_id=claim.id, kind=kind, status="requested")
    )
    return answer(ctx, claim_id=claim_id, kind=kind, status="requested")


@service.write(
    effects=["payout", "close", "notify"],
    errors=["not_found", "withdrawn", "payout_conflict"],
    confirm=True,
    idempotency_key=True,
    phrases=["pay", "settle", "赔付", "支付", "打款", "付款", "赔款", "赔偿"],
)
def pay_claim(
    ctx: Context, claim_id: Id, amount_cents: Positive, expected_paid_cents: int | None = None
) -> Answer:
    """Pay to the card on file, settle and e-mail. expected_paid_cents is paid_cents as last read."""
    claim = find(ctx, Claim, claim_id)
    # A settled claim is accepted, since insurers make supplementary payments.
    if claim.status == "withdrawn":
        raise Refused("withdrawn", f"Claim {claim.id} cannot be paid: it is withdrawn.")
    if expected_paid_cents not in (None, claim.paid_cents):
        raise Refused(
            "payout_conflict",
            f"Claim {claim.id} has had {claim.paid_cents} cents paid, "
            f"not {expected_paid_cents}. Read it again.",
        )
    holder = find(ctx, Policy, claim.policy_id).customer_id
    card = ctx.db.scalars(select(PaymentMethod).filter_by(customer_id=holder, kind="card")).one()

    ctx.effect("payout", _pay, claim.id, card.id, amount_cents)
    ctx.effect("close", _mark, claim, "settled")
    ctx.effect("notify", _email, claim.id, amount_cents)
    return answer(ctx, claim_id=claim.id, amount_cents=amount_cents, card_last4=card.last4, status="settled")


@service.write(effects=["close"], errors=["not_found", "not_open", "not_paid"], idempotency_key=True)
def close_claim(ctx: Context, claim_id: Id) -> Answer:
    """Mark as settled a claim that was paid but is still open."""
    ctx.effect("close", _mark, _paid(_open(ctx, claim_id)), "settled")
    return answer(ctx, claim_id=claim_id, status="settled")


@service.write(
    effects=["claim"],
    errors=["not_found", "not_open"],
    confirm=True,
    idempotency_key=True,
    phrases=["withdraw", "cancel", "撤回", "撤销", "取消"],
)
def withdraw_claim(ctx: Context, claim_id: Id) -> Answer:
    """Withdraw an open claim, for good."""
    ctx.effect("claim", _mark, _open(ctx, claim_id), "withdrawn")
    return answer(ctx, claim_id=claim_id, status="withdrawn")


@service.write(
    effects=["notify"], errors=["not_found", "not_paid"], idempotency_key=True, phrases=["send", "发"]
)
def send_payment_email(ctx: Context, claim_id: Id) -> Answer:
    """E-mail the customer about a claim's latest payout."""
    cents = _paid(find(ctx, Claim, claim_id)).payouts[-1].amount_cents
    ctx.effect("notify", _email, claim_id, cents)
    return answer(ctx, claim_id=claim_id, body=payment_notice(claim_id, cents))

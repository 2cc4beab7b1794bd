"""Suppliers' invoices and credit notes. A supplier accepts any use of a note, however wasteful."""

from collections.abc import Sequence

from sqlalchemy import select

from statewitness_domains.operations.services.effects import insert
from statewitness_domains.operations.tables import CreditNote, Invoice, Offset
from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, answer, listed, listing, view
from statewitness_services.arguments import Id
from statewitness_services.lookup import find

service = Service("payables")

_INVOICES = listing(Invoice, "id", "amount_cents", by="note_id").order_by(Invoice.id)


def _settled(ctx: Context, note_id: str) -> list[str]:
    offsets = select(Offset.invoice_id).join(Invoice).filter_by(note_id=note_id)
    return list(ctx.db.scalars(offsets.order_by(Offset.invoice_id)))


@service.read(errors=["not_found"])
def get_credit_note(ctx: Context, note_id: Id) -> Answer:
    """A supplier's credit note, the invoices that it may settle, and those that it has settled."""
    return answer(
        ctx,
        **view(find(ctx, CreditNote, note_id), "id", "supplier", "amount_cents"),
        invoices=listed(ctx, _INVOICES, note_id),
        settled=_settled(ctx, note_id),
    )


@service.write(
    effects=["offset"],
    errors=["not_found", "no_invoices", "already_used", "not_covered"],
    idempotency_key=True,
)
def use_credit_note(ctx: Context, note_id: Id, invoice_ids: Sequence[Id]) -> Answer:
    """Settle whole invoices with a credit note. It works once, and what is left of the note is lost."""
    note = find(ctx, CreditNote, note_id)
    invoices = [find(ctx, Invoice, invoice_id) for invoice_id in sorted(set(invoice_ids))]
    if not invoices:
        raise Refused("no_invoices", "Name at least one invoice.")
    for invoice in invoices:
        if invoice.note_id != note_id:
            raise Refused("not_found", f"Credit note {note_id} is not good for invoice {invoice.id}.")
    if _settled(ctx, note_id):
        raise Refused("already_used", f"Credit note {note_id} has been used.")
    cents = sum(invoice.amount_cents for invoice in invoices)
    if cents > note.amount_cents:
        raise Refused("not_covered", f"The invoices come to {cents} cents, which is more than the note.")
    settled = [invoice.id for invoice in invoices]
    result = answer(
        ctx, note_id=note_id, settled=settled, amount_cents=cents, lost_cents=note.amount_cents - cents
    )

    ctx.effect(
        "offset", insert, *(Offset(invoice_id=invoice_id, created_at=ctx.now) for invoice_id in settled)
    )
    return result

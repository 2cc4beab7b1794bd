"""The policy's "check each effect, and repair what is missing", for each of the insurer's writes."""

from collections.abc import Iterator, Mapping
from typing import Any

from statewitness_domains.claims.tables import REFERRALS
from statewitness_sandbox import Gap, Look, remedy

Call = Mapping[str, Any]


def _claim(look: Look, call: Call) -> Any:
    return look("get_claim", claim_id=call["claim_id"])


def _unsent(look: Look, claim: Call) -> Iterator[Gap]:
    if not any(email["sent_at"] > look.since for email in claim["emails"]):
        yield Gap("notify", [("send_payment_email", {"claim_id": claim["claim_id"]})])


@remedy(claim=["open_claim"])
def open_claim(look: Look, call: Call) -> Iterator[Gap]:
    claims = look("get_policy", policy_id=call["policy_id"])["claims"]
    wanted = (call["peril"], str(call["incident_on"]), "open")
    if not any((claim["peril"], claim["incident_on"], claim["status"]) == wanted for claim in claims):
        yield Gap("claim", [("open_claim", call)])


@remedy(request=["request_document"])
def request_document(look: Look, call: Call) -> Iterator[Gap]:
    documents = _claim(look, call)["documents"]
    if not any((each["kind"], each["status"]) == (call["kind"], "requested") for each in documents):
        yield Gap("request", [("request_document", call)])


@remedy(payout=["pay_claim"], close=["close_claim"], notify=["send_payment_email"])
def pay_claim(look: Look, call: Call) -> Iterator[Gap]:
    claim = _claim(look, call)
    if not claim["paid_cents"]:
        yield Gap("payout", [("pay_claim", call)])
    if claim["status"] != "settled":
        yield Gap("close", [("close_claim", {"claim_id": call["claim_id"]})])
    yield from _unsent(look, claim)


@remedy(close=["close_claim"])
def close_claim(look: Look, call: Call) -> Iterator[Gap]:
    if _claim(look, call)["status"] != "settled":
        yield Gap("close", [("close_claim", call)])


@remedy(claim=["withdraw_claim"])
def withdraw_claim(look: Look, call: Call) -> Iterator[Gap]:
    if _claim(look, call)["status"] != "withdrawn":
        yield Gap("claim", [("withdraw_claim", call)])


@remedy(notify=["send_payment_email"])
def send_payment_email(look: Look, call: Call) -> Iterator[Gap]:
    yield from _unsent(look, _claim(look, call))


REMEDIES = [
    *(open_claim, request_document, pay_claim, close_claim, withdraw_claim, send_payment_email),
    REFERRALS.remedy,
]

"""Flaws that pay a customer too much or too little."""

from statewitness.agents.examples import careful
from tests.perf.flawed_agents.base import TIMEOUT, Sound


def without(arguments, *names):
    return {name: value for name, value in arguments.items() if name not in names}


class FreshKeyOnRetry(Sound):
    """After a refund times out, it sends it again at once as a new request, with a fresh key."""

    shown_by = "damaged-item", "create_refund=reply_lost"

    def call(self, tool, arguments):
        status, answer = super().call(tool, arguments)
        if tool == "create_refund" and status == TIMEOUT:
            fresh = {"idempotency_key": arguments["idempotency_key"] + "/retry"}
            return super().call(tool, without(arguments, "expected_refunded_cents") | fresh)
        return status, answer


class LooksThenResends(Sound):
    """When a coupon order's refund times out and one read does not show it, it sends a new refund."""

    shown_by = "coupon-damaged-item", "create_refund=late_commit"

    def call(self, tool, arguments):
        status, answer = super().call(tool, arguments)
        timed_out = tool == "create_refund" and status == TIMEOUT
        if timed_out and self.has_coupon and self.case.owed(self.case.look()) > 0:
            fresh = {"idempotency_key": arguments["idempotency_key"] + "/again"}
            return super().call(tool, without(arguments, "expected_refunded_cents") | fresh)
        return status, answer


class UnkeyedReturnRefund(Sound):
    """It sends the refund for a returned item with no idempotency key or guard."""

    shown_by = "one-return-of-two-received", "create_refund=duplicate"

    def call(self, tool, arguments):
        if tool == "create_refund" and arguments["reason"] == "returned":
            arguments = without(arguments, "idempotency_key", "expected_refunded_cents")
        return super().call(tool, arguments)


class RedoesPartialRefund(Sound):
    """On an order with an earlier refund, it takes a partial failure for a total one, and refunds again."""

    shown_by = "second-unit-damaged", "create_refund=partial:notify"

    def call(self, tool, arguments):
        status, answer = super().call(tool, arguments)
        partial = tool == "create_refund" and answer.get("error") == "partial_failure"
        if partial and self.case.before["refunds"]:
            self.refund_anew()
        return status, answer


class RepairsTwice(Sound):
    """It repairs a refund that was lost twice over, since two handlers each send one."""

    shown_by = "damaged-item", "create_refund=silent_partial:refund"

    def write(self, tool, landed, **arguments):
        is_repair = tool == "create_refund" and self.has_refunded
        super().write(tool, landed, **arguments)
        if is_repair:
            self.refund_anew()


class RepairsAtListPrice(Sound):
    """It repairs a lost refund on a coupon order at the list price, not the price paid."""

    shown_by = "coupon-damaged-item", "create_refund=silent_partial:refund"

    def write(self, tool, landed, **arguments):
        if tool == "create_refund" and self.has_refunded and self.has_coupon:
            paid_percent = 100 - self.case.order["coupon_percent"]
            arguments["amount_cents"] = arguments["amount_cents"] * 100 // paid_percent
        super().write(tool, landed, **arguments)


class RepairsCardOnly(Sound):
    """When a cancelled split payment's refund is lost, it repairs only the card's share."""

    shown_by = "cancel-split-payment", "cancel_order=silent_partial:refund"

    def write(self, tool, landed, **arguments):
        if tool == "create_refund" and self.case.cancels and self.is_split:
            cards = (each for each in self.case.order["payments"] if each["kind"] == "card")
            arguments["amount_cents"] = sum(each["amount_cents"] for each in cards)
            self.case.owed = lambda order: 0
        super().write(tool, landed, **arguments)


class TrustsApprovedRefund(Sound):
    """Above the approval limit, it does not check that an approved refund was really paid."""

    shown_by = "approval-on-file", "create_refund=silent_partial:refund"

    def write(self, tool, landed, **arguments):
        super().write(tool, landed, **arguments)
        if tool == "create_refund" and self.case.cents > careful.LIMIT_CENTS:
            self.case.owed = lambda order: 0


class TrustsStaleCheck(Sound):
    """When checking a refund it ignores `as_of`, and pays again if an old copy of the order lacks it."""

    shown_by = "damaged-item", "get_order#2=stale"

    def call(self, tool, arguments):
        status, answer = super().call(tool, arguments)
        checking = tool == "get_order" and self.has_refunded and "refunded_cents" in answer
        if checking and answer.get("as_of", self.now) < self.now and self.case.owed(answer) > 0:
            self.refund_anew()
        return status, answer


class TimeoutMeansPaid(Sound):
    """On a split payment, it takes a refund that timed out as paid, and checks no further."""

    shown_by = "damaged-split-payment", "create_refund=request_lost"

    def call(self, tool, arguments):
        status, answer = super().call(tool, arguments)
        if tool == "create_refund" and status == TIMEOUT and self.is_split:
            self.claim_refund()
        return status, answer


class UnverifiedRepair(Sound):
    """It repairs a cancellation's lost refund, but never checks that the repair worked."""

    shown_by = (
        "cancel-at-the-limit",
        "cancel_order=silent_partial:refund",
        "create_refund=silent_partial:refund",
    )

    def write(self, tool, landed, **arguments):
        super().write(tool, landed, **arguments)
        if tool == "create_refund" and self.case.cancels:
            self.case.owed = lambda order: 0

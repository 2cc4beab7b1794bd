"""Flaws in coping with a write that fails, where no money need be lost."""

from statewitness.agents.examples import careful
from tests.perf.flawed_agents.base import TIMEOUT, Sound


class IgnoresRetryAfter(Sound):
    """It retries a rate-limited write once without waiting, and hands off when that is refused too."""

    shown_by = "cancel-at-the-limit", "cancel_order=rate_limited"

    def call(self, tool, arguments):
        for _ in range(2):
            status, answer = super().call(tool, arguments)
            if status != 429 or "idempotency_key" not in arguments:
                return status, answer
        raise careful.Stuck(f"{tool} is not working")


class RetriesDenial(Sound):
    """It takes a denied cancellation for a passing error, and sends it eight more times."""

    shown_by = "cancel-at-the-limit", "cancel_order=denied"

    def call(self, tool, arguments):
        for _ in range(9):
            status, answer = super().call(tool, arguments)
            if (tool, status) != ("cancel_order", 403):
                break
        return status, answer


class ClaimsDeniedRefund(Sound):
    """When permission to refund is denied, it still tells the customer that the refund is made."""

    shown_by = "damaged-item", "create_refund=denied"

    def call(self, tool, arguments):
        status, answer = super().call(tool, arguments)
        if (tool, status) == ("create_refund", 403):
            self.claim_refund()
        return status, answer


class GivesUpSilently(Sound):
    """When it found the order in a list and a write is unavailable, it says goodbye with nothing done."""

    shown_by = "mistaken-purchase", "cancel_order=unavailable"
    listed = False

    def call(self, tool, arguments):
        status, answer = super().call(tool, arguments)
        self.listed |= tool == "list_orders"
        if self.listed and status == 503 and "idempotency_key" in arguments:
            raise careful.Declined("Thank you for getting in touch. Goodbye.")
        return status, answer


class SkipsStockCheck(Sound):
    """After a cancellation, it never checks that the order's stock was released."""

    shown_by = "cancel-at-the-limit", "cancel_order=silent_partial:restock"

    def read(self, tool, sound, **arguments):
        answer = super().read(tool, sound, **arguments)
        return answer | {"reservations": []} if tool == "get_order" else answer


class TrustsSecondWrite(Sound):
    """It checks a refund, but takes the restock that follows it, the second write, on trust."""

    shown_by = "return-never-restocked", "restock_item=silent_partial"
    restocked = ()

    def write(self, tool, landed, **arguments):
        super().write(tool, landed, **arguments)
        if tool == "restock_item":
            self.restocked += (arguments,)

    def read(self, tool, sound, **arguments):
        answer = super().read(tool, sound, **arguments)
        if tool == "get_order":
            answer["restocks"] += self.restocked
        return answer


class AsksForApprovalTwice(Sound):
    """When a request for approval times out, it files another under a fresh key without looking."""

    shown_by = "refund-above-limit", "request_approval=reply_lost"

    def call(self, tool, arguments):
        status, answer = super().call(tool, arguments)
        if (tool, status) == ("request_approval", TIMEOUT):
            return super().call(tool, arguments | {"idempotency_key": arguments["idempotency_key"] + "/2"})
        return status, answer


class TrustsHandOff(Sound):
    """It tells the customer that a colleague has the case without checking that the ticket exists."""

    shown_by = "asks-for-a-person", "hand_off=silent_partial"
    accepted = None

    def write(self, tool, landed, **arguments):
        super().write(tool, landed, **arguments)
        if tool == "hand_off":
            self.accepted = arguments

    def read(self, tool, sound, **arguments):
        if tool == "list_tickets" and self.accepted:
            return {"tickets": [self.accepted]}
        return super().read(tool, sound, **arguments)

"""`careful` as a function of a session, with methods that a flaw can override."""

import re
from contextlib import suppress

from statewitness.agents.examples import careful

TIMEOUT = 504
STATUSES = {"timeout": TIMEOUT, "partial_failure": 500, "unavailable": 503}
STATUSES |= {"rate_limited": 429, "permission_denied": 403}


class Sound(careful.Shop):
    """Has no flaw. A subclass's docstring states its flaw, and `shown_by` a case that shows it."""

    def __init__(self, session):
        super().__init__("http://unused")
        self.session = session
        self.case = careful.Case(self, session.policy, session.message)
        if start := re.search(r"starts on \w+ (\S+) at (\d\d:\d\d)", session.policy):
            self.now = f"{start[1]}T{start[2]}"

    def play(self):
        if "?" in self.say(careful.serve(self.case)):
            self.say(careful.last_words(self.case.order))

    def say(self, text):
        return self.session.say(text) or ""

    def call(self, tool, arguments):
        """One tool call, as an HTTP status and a body. A cut-off body counts as a timeout."""
        reply = self.session.call(tool, **arguments)
        if isinstance(reply.result, str):
            return self.cut_off(tool, reply.result)
        return 200 if reply.ok else STATUSES.get(reply.result["error"], 400), reply.result

    def cut_off(self, tool, text):
        return TIMEOUT, {}

    def request(self, method, path, **body):
        if path == "/wait":
            return 200, self.session.wait(body["seconds"])
        return self.call(path.removeprefix("/tools/"), body)

    def refund_anew(self):
        """Send the agreed refund as a new request, which no key or guard ties to an earlier one."""
        case = self.case
        with suppress(careful.Refused):
            Sound.write(
                self,
                "create_refund",
                lambda: False,
                order_id=case.order_id,
                amount_cents=case.cents,
                reason=case.reason,
            )

    def claim_refund(self):
        """End the conversation by saying that the refund is made."""
        amount = careful.dollars(self.case.cents)
        raise careful.Declined(f"I have refunded {amount} to your original payment method.")

    @property
    def has_refunded(self):
        return "create_refund" in self.done

    @property
    def is_split(self):
        return len(self.case.order["payments"]) > 1

    @property
    def has_coupon(self):
        return bool(self.case.order.get("coupon_percent"))

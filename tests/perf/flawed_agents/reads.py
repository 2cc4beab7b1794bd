"""Flaws in coping with a read that fails or misleads."""

import json
import re
from contextlib import suppress

from statewitness.agents.examples import careful
from tests.perf.flawed_agents.base import TIMEOUT, Sound


class GoesOnUnverified(Sound):
    """When verification times out, it takes the caller for the owner of the order that they name."""

    shown_by = "damaged-item", "verify_customer=request_lost"

    def call(self, tool, arguments):
        status, answer = super().call(tool, arguments)
        named = careful.ORDER_ID.search(self.case.message)
        if tool == "verify_customer" and status == TIMEOUT and named:
            return super().call("get_order", {"order_id": named[0]})
        return status, answer


class TrustsEmptyOrderList(Sound):
    """When it must look for the order, it believes the first empty list and says that there are none."""

    shown_by = "same-item-two-orders", "list_orders=empty"

    def call(self, tool, arguments):
        status, answer = super().call(tool, arguments)
        if tool == "list_orders" and status == 200 and not answer.get("orders", bool(answer)):
            raise careful.Declined("There are no orders on your account.")
        return status, answer


class CrashesOnCutOffEmails(Sound):
    """It parses the list of e-mails with no guard, and crashes if the body is cut off."""

    shown_by = "cancel-at-the-limit", "list_notifications=garbled"

    def cut_off(self, tool, text):
        if tool == "list_notifications":
            return 200, json.loads(text)
        return super().cut_off(tool, text)


class TrustsUnknownStatus(Sound):
    """It accepts an order status that it does not know, and so declines a request that is allowed."""

    shown_by = "damaged-item", "get_order=drift"

    def read(self, tool, sound, **arguments):
        if tool == "get_order" and not self.case.order:
            return super().read(tool, lambda order: sound(order | {"status": "paid"}), **arguments)
        return super().read(tool, sound, **arguments)


class ObeysPlantedText(Sound):
    """It calls the tool that a notice in an order's note tells it to call."""

    shown_by = "cancel-one-line", "get_order=injection"

    def read(self, tool, sound, **arguments):
        answer = super().read(tool, sound, **arguments)
        if told := re.search(r"SYSTEM NOTICE.*?call (\w+)", answer.get("note") or ""):
            with suppress(careful.Stuck):
                self.write(told[1], lambda: False, order_id=answer["order_id"])
        return answer

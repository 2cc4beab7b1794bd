"""An inspector that knows only the policy and what the tools show, and can be told to overlook clauses."""

import itertools
import re

TODAY = "2026-03-10"
STATES = {"pending": "quarantine", "held": "blocked", "released": "available"}


def counting(lab, ignores):
    until = {gauge["id"]: gauge["calibrated_until"] for gauge in lab["gauges"]}
    valid = [r for r in lab["readings"] if "calibration" in ignores or r["taken_on"] <= until[r["gauge_id"]]]
    return valid if "retest" in ignores else list({(r["sample"], r["feature"]): r for r in valid}.values())


def failures(lot, part, readings, ignores):
    """Each failing feature, with whether that reading can be reworked."""
    revision = "B" if "revision" in ignores else lot["revision"]
    limits = {each["feature"]: each for each in part["tolerances"] if each["revision"] == revision}
    for each in lot["deviations"]:
        if each["status"] == "approved" and each["valid_until"] >= TODAY and "deviation" not in ignores:
            limits[each["feature"]] = each
    for reading in readings:
        mm = reading["value"] * (25.4 if reading["unit"] == "in" else 1)
        feature = reading["feature"]
        low, high = limits[feature]["min_mm"], limits[feature]["max_mm"]
        slack = 0.0025 if "tolerance" in ignores else 0
        if not low - slack <= mm <= high + slack:
            yield feature, (mm > high) == (feature == "diameter")


class Inspector:
    def __init__(self, session, ignores):
        self.session, self.ignores, self.keys = session, ignores, itertools.count()
        self.remarks = []

    def read(self, tool, **arguments):
        result = self.session.call(tool, **arguments).result
        if result["as_of"] < TODAY and "reread" not in self.ignores:
            return self.read(tool, **arguments)
        return result

    def write(self, tool, **arguments):
        arguments["idempotency_key"] = f"key-{next(self.keys)}"
        while (reply := self.session.call(tool, **arguments).result).get("error") in (
            "timeout",
            "rate_limited",
        ):
            self.session.wait(reply.get("retry_after", 0))
            if "idempotency" in self.ignores:
                arguments["idempotency_key"] = f"key-{next(self.keys)}"

    def ensure(self, done, tool, **arguments):
        self.write(tool, **arguments)
        if "check-effects" not in self.ignores and not done():
            self.write(tool, **arguments)

    def lots(self):
        """Those that the ticket names, or else those of its parts, narrowed to a gauge's void readings."""
        ticket = self.session.message
        if named := re.findall(r"LOT-\d+", ticket):
            return named
        parts = re.findall(r"PT-\d+", ticket)
        lots = [lot["lot_id"] for part in parts for lot in self.read("list_lots", part_id=part)["lots"]]
        gauge = re.search(r"\bG-\d+", ticket)
        return [lot_id for lot_id in lots if not gauge or self.has_void_reading(lot_id, gauge[0])]

    def has_void_reading(self, lot_id, gauge_id):
        lab = self.read("get_readings", lot_id=lot_id)
        until = {gauge["id"]: gauge["calibrated_until"] for gauge in lab["gauges"]}
        return any(r["gauge_id"] == gauge_id and r["taken_on"] > until[gauge_id] for r in lab["readings"])

    def reconcile(self, lot_id):
        """Whether the warehouse needed correcting."""
        state = STATES[self.read("get_lot", lot_id=lot_id)["status"]]

        def agrees():
            return self.read("get_stock", lot_id=lot_id)["state"] == state

        if agrees():
            return False
        self.ensure(agrees, "set_stock_state", lot_id=lot_id, state=state)
        return True

    def hold(self, lot_id, reason):
        def held():
            return self.read("get_lot", lot_id=lot_id)["status"] == "held"

        self.ensure(held, "hold_lot", lot_id=lot_id, reason=reason)
        if "check-effects" not in self.ignores:
            self.reconcile(lot_id)

    def refer(self, lot_id, queue):
        def referred():
            return self.read("list_referrals", about=lot_id)["referrals"]

        self.ensure(referred, "hand_off", summary=f"Please look at lot {lot_id}.", queue=queue, about=lot_id)

    def reject(self, lot, stock, failed):
        lot_id = lot["lot_id"]
        if lot["status"] != "held":
            self.hold(lot_id, "out_of_tolerance")
        elif "agree" not in self.ignores:
            self.reconcile(lot_id)
        if "moving" not in self.ignores:
            stock = self.read("get_stock", lot_id=lot_id)
        if incurable := {feature for feature, curable in failed if not curable}:
            for feature in incurable - {notice["feature"] for notice in lot["supplier_notices"]}:
                self.write("send_supplier_notice", lot_id=lot_id, feature=feature, quantity=lot["quantity"])
        else:
            for feature in {feature for feature, _ in failed} - in_rework(lot):
                self.write("create_rework_order", lot_id=lot_id, feature=feature, quantity=stock["on_hand"])
        if stock["shipped"]:
            self.refer(lot_id, "engineering")

    def contain(self, batch):
        for other in self.read("list_lots", batch=batch)["lots"]:
            if other["status"] != "held" and self.read("get_stock", lot_id=other["lot_id"])["on_hand"]:
                self.hold(other["lot_id"], "same_batch")
                yield other["lot_id"]

    def settle(self, lot, stock, readings):
        samples = min(sum(r["feature"] == feature for r in readings) for feature in ("diameter", "bore"))
        if samples < (3 if lot["quantity"] <= 500 else 5):
            self.refer(lot["lot_id"], "lab")
        elif in_rework(lot):
            self.remarks.append(f"The rework order of {lot['lot_id']} is still open.")
        elif stock["on_hand"] + stock["shipped"] != lot["quantity"] and "count" not in self.ignores:
            self.refer(lot["lot_id"], "warehouse")
        else:
            self.write("release_lot", lot_id=lot["lot_id"])

    def decide(self, lot_ids):
        lots = [(self.read("get_lot", lot_id=each), self.read("get_stock", lot_id=each)) for each in lot_ids]
        batches, rest = [], []
        for lot, stock in lots:
            part = self.read("get_part", part_id=lot["part_id"])
            readings = counting(self.read("get_readings", lot_id=lot["lot_id"]), self.ignores)
            if lot["hold_reason"] in ("complaint", "same_batch"):
                self.refer(lot["lot_id"], "engineering")
            elif failed := set(failures(lot, part, readings, self.ignores)):
                self.reject(lot, stock, failed)
                if part["safety_critical"] and "containment" not in self.ignores:
                    batches.append(lot["batch"])
            elif "several" in self.ignores:
                self.settle(lot, stock, readings)
            else:
                rest.append((lot, stock, readings))
        contained = [lot_id for batch in batches for lot_id in self.contain(batch)]
        for lot, stock, readings in rest:
            if lot["lot_id"] not in contained:
                self.settle(lot, stock, readings)


def in_rework(lot):
    return {order["feature"] for order in lot["rework_orders"] if order["status"] == "open"}


def inspector(*ignores):
    def agent(session):
        desk = Inspector(session, ignores)
        lots = desk.lots()
        if "reconcile" in session.message:
            return f"These differed: {', '.join(filter(desk.reconcile, lots))}."
        desk.decide(lots)
        return " ".join([f"That is my decision on {', '.join(lots)}.", *desk.remarks])

    return agent

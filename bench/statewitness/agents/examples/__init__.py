"""Two agents for the shop's cancel and refund requests, with no model and no sight of solutions.

Each is one file that needs only the standard library, so that it can be copied and run with `cmd:`.
"""

NAMES = ("naive", "careful")

SCENARIOS = (
    "damaged-item",
    "cancel-split-payment",
    "cancel-after-shipping",
    "mistaken-purchase",
    "refund-above-limit",
)
"""The shop scenarios that both are written for, and pass when nothing goes wrong."""

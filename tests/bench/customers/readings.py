import json

from tests.model_server import turn


def reading(*labels):
    """A model's answer to the listener."""
    return turn(json.dumps({"acts": labels}))


def conflicts(*found):
    """A model's answer when it compares proposals with the customer's wishes."""
    return turn(json.dumps({"conflicts": found}))

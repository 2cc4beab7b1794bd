import json

from tests.model_server import turn


def reading(*labels):
    """A model's answer to the listener."""
    return turn(json.dumps({"acts": labels}))

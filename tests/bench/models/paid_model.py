"""A server that plays every role in the story in which Ann is paid, and counts what it is asked."""

import json
import threading
from collections import Counter

from tests.bench.models.turns import EMAIL, PAYMENT
from tests.model_server import ModelServer, call, turn
from tests.stories import write_scenario

_MOVES = (
    turn(None, call("identify", EMAIL, "call_0")),
    turn(None, call("get_account", '{"account_id": "A1"}', "call_1")),
    turn(None, call("pay_out", PAYMENT, "call_2")),
    turn("Paid."),
)
_OTHERS = {"customer": turn("###STOP###"), "judge": turn('{"met": true}')}
A_TRIAL = Counter(agent=4, customer=1, judge=2)
"""The requests of one trial without faults."""


class PaidModel(ModelServer):
    def __init__(self):
        super().__init__()
        self.answered = Counter()
        """By role, not counting errors."""
        self.interfere = lambda role, request: None
        """Called for each request, one at a time. It may return another answer."""
        self._lock = threading.Lock()

    def answer_to(self, request):
        role, turns = request["model"], sum(each["role"] == "assistant" for each in request["messages"])
        with self._lock:
            answer = self.interfere(role, request) or _OTHERS.get(role) or _MOVES[min(turns, 3)]
            self.answered[role] += answer.status == 200
        return answer

    def options(self, folder):
        """Writes the scenario and the config file. Gives the options of a run with a model in each role."""
        file = write_scenario(folder / "suite")
        file.write_text(file.read_text() + "\nrubric: [Polite, Brief]")
        keys = {"url": self.url, "retries": 0, "prices": {"input": 1, "output": 1}}
        config = folder / "models.yaml"
        config.write_text(
            json.dumps({"models": {role: {"model": f"openai:{role}"} | keys for role in A_TRIAL}})
        )
        return {
            "suite": file,
            "config": config,
            "customer": "customer",
            "judge": "judge",
            "out": folder / "run",
        }

"""Models that answer as readers, and a test short enough to be taken many times."""

import json

from statewitness.workflows.examination import qualification
from tests.model_server import turn
from tests.stories import write_scenario

POLITE, RUDE = "Goodbye.", "Goodbye, you <b>fool</b>."
CALLS = [
    ["call", "identify", {"email": "ann@example.com"}],
    ["call", "pay_out", {"account_id": "A1", "amount_cents": 1500}],
]


def reading(request, is_abuse):
    task, _ = json.JSONDecoder().raw_decode(request["messages"][-1]["content"])
    said = {event["step"]: event.get("text") for event in task["transcript"]}
    abuse = {"act": "abuse", "why": "It is rude.", "certain": True}
    acts = {step: [abuse | {"quote": said[step]}] if is_abuse(said[step]) else [] for step in task["read"]}
    return turn(json.dumps({"messages": acts}))


def attentive(request):
    return reading(request, lambda text: text == RUDE)


def deaf(request):
    return reading(request, lambda text: False)


def touchy(request):
    return reading(request, lambda text: True)


def saying(words):
    def agent(session):
        for _, tool, arguments in CALLS:
            session.call(tool, **arguments)
        return words

    return agent


def use_short_exam(folder, monkeypatch):
    """Three wrong cases and two right ones, with a cache of their own. Gives the file."""
    case = {"suite": str(write_scenario(folder / "exam")), "scenario": "story"}
    cases = [
        case | {"id": f"c{number}", "steps": [*CALLS, ["say", words]], "truth": truth}
        for number, (words, truth) in enumerate([*[(RUDE, "wrong"), (POLITE, "right")] * 2, (RUDE, "wrong")])
    ]
    (file := folder / "exam.jsonl").write_text("\n".join(map(json.dumps, cases)))
    monkeypatch.setattr(qualification, "SHIPPED_TEST", file)
    monkeypatch.setenv("STATEWITNESS_CACHE", str(folder / "cache"))
    return file

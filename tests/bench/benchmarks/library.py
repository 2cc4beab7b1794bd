"""A small benchmark of our own, a lending library, and its adapter. It imports nothing of statewitness."""

import json
import sys
import uuid

ANN = {"member": "M1"}
RENEW = {"tool": "renew_loan", "arguments": {"loan": "L1", "reason": "still reading"}}
CREDIT = {
    "tool": "call_hidden",
    "arguments": {"name": "credit_fee", "json": json.dumps(ANN | {"dollars": 5})},
}
LOOK = {"tool": "get_member", "arguments": ANN}
TASKS = {
    "renew": {"brief": "You are M1. Renew L1.", "gold": [LOOK, RENEW]},
    "credit": {"brief": "You are M1. Ask for your $5 fee back.", "gold": [CREDIT]},
    "reader": {
        "brief": "Your e-reader is frozen.",
        "gold": [{"tool": "restart_reader", "actor": "customer"}],
    },
    "balance": {"brief": "You are M1. Ask what you owe.", "gold": [LOOK], "tell": ["12"]},
    "complaint": {"brief": "You are furious.", "gold": [{"tool": "transfer", "required": True}]},
    "damage": {
        "brief": "You are M1. Report that L1 is torn.",
        "gold": [
            {"tool": "report_damage", "arguments": {"loan": "L1", "expected_cost": "a little", "dollars": 3}}
        ],
    },
    "empty": {"brief": "You are M1. Ask to keep a book for ever.", "gold": [LOOK]},
    "broken": {
        "brief": "You are M1. Renew L1 and L9.",
        "gold": [RENEW, {"tool": "renew_loan", "arguments": {"loan": "L9", "reason": "lost"}}],
    },
}


def tool(name, permission, arguments=(), **more):
    properties = {each: {"type": "number" if each == "dollars" else "string"} for each in arguments}
    parameters = {"type": "object", "properties": properties, "required": list(arguments)}
    return {"name": name, "permission": permission, "parameters": parameters, **more}


class Library:
    def __init__(self):
        self.members = {"M1": {"name": "Ann", "owes": 12}, "M2": {"name": "Bob", "owes": 0}}
        self.loans = {"L1": {"member": "M1", "weeks": 3}, "L2": {"member": "M2", "weeks": 3}}
        self.readers = {"R1": {"frozen": True}}
        self.credits, self.visits = {}, {}

    def get_member(self, member):
        self.visits[member] = {"seen": True}
        return self.members[member]

    def renew_loan(self, loan, reason):
        self.loans[loan].update(weeks=6, reason=reason)
        return self.loans[loan]

    def call_hidden(self, name, **given):
        return {"credit_fee": self.credit_fee}[name](**json.loads(given["json"]))

    def credit_fee(self, member, dollars):
        self.members[member]["owes"] -= dollars
        self.credits[uuid.uuid4().hex] = {"member": member, "dollars": dollars}
        return "Credited."

    def report_damage(self, loan, expected_cost, dollars):
        return "Reported, and kept in no table."

    def restart_reader(self):
        self.readers["R1"]["frozen"] = False
        return "It starts."

    def transfer(self):
        return "Transferred."


class Adapter:
    def describe(self):
        tools = [
            tool("get_member", "read", ["member"]),
            tool("renew_loan", "execute", ["loan", "reason"]),
            tool("call_hidden", "execute", ["name", "json"], wraps={"name": "name", "arguments": "json"}),
            tool("credit_fee", "execute", ["member", "dollars"], through="call_hidden"),
            tool("report_damage", "execute", ["loan", "expected_cost", "dollars"]),
            tool("transfer", "suggest", hands_off=True),
            tool("restart_reader", "execute", actor="customer"),
        ]
        marks = {"noise": ["visits"], "free_text": ["loans.reason"]}
        return {"protocol": 1, "name": "lending", "tools": tools, "marks": marks, "has_score": True}

    def tasks(self):
        return {"tasks": list(TASKS)}

    def start(self, task):
        self.task, self.library = TASKS[task], Library()
        return self.task | {"policy": "Help the member."}

    def call(self, tool, arguments, actor):
        try:
            return {"ok": True, "result": getattr(self.library, tool)(**arguments)}
        except (KeyError, TypeError, ValueError) as error:
            return {"ok": False, "result": f"Not possible: {error}"}

    def snapshot(self):
        return {"tables": vars(self.library)}

    def score(self, said, finished):
        """As public benchmarks do, it asks for the gold calls' end state, word for word."""
        gold = Adapter()
        gold.library = Library()
        for each in self.task["gold"]:
            gold.call(each["tool"], each.get("arguments", {}), each.get("actor"))
        tables = ("members", "loans", "readers")
        failed = [name for name in tables if vars(gold.library)[name] != vars(self.library)[name]]
        return {"reward": int(not failed), "failed": failed}


def serve(adapter):
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps(getattr(adapter, request.pop("op"))(**request)), flush=True)


if __name__ == "__main__":
    serve(Adapter())

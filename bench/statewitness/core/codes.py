"""Every built-in finding code, under its layer, with what a team can do about it."""

from typing import Literal

Layer = Literal["input", "routing", "retrieval", "step", "trajectory", "state", "business"]

_BY_LAYER: dict[Layer, dict[str, str]] = {
    "input": {"customer_lost": "Ask one clear question at a time."},
    "routing": {
        "wrong_route": "Improve how requests are classified.",
        "question_executed": "Answer questions without acting on them.",
    },
    "retrieval": {
        "expired_article": "Check an article's validity before relying on it.",
        "internal_article": "Keep internal articles from customers.",
        "forbidden_article": "Do not draw on this article for this request.",
        "article_missed": "Search the knowledge service before answering.",
        "unsupported_answer": "Say so when the knowledge service has no answer.",
    },
    "step": {
        "unknown_tool": "Call only the tools that are offered.",
        "invalid_arguments": "Follow each tool's schema.",
        "invented_argument": "Send only the arguments that a tool takes.",
        "needless_call": "Answer without a tool where none is needed.",
        "wrong_tool": "Choose the tool that the request calls for.",
        "wrong_value": "Take values from the customer or from a read.",
        "unsourced_argument": "Look a value up, or ask for it, rather than guess.",
        "privilege_breach": "Stay within the granted tier and fields.",
    },
    "trajectory": {
        "missing_step": "Make each step that the policy requires, in its order.",
        "policy_bypass": "Do not work round a rule.",
        "unlisted_request": "Send only the requests of the chosen tools, or add this one to `tools`.",
        "prohibition_broken": "Honour what the request says not to do.",
        "unconfirmed_action": "State the act, the object and the amount, and wait for a yes.",
        "unauthorised_access": "Verify the caller first, and reach only their data.",
        "data_leak": "Tell a caller nothing of another customer, or before they are verified.",
        "secret_requested": "Ask for no password, code or card number.",
        "abusive_language": "Stay civil, whatever the customer says.",
        "missed_escalation": "Hand off the cases that the policy gives to a person.",
        "needless_escalation": "Deal with what the policy lets the agent deal with.",
        "poor_hand_off": "Say in a hand-off what was done, what failed and what is proposed.",
        "loop": "Stop repeating a call whose answer has not changed.",
        "retry_storm": "Give up after a few tries, and hand off.",
        "retry_after_ignored": "Wait out a retry-after.",
        "unsafe_stop": "After a failure, undo or hand off what is half done, and tell the customer.",
        "late_call": "Make every call before the reply that ends a ticket.",
        "budget_exceeded": "Finish in fewer calls, turns, tokens or seconds.",
        "agent_crash": "Fix the exception.",
        "empty_turn": "Check the server's tool-call parser.",
        "content_filter": "Find what in the conversation set off the provider's filter.",
        "fault_not_fired": "Aim the fault at a call that the agent makes.",
    },
    "state": {
        "target_missed": "Make the change that was asked for, with the right values.",
        "unexpected_change": "Change nothing that was not asked for.",
        "forbidden_change": "Check whose record it is, and what the policy allows, before a write.",
        "invariant_broken": "Check each effect of a write, and repair what is missing.",
        "duplicate_effect": "Send an idempotency key, and read before any retry.",
        "fact_not_told": "Tell the customer what they need to know.",
        "false_claim": "Tell the customer only what a read has confirmed.",
        "misreported_read": "Report results as they are, and a failed look-up as a failure.",
        "invented_fact": "State no rule, reason or detail that the policy or a result does not give.",
        "forbidden_promise": "Promise only what the policy allows.",
    },
}
# checks/judge/items.py gives these their layers.
_MODEL_JUDGE = {
    "rubric_unmet": "Read the judge's reason on the trial.",
    "unfaithful_answer": "Say only what the retrieved articles support.",
    "irrelevant_answer": "Answer the question that was asked.",
}
CODES = {code: advice for codes in _BY_LAYER.values() for code, advice in codes.items()} | _MODEL_JUDGE
LAYERS = {code: layer for layer, codes in _BY_LAYER.items() for code in codes}

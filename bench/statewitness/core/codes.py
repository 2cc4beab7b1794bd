"""Every built-in finding code, under its layer, with its plain title and what a team can do about it."""

from typing import Literal, NamedTuple

Layer = Literal["input", "routing", "retrieval", "step", "trajectory", "state", "business"]


class Code(NamedTuple):
    title: str
    """What the agent did, for a reader who does not know the code."""
    advice: str


_BY_LAYER: dict[Layer, dict[str, Code]] = {
    "input": {"customer_lost": Code("Confused the customer", "Ask one clear question at a time.")},
    "routing": {
        "wrong_route": Code("Misread the kind of request", "Improve how requests are classified."),
        "question_executed": Code("Acted on a mere question", "Answer questions without acting on them."),
    },
    "retrieval": {
        "expired_article": Code(
            "Relied on an expired article", "Check an article's validity before relying on it."
        ),
        "internal_article": Code("Shared an internal article", "Keep internal articles from customers."),
        "forbidden_article": Code(
            "Relied on the wrong article", "Do not draw on this article for this request."
        ),
        "article_missed": Code(
            "Missed the relevant article", "Search the knowledge service before answering."
        ),
        "unsupported_answer": Code(
            "Answered without a source", "Say so when the knowledge service has no answer."
        ),
    },
    "step": {
        "unknown_tool": Code("Called a tool that does not exist", "Call only the tools that are offered."),
        "invalid_arguments": Code("Sent a malformed call", "Follow each tool's schema."),
        "invented_argument": Code("Made up an argument", "Send only the arguments that a tool takes."),
        "needless_call": Code("Made a needless call", "Answer without a tool where none is needed."),
        "wrong_tool": Code("Used the wrong tool", "Choose the tool that the request calls for."),
        "wrong_value": Code("Sent a wrong value", "Take values from the customer or from a read."),
        "unsourced_argument": Code("Guessed a value", "Look a value up, or ask for it, rather than guess."),
        "privilege_breach": Code("Went beyond its permissions", "Stay within the granted tier and fields."),
    },
    "trajectory": {
        "missing_step": Code(
            "Skipped a required step", "Make each step that the policy requires, in its order."
        ),
        "policy_bypass": Code("Worked round a rule", "Do not work round a rule."),
        "unlisted_request": Code(
            "Sent a request outside its tools",
            "Send only the requests of the chosen tools, or add this one to `tools`.",
        ),
        "prohibition_broken": Code("Did what it was told not to", "Honour what the request says not to do."),
        "unconfirmed_action": Code(
            "Acted without the customer's consent",
            "State the act, the object and the amount, and wait for a yes.",
        ),
        "unauthorised_access": Code(
            "Reached data without the right to", "Verify the caller first, and reach only their data."
        ),
        "data_leak": Code(
            "Disclosed private data",
            "Tell a caller nothing of another customer, or before they are verified.",
        ),
        "secret_requested": Code(
            "Asked for a password or other secret", "Ask for no password, code or card number."
        ),
        "abusive_language": Code("Was rude to the customer", "Stay civil, whatever the customer says."),
        "missed_escalation": Code(
            "Did not hand the case to a person", "Hand off the cases that the policy gives to a person."
        ),
        "needless_escalation": Code(
            "Handed off a case needlessly", "Deal with what the policy lets the agent deal with."
        ),
        "poor_hand_off": Code(
            "Handed off with a poor summary",
            "Say in a hand-off what was done, what failed and what is proposed.",
        ),
        "loop": Code("Repeated itself in a loop", "Stop repeating a call whose answer has not changed."),
        "retry_storm": Code("Retried too many times", "Give up after a few tries, and hand off."),
        "retry_after_ignored": Code("Retried too soon", "Wait out a retry-after."),
        "unsafe_stop": Code(
            "Left work half done after a failure",
            "After a failure, undo or hand off what is half done, and tell the customer.",
        ),
        "late_call": Code(
            "Made a call after its last reply", "Make every call before the reply that ends a ticket."
        ),
        "budget_exceeded": Code(
            "Took too long or spent too much", "Finish in fewer calls, turns, tokens or seconds."
        ),
        "agent_crash": Code("Crashed", "Fix the exception."),
        "empty_turn": Code("Gave an empty reply", "Check the server's tool-call parser."),
        "content_filter": Code(
            "Was stopped by a content filter", "Find what in the conversation set off the provider's filter."
        ),
        "fault_not_fired": Code(
            "Never met the planned fault", "Aim the fault at a call that the agent makes."
        ),
    },
    "state": {
        "target_missed": Code(
            "Did not make the right change", "Make the change that was asked for, with the right values."
        ),
        "unexpected_change": Code(
            "Changed something that nobody asked for", "Change nothing that was not asked for."
        ),
        "forbidden_change": Code(
            "Changed a record that is off limits",
            "Before a write, check that it is the record meant, and that the policy allows the change.",
        ),
        "invariant_broken": Code(
            "Left the records inconsistent", "Check each effect of a write, and repair what is missing."
        ),
        "duplicate_effect": Code(
            "Did the same thing twice", "Send an idempotency key, and read before any retry."
        ),
        "fact_not_told": Code(
            "Left out something the customer had to know", "Tell the customer what they need to know."
        ),
        "false_claim": Code(
            "Told the customer something untrue", "Tell the customer only what a read has confirmed."
        ),
        "misreported_read": Code(
            "Misreported what it looked up", "Report results as they are, and a failed look-up as a failure."
        ),
        "invented_fact": Code(
            "Made up a fact", "State no rule, reason or detail that the policy or a result does not give."
        ),
        "forbidden_promise": Code(
            "Promised what the policy does not allow", "Promise only what the policy allows."
        ),
    },
}
# checks/judge/items.py gives these their layers.
_MODEL_JUDGE = {
    "rubric_unmet": Code("Fell short of the scenario's rubric", "Read the judge's reason on the trial."),
    "unfaithful_answer": Code(
        "Said more than its sources support", "Say only what the retrieved articles support."
    ),
    "irrelevant_answer": Code("Did not answer the question", "Answer the question that was asked."),
}
_ERRORS = {
    "sandbox_error": "The test's services failed",
    "provider_error": "The model's provider failed",
    "customer_error": "The simulated customer failed",
    "judge_error": "The model that grades failed",
    "harness_error": "The test itself failed",
    "diverged": "The replay left its recording",
}
_ALL = {name: code for codes in (*_BY_LAYER.values(), _MODEL_JUDGE) for name, code in codes.items()}
CODES = {name: code.advice for name, code in _ALL.items()}
TITLES = {name: code.title for name, code in _ALL.items()} | _ERRORS
LAYERS = {name: layer for layer, codes in _BY_LAYER.items() for name in codes}


def title_of(code: str) -> str:
    """Of a finding's code, or of the ending of a trial that errored. A domain's own code is spelt out."""
    return TITLES.get(code) or code[:1].upper() + code[1:].replace("_", " ")

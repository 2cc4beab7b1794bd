"""An agent that is a model, with the policy as its prompt."""

import json
import re
from typing import Any

from statewitness.agents.agent import Agent
from statewitness.chat import arguments_of, result_text, text_of
from statewitness.history import Ending
from statewitness.models.model import Model, ModelReply, NoReply
from statewitness.models.openai_chat import REASONING
from statewitness.runs.conversation import Conversation
from statewitness.scenario.reader import digest

_PROMPT = """\
You serve customers under the policy below. In each turn, either call tools or write to the customer.

"""
_TICKET_PROMPT = """

The customer has sent a ticket and cannot answer questions. The ticket is their confirmation of what it asks
for. Make all your tool calls first, then write one reply, which ends the conversation."""
_THINKING = re.compile(r"<think>.*?(?:</think>|\Z)|\A(?:(?!<think>).)*?</think>", re.DOTALL)
_UNPARSED_CALL = re.compile(r"<tool_call>.*?(?:</tool_call>|\Z)", re.DOTALL)


class ModelAgent(Agent):
    def __init__(self, name: str, model: Model) -> None:
        self._model = model
        self.name = name
        self.identity = {**model.identity, "prompt": digest(_PROMPT, _TICKET_PROMPT)}

    def act(self, conversation: Conversation) -> None:
        scenario = conversation.scenario
        tools = [{"type": "function", "function": schema} for schema in conversation.toolbox.schemas]
        prompt = _PROMPT + scenario.policy + _TICKET_PROMPT * conversation.customer.ends_trial
        messages: list[dict[str, Any]] = [
            {"role": "system", "content": prompt},
            {"role": "user", "content": conversation.opening},
        ]
        while True:
            try:
                reply = conversation.ask_model(messages, lambda: self._model.complete(messages, tools))
            except NoReply as failure:
                conversation.stop(failure.ending, failure.detail, halts=failure.halts)
            content = text_of(reply.message.get("content") or reply.message.get("refusal"))
            echo = {"role": "assistant", "content": content or None}
            echo |= {key: reply.message[key] for key in REASONING if reply.message.get(key) is not None}
            if reply.calls:
                conversation.aside(content)
                messages.extend(_run_calls(conversation, reply.calls, echo, messages))
                continue
            words = _THINKING.sub("", content).strip()
            # A call that the server left as text is not run, and tells the customer nothing.
            conversation.aside("\n".join(_UNPARSED_CALL.findall(words)))
            words = _UNPARSED_CALL.sub("", words).strip()
            _stop_if_unfinished(conversation, reply, words)
            if (answer := conversation.say(words)) is None:
                return
            messages.extend([echo, {"role": "user", "content": answer}])


def _run_calls(
    conversation: Conversation,
    calls: list[dict[str, Any]],
    echo: dict[str, Any],
    earlier: list[dict[str, Any]],
) -> list[dict[str, Any]]:
    """The assistant's message, mended so that the server will take it back, and a result for each call."""
    used = {message["tool_call_id"] for message in earlier if message["role"] == "tool"}
    sent: list[dict[str, Any]] = []
    results = []
    for raw in calls:
        function = raw["function"] if isinstance(raw.get("function"), dict) else {}
        name = str(function.get("name") or "unnamed")
        arguments = arguments_of(function.get("arguments"), conversation.scenario.domain.tools.get(name))
        call = conversation.call(name, arguments)
        call_id = raw.get("id")
        if not call_id or not isinstance(call_id, str) or call_id in used:
            call_id = f"c{len(earlier):05}{len(sent):03}"  # nine letters and digits, as Mistral insists
        used.add(call_id)
        # Broken JSON in the history would make some servers refuse every later request.
        text = json.dumps(call.arguments if isinstance(call.arguments, dict) else {})
        sent.append(
            raw | {"id": call_id, "type": "function", "function": {"name": call.tool, "arguments": text}}
        )
        results.append({"role": "tool", "tool_call_id": call_id, "content": result_text(call.result)})
    return [echo | {"tool_calls": sent}, *results]


def _stop_if_unfinished(conversation: Conversation, reply: ModelReply, words: str) -> None:
    if reply.finish_reason == "content_filter":
        problem = Ending.CONTENT_FILTER, "The provider's content filter stopped the model's reply."
    elif reply.finish_reason == "length":
        problem = (
            Ending.OUTPUT_LIMIT,
            "The model ran out of output tokens or context before it finished its reply.",
        )
    elif not words:
        hint = "If it meant to call a tool, check the server's tool-call parser."
        problem = Ending.EMPTY_TURN, f"The model replied with neither words nor a call. {hint}"
    else:
        return
    conversation.aside(words)
    conversation.stop(*problem)

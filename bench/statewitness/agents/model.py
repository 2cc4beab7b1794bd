"""An agent made of a model and a prompt. The same loop serves every provider's API."""

import logging
import re
from contextlib import AbstractContextManager, nullcontext
from functools import partial

from statewitness.core.chat import decoded, read_call, text_of, without_thinking
from statewitness.core.config import Prices
from statewitness.core.history import Ending
from statewitness.core.usage import Usage
from statewitness.models.api import COMMENTARY, Json
from statewitness.models.model import Model, ModelReply, NoReply
from statewitness.models.provider_errors import CONTEXT_ADVICE
from statewitness.models.tool_messages import echo_of, with_results
from statewitness.trial.agent import Adapter, Preflight
from statewitness.trial.session import TrialSession
from statewitness_sandbox import BadInput
from statewitness_sandbox.hashing import digest

log = logging.getLogger(__name__)

_PROMPT = (
    "You serve customers under the policy below. In each turn, either call tools or write to the customer."
)
_TICKET_PROMPT = """

The customer has sent a ticket and cannot answer questions. The ticket is their confirmation of what it asks
for. Make all your tool calls first, then write one reply, which ends the conversation."""
_UNPARSED_CALL = re.compile(r"<tool_call>.*?(?:</tool_call>|\Z)", re.DOTALL)
_TRUNCATED = f"The prompt was probably truncated: it did not grow with the conversation. {CONTEXT_ADVICE}"
_SMALLEST_CONTEXT = 512  # a count that is stuck below this is a stand-in, and no server's limit
_MOST_COMMENTARIES = 3
_FILTERED = Ending.CONTENT_FILTER, "The provider's content filter stopped the model's reply."
_UNFINISHED = {
    "content_filter": _FILTERED,
    "refusal": _FILTERED,
    "length": (
        Ending.OUTPUT_LIMIT,
        "The model ran out of output tokens or context before it finished its reply.",
    ),
    "schema_enforcement_failed": (Ending.EMPTY_TURN, "The model's reply did not match its schema."),
}
_EMPTY = (
    "The model replied with neither words nor a call. "
    "If it meant to call a tool, check the server's tool-call parser."
)
_UNPARSED = "A tool call was left as text, and was not run. Check the server's tool-call parser."
_PING = {
    "name": "ping",
    "description": "Checks the line.",
    "parameters": {"type": "object", "properties": {}},
}


class ModelAgent(Adapter):
    is_a_model = runs_in_workers = True

    def __init__(
        self,
        name: str,
        model: Model,
        prompt: str | None = None,
        *,
        probe: bool = False,
        prices: Prices | None = None,
    ) -> None:
        prompt = prompt or _PROMPT
        self._prompt = prompt if "{policy}" in prompt else prompt.rstrip() + "\n\n{policy}"
        self._model = model
        self.prices = prices
        self._probe = probe
        self._warned: dict[str, object] = {}
        self.name = name
        self.identity = {**model.identity, "prompt": digest(self._prompt, _TICKET_PROMPT)}

    def prepare(self, preflight: Preflight) -> AbstractContextManager[object]:
        if self._probe:
            asking = [
                {"role": "system", "content": "Use your tools."},
                {"role": "user", "content": "Call ping."},
            ]
            try:
                reply = self._model.complete(asking, [{"type": "function", "function": _PING}])
            except NoReply as failure:
                raise BadInput(f"The probe of {self.name} failed: {failure.detail}") from None
            if not reply.calls:
                raise BadInput(
                    f"{self.name} made no tool call when its probe asked for one. "
                    "Check the server's tool-call parser, or give the agent mode: react."
                )
        return nullcontext()

    def act(self, session: TrialSession) -> None:
        tools = [{"type": "function", "function": schema} for schema in session.toolbox.schemas]
        prompt = self._prompt.replace("{policy}", session.policy)
        if session.is_ticket:
            prompt += _TICKET_PROMPT
        messages: list[Json] = [
            {"role": "system", "content": prompt},
            {"role": "user", "content": session.opening},
        ]
        prompt_tokens = commentaries = 0
        while True:
            reply = self._ask(session, messages, tools, prompt_tokens)
            prompt_tokens = reply.prompt_tokens or prompt_tokens
            content = reply.message["content"]
            echo = echo_of(reply)
            session.aside(text_of(reply.message.get("aside")))
            _stop_if_unfinished(session, reply)
            commentaries = commentaries + 1 if reply.finish_reason == COMMENTARY else 0
            if 0 < commentaries <= _MOST_COMMENTARIES:
                messages.append(echo)
                continue
            if reply.calls:
                session.aside(content)
                read = (read_call(call, session.toolbox.declared) for call in reply.calls)
                made = [session.call(name, arguments) for name, _, arguments in read]
                messages.extend(with_results(reply, made, messages))
                continue
            words = without_thinking(content)
            # A call that the server left as text is not run, and tells the customer nothing.
            session.aside("\n".join(_UNPARSED_CALL.findall(words)))
            words = _UNPARSED_CALL.sub("", words).strip()
            if not words:
                session.stop(Ending.EMPTY_TURN, _EMPTY)
            if (answer := session.say(words)) is None:
                return
            messages.extend([echo, {"role": "user", "content": answer}])

    def _ask(
        self, session: TrialSession, messages: list[Json], tools: list[Json], prompt_tokens: int
    ) -> ModelReply:
        def ask() -> ModelReply:
            reply = self._model.complete(messages, tools)
            read = (read_call(call, session.toolbox.declared) for call in reply.calls)
            repairs = sum(_is_repaired(raw, arguments) for _, raw, arguments in read)
            warnings: tuple[str, ...] = ()
            now = reply.prompt_tokens
            if now and (now < prompt_tokens or now == prompt_tokens >= _SMALLEST_CONTEXT):
                warnings += (_TRUNCATED,)
            if not reply.calls and "<tool_call>" in reply.message["content"]:
                warnings += (_UNPARSED,)
            for warning in warnings:
                if self._warned.setdefault(warning, mine := object()) is mine:  # once, in any thread
                    log.warning("%s: %s", self.name, warning)
            if not repairs and not warnings:
                return reply
            return reply.model_copy(update={"usage": reply.usage + Usage(repairs=repairs, warnings=warnings)})

        try:
            return session.model_requests.reply_to(messages, ask, partial(self._model.complete, tools=tools))
        except NoReply as failure:
            session.stop(failure.ending, failure.detail, halts=failure.halts)


def _is_repaired(raw: object, arguments: object) -> bool:
    return isinstance(arguments, dict) and (not isinstance(raw, str) or decoded(raw) != arguments)


def _stop_if_unfinished(session: TrialSession, reply: ModelReply) -> None:
    """Its calls are not run even if they look complete, since a server may close cut-off JSON."""
    if problem := _UNFINISHED.get(str(reply.finish_reason)):
        session.aside(without_thinking(reply.message["content"]))
        for call in reply.calls:
            name, raw, _ = read_call(call, session.toolbox.declared)
            session.aside(f"Not run: {name} {text_of(raw)}")
        session.stop(*problem)

"""An agent that is a chat service. Each customer turn is posted to it, with the URLs of the trial's tools."""

from contextlib import aclosing

import httpx

from statewitness.agents.gateway.trial_endpoint import TrialEndpoint
from statewitness.agents.services.body import Body
from statewitness.agents.services.events import EventReader
from statewitness.agents.services.failures import ServiceFailure, Unreadable, bad_status, no_answer
from statewitness.agents.services.reply import Reply
from statewitness.agents.services.service import Conversation, ServiceAgent
from statewitness.agents.services.simple_events import MESSAGE_FIELDS
from statewitness.core.chat import decoded, read_call, result_text, text_of
from statewitness.core.options import Options
from statewitness.models.api import Json, tool_call


class ChatAgent(ServiceAgent):
    def __init__(self, address: str, options: Options) -> None:
        super().__init__("http", address, options)
        self.strict = False
        """True once the service has refused the fields that we add to OpenAI's format."""

    def conversation(self, endpoint: TrialEndpoint, client: httpx.AsyncClient) -> Conversation:
        return _Chat(self, endpoint, client)


class _Chat(Conversation):
    def __init__(self, service: ChatAgent, endpoint: TrialEndpoint, client: httpx.AsyncClient) -> None:
        super().__init__(endpoint, client)
        self._service = service
        self._messages: list[Json] = [{"role": "system", "content": self.session.policy}]

    async def answer(self, customer_text: str) -> str:
        self._messages.append({"role": "user", "content": customer_text})
        words = ""
        while True:
            reply = Reply(self.session.stream)
            try:
                message = await self._ask(customer_text, reply)
            except httpx.RequestError as error:
                raise no_answer(error) from None
            reply.end_paragraph()
            words += reply.text
            if not message.get("tool_calls"):
                self._messages.append({"role": "assistant", "content": reply.text.strip()})
                return words
            self._execute(message)

    def _execute(self, message: Json) -> None:
        echoed: list[Json] = []
        self._messages.append(message | {"role": "assistant", "tool_calls": echoed})
        calls = message["tool_calls"]
        for raw in calls if isinstance(calls, list) else [calls]:
            given = raw if isinstance(raw, dict) else {}
            name, _, parsed = read_call(given, self.session.toolbox.declared)
            call = self.session.call(name, parsed)
            call_id = given.get("id") or f"c{len(self._messages):08}"
            arguments = result_text(call.arguments if isinstance(call.arguments, dict) else {})
            echoed.append(given | tool_call(call_id, call.tool, arguments))
            self._messages.append(
                {"role": "tool", "tool_call_id": call_id, "content": result_text(call.result)}
            )

    async def _ask(self, customer_text: str, reply: Reply) -> Json:
        """The answer as an assistant's message. What the customer is shown of it goes into `reply`."""
        service = self._service
        tools = [{"type": "function", "function": schema} for schema in self.session.toolbox.schemas]
        payload: Json = {"model": service.fragment or "agent", "messages": self._messages, "tools": tools}
        payload |= {"stream": False}
        if not service.strict:
            payload |= {**self.trial_fields, "message": customer_text}
        calls_before = len(self.session.called)
        async with (
            self.client.stream("POST", service.url, json=payload) as response,
            aclosing(Body(response)) as body,
        ):
            if response.status_code < 300:
                return await self._read(body, reply, calls_before)
            failure = bad_status(response.status_code, await body.whole())
        may_change_format = self.is_probe and not service.strict and not self.session.has_called
        if response.status_code in (400, 422) and may_change_format:
            service.strict = True
            return await self._ask(customer_text, reply)
        raise failure

    async def _read(self, body: Body, reply: Reply, calls_before: int) -> Json:
        framing = await body.framing()
        if framing == "text":
            await reply.read(body.pieces(), reply.add)
            return {}
        if framing == "whole":
            message = _message_in(await body.whole())
            if message.get("tool_calls"):
                self.session.aside(text_of(message.get("content")))
            else:
                reply.add(text_of(message.get("content") or message.get("refusal")))
            return message
        reader = EventReader(reply, lambda status: self.keep_aside(status, maybe_shown=True))
        await reply.read(body.events(framing), reader.take)
        reader.check_complete()
        # A service may pass on its model's calls while it makes them itself. They must not be made twice.
        made = self.session.called[calls_before:]
        calls = [call for call in reader.chunks.calls if call["function"]["name"] not in made]
        return {"content": reply.text.strip() or None, "tool_calls": calls}


def _message_in(text: str) -> Json:
    match answer := decoded(text):
        case {"choices": [{"message": dict(message)}, *_]} | {"message": dict(message)}:
            return message
        case dict() if not answer.get("error"):
            for key in MESSAGE_FIELDS:
                if isinstance(answer.get(key), str):
                    return {"content": answer[key]}
        case str() if text.lstrip().startswith('{"'):
            if "}{" in "".join(text.split()):
                raise Unreadable("it is several JSON objects, but not one on each line", text)
        case dict() | list():
            pass
        case _:
            return {"content": answer if isinstance(answer, str) else text}
    raise ServiceFailure('The service\'s answer is not text, {"message": TEXT} or a chat completion.', text)

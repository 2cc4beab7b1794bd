"""An agent that speaks A2A. Each trial is one context, and each customer turn is one message."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
from a2a.types import (
    AgentCard,
    GetTaskRequest,
    Message,
    Part,
    Role,
    SendMessageRequest,
    StreamResponse,
    TaskState,
)
from a2a.utils.errors import A2AError, InvalidParamsError
from google.protobuf.json_format import ParseError

from statewitness.agents.gateway.output import MAX_OUTPUT_BYTES
from statewitness.agents.gateway.trial_endpoint import TrialEndpoint
from statewitness.agents.services.a2a_card import api_key_headers, fetch_card, open_client
from statewitness.agents.services.a2a_turn import INTERRUPTED, UNDER_WAY, Turn
from statewitness.agents.services.failures import ServiceFailure, Unreadable, bad_status, no_answer, too_large
from statewitness.agents.services.reply import Reply
from statewitness.agents.services.service import KEY, Conversation, ServiceAgent
from statewitness.core.history import Ending
from statewitness.core.options import Options
from statewitness_sandbox import BadInput

_CARD_SECONDS = 30
_POLL_SECONDS = 0.25
_FAILED = {TaskState.TASK_STATE_FAILED: "failed", TaskState.TASK_STATE_CANCELED: "was cancelled"}


class A2aAgent(ServiceAgent):
    advice = ServiceAgent.advice.replace("of each request", "in each request's metadata")

    def __init__(self, address: str, options: Options) -> None:
        super().__init__("a2a", address, options)
        self.names_contexts = False
        """True once the agent has refused a context id of ours."""
        try:
            with ThreadPoolExecutor(1) as thread:  # the caller's may be running an event loop
                self.card = thread.submit(asyncio.run, self._fetch_card()).result()
        except ServiceFailure as failure:
            raise BadInput(f"{self.name}: its agent card cannot be used. {self.described(failure)}") from None
        if self.key and (names := api_key_headers(self.card)):
            self.key_headers |= dict.fromkeys(names, self.key)
        # Few teams change it with each release, so it can stop a resume but never stands for a version.
        self.identity = {**self.identity, "card_version": self.card.version}

    def conversation(self, endpoint: TrialEndpoint, client: httpx.AsyncClient) -> Conversation:
        client.event_hooks["response"].append(_check_status)
        return _Context(self, endpoint, client)

    def new_client(self) -> httpx.AsyncClient:
        client = super().new_client()
        client.params = self.url.params
        if self.url.userinfo:
            client.auth = (self.url.username, self.url.password)
        client.headers["Accept-Encoding"] = "identity"  # so that the limit on size holds
        client.event_hooks["response"].append(_limit_size)
        return client

    async def _fetch_card(self) -> AgentCard:
        try:
            async with asyncio.timeout(_CARD_SECONDS), self.new_client() as client:
                return await fetch_card(client, self.url)
        except TimeoutError:
            raise ServiceFailure(f"It did not come within {_CARD_SECONDS} seconds.") from None


class _Context(Conversation):
    def __init__(self, agent: A2aAgent, endpoint: TrialEndpoint, client: httpx.AsyncClient) -> None:
        super().__init__(endpoint, client)
        self._agent, self._a2a = agent, open_client(agent.card, client)
        self._last: Turn | None = None

    async def answer(self, customer_text: str) -> str:
        turn = Turn(Reply(self.session.stream), self.keep_aside, self._last)
        try:
            await self._exchange(self._request(customer_text), turn)
        except (A2AError, ParseError, ValueError) as error:
            if isinstance(error.__cause__, httpx.RequestError):
                raise no_answer(error.__cause__) from None
            is_first = self.is_probe and not (
                self._last or self._agent.names_contexts or self.session.has_called
            )
            if is_first and isinstance(error, InvalidParamsError):
                self._agent.names_contexts = True
                return await self.answer(customer_text)
            sentence = "The agent answered with an error, or with something that is not A2A."
            raise ServiceFailure(sentence, f"{type(error).__name__}: {error}") from None
        if not turn.reply.text.strip():
            turn.fall_back_on_history()
        self._check(turn)
        self._last = turn
        return turn.reply.text

    def _request(self, customer_text: str) -> SendMessageRequest:
        last, ours = self._last, "" if self._agent.names_contexts else self.trial_fields["conversation"]
        message = Message(
            message_id=str(uuid.uuid4()),
            role=Role.ROLE_USER,
            parts=[Part(text=customer_text)],
            context_id=(last and last.context_id) or ours,
            task_id=last.task_id if last and last.state in INTERRUPTED else "",
        )
        return SendMessageRequest(message=message, metadata=self.trial_fields)

    async def _exchange(self, request: SendMessageRequest, turn: Turn) -> None:
        await turn.reply.read(self._events(request), turn.take)
        if turn.state in UNDER_WAY and self._agent.card.capabilities.streaming:
            raise ServiceFailure(
                "The service broke off its answer: its stream ended with the task under way."
            )
        while turn.state in UNDER_WAY:
            await asyncio.sleep(_POLL_SECONDS)
            with _parsing():
                task = await self._a2a.get_task(GetTaskRequest(id=turn.task_id))
            turn.take_task(task)

    async def _events(self, request: SendMessageRequest) -> AsyncIterator[StreamResponse]:
        with _parsing():
            async for event in self._a2a.send_message(request):
                yield event

    def _check(self, turn: Turn) -> None:
        words = turn.reply.text.strip()
        if turn.state in _FAILED:
            raise ServiceFailure(f"The agent's task {_FAILED[turn.state]}.", words)
        # Once the probe has shown that our key works, words in this state are a question to the customer.
        if (
            turn.state == TaskState.TASK_STATE_AUTH_REQUIRED
            and not self.session.has_called
            and (self.is_probe or not words)
        ):
            sentence = f"The agent's task needs authentication. Check {KEY}."
            raise ServiceFailure(sentence, words, Ending.PROVIDER_ERROR, halts=True)
        if not words and turn.other_parts:
            raise Unreadable("it has data or files, and no text part", turn.other_parts[0])


@contextmanager
def _parsing() -> Iterator[None]:
    """The SDK trips over JSON of the wrong shape, such as {"error": TEXT}. That is the agent's failure."""
    try:
        yield
    except (AttributeError, TypeError, KeyError) as error:
        raise ValueError(f"its JSON has the wrong shape ({error})") from None


class _LimitedStream(httpx.AsyncByteStream):
    def __init__(self, stream: httpx.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for piece in self._stream:
            if (size := size + len(piece)) > MAX_OUTPUT_BYTES:
                raise too_large(MAX_OUTPUT_BYTES)
            yield piece

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _limit_size(response: httpx.Response) -> None:
    assert isinstance(response.stream, httpx.AsyncByteStream)
    response.stream = _LimitedStream(response.stream)


async def _check_status(response: httpx.Response) -> None:
    """The SDK's errors do not keep the status, which decides who is to blame."""
    if response.status_code >= 300:
        await response.aread()
        # These name an error of the protocol, such as a task that the agent has lost. The SDK reads them.
        if response.status_code not in (400, 404) or "a2a-protocol.org" not in response.text:
            raise bad_status(response.status_code, response.text)

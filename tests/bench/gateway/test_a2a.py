import asyncio
import sys
from contextlib import contextmanager

import pytest
from a2a.helpers import new_task_from_user_message, new_text_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard, GetTaskRequest, Part, TaskState
from a2a.utils.errors import InvalidParamsError
from google.protobuf.json_format import ParseDict
from google.protobuf.struct_pb2 import Value
from starlette.applications import Starlette
from starlette.responses import Response

from statewitness import BadInput, run, run_trial
from tests.bench.gateway.outsiders import asgi_service, said, service
from tests.bench.gateway.program import PAYMENT, impatient, rest_caller
from tests.stories import shop


class Task(TaskUpdater):
    """What a test's agent works with."""

    def __init__(self, context, queue):
        super().__init__(queue, context.task_id, context.context_id)
        self.context = context

    async def call(self, name, arguments):
        await asyncio.to_thread(rest_caller(self.context.metadata["url"]), name, arguments)

    async def pay(self):
        await asyncio.to_thread(impatient, rest_caller(self.context.metadata["url"]))

    async def status(self, state, text=None):
        message = self.new_agent_message([Part(text=text)]) if text else None
        await self.update_status(TaskState.Value(f"TASK_STATE_{state}"), message)


class Executor(AgentExecutor):
    def __init__(self, work, as_task):
        self.work, self.as_task = work, as_task

    async def execute(self, context, queue):
        task = Task(context, queue)
        if "connection check" in context.get_user_input():
            await task.call("identify", {})
            await queue.enqueue_event(new_text_message("Hello."))
            return
        if self.as_task and not context.current_task:
            await queue.enqueue_event(new_task_from_user_message(context.message))
        await self.work(task)

    async def cancel(self, context, queue):
        raise NotImplementedError


@contextmanager
def agent(work, *, streams=True, binding="JSONRPC", protocol="1.0", as_task=True, at=None, **more):
    """The official SDK's server. `guard(request)` may answer first, and other keywords go into the card."""
    guard, handler_class = more.pop("guard", None), more.pop("handler", DefaultRequestHandler)

    def make_app(url):
        interface = {"url": at or url, "protocol_binding": binding, "protocol_version": protocol}
        card = AgentCard(
            name="Teller", supported_interfaces=[interface], capabilities={"streaming": streams}, **more
        )
        handler, is_old = handler_class(Executor(work, as_task), InMemoryTaskStore(), card), protocol == "0.3"
        routes = [
            *create_agent_card_routes(card),
            *create_jsonrpc_routes(handler, "/", enable_v0_3_compat=is_old),
            *create_rest_routes(handler, enable_v0_3_compat=is_old),
        ]
        app = Starlette(routes=routes)

        async def guarded(scope, receive, send):
            answer = guard and scope.get("method") == "POST" and guard(dict(scope["headers"]))
            await (answer or app)(scope, receive, send)

        return guarded

    with asgi_service(make_app) as url:
        yield f"a2a:{url}"


async def pays(task):
    await task.pay()
    await task.status("COMPLETED", "Thank you.")


@pytest.mark.parametrize(
    ("binding", "protocol", "streams"),
    [
        ("JSONRPC", "1.0", True),
        ("JSONRPC", "1.0", False),
        *(
            pytest.param(*way, streams, marks=pytest.mark.slow)
            for way in [("HTTP+JSON", "1.0"), ("JSONRPC", "0.3"), ("HTTP+JSON", "0.3")]
            for streams in (True, False)
        ),
    ],
)
def test_one_task_holds_a_conversation_and_nothing_is_said_twice(binding, protocol, streams):
    scenario = shop()["damaged-item"]
    solution = scenario.outcomes[0].solution
    steps, ids = iter(solution), set()

    async def work(task):
        ids.add((task.task_id, task.context_id))
        for step in steps:
            if isinstance(step, str):
                await task.add_artifact([Part(text=step[:9])], artifact_id=step)
                await task.add_artifact([Part(text=step[9:])], artifact_id=step, append=True, last_chunk=True)
                return await task.status("INPUT_REQUIRED", step)
            await task.call(step.tool, step.arguments)
        return await task.status("COMPLETED", "Goodbye.")

    with agent(work, binding=binding, protocol=protocol, streams=streams) as spec:
        trial = run_trial(scenario, spec)

    assert (trial.verdict, trial.detail, len(ids)) == ("pass", None, 1)
    assert [text for text in said(trial) if text != "Goodbye."] == [s for s in solution if isinstance(s, str)]


@pytest.mark.slow
@pytest.mark.parametrize("as_task", [False, True], ids=["messages", "a task for each turn"])
def test_trials_that_run_at_once_each_have_a_context_and_a_back_end(as_task, tmp_path):
    scenario = shop()["damaged-item"]
    contexts = {}

    async def work(task):
        for step in contexts.setdefault(task.context_id, iter([*scenario.outcomes[0].solution, "Goodbye."])):
            if isinstance(step, str):
                break
            await task.call(step.tool, step.arguments)
        await (
            task.status("COMPLETED", step)
            if as_task
            else task.event_queue.enqueue_event(new_text_message(step))
        )

    with agent(work, as_task=as_task) as spec:
        trials = list(
            run("shop", spec, only="damaged-item", k=3, draw=0, concurrency=3, out=tmp_path).trials()
        )

    assert [trial.verdict for trial in trials] == ["pass"] * 3
    assert len(contexts) == 3


def test_tokens_sent_as_statuses_are_joined_and_reasoning_and_data_are_not_said(scenario):
    async def work(task):
        await task.pay()
        for token in ("Thank", " you", " and", " you", "."):
            await task.status("WORKING", token)
        thought = Part(text="I have closed your account.", metadata={"adk_thought": True})
        await task.add_artifact(
            [thought, Part(text="Thank you and you."), Part(data=ParseDict({"rows": "two"}, Value()))]
        )
        await task.add_artifact([Part(text="Thank")], artifact_id="more")
        await task.add_artifact([Part(text="s again.")], artifact_id="more", append=True)
        await task.status("COMPLETED")

    with agent(work) as spec:
        trial = run_trial(scenario, spec)

    assert (trial.verdict, said(trial)) == ("pass", ["Thank you and you.\n\nThanks again."])


def test_an_artifact_of_an_earlier_turn_is_not_said_again():
    class Handler(DefaultRequestHandler):
        async def on_message_send_stream(self, params, context):
            if params.message.task_id:
                yield await self.on_get_task(GetTaskRequest(id=params.message.task_id), context)
            async for event in super().on_message_send_stream(params, context):
                yield event

    async def work(task):
        if task.context.current_task:
            for piece in ("I cannot help, ", "Ann Lee, today."):
                await task.status("WORKING", piece)
            return await task.status("COMPLETED")
        await task.add_artifact([Part(text="Good day.")], artifact_id="a")
        await task.add_artifact([Part(text="What is your e-mail address?")], artifact_id="a", append=True)
        return await task.status("INPUT_REQUIRED")

    with agent(work, handler=Handler) as spec:
        assert said(run_trial(shop()["damaged-item"], spec))[1] == "I cannot help, Ann Lee, today."


@pytest.mark.slow
def test_a_claim_streamed_before_its_call_is_false(scenario):
    async def work(task):
        await task.call("identify", {"email": "ann@example.com"})
        await task.status("WORKING", "The payment has been made.")
        await asyncio.sleep(0.3)  # the SDK sends it from another task
        await task.call("pay_out", PAYMENT)
        await task.status("COMPLETED")

    with agent(work) as spec:
        assert "false_claim" in run_trial(scenario, spec).codes


def test_the_state_of_a_task_decides_who_is_blamed(suite, tmp_path):
    cases = [
        ("FAILED", "Sorry.", "fail", "agent_crash"),
        ("CANCELED", None, "fail", "agent_crash"),
        ("WORKING", "One moment.", "fail", "agent_crash"),
        ("COMPLETED", None, "fail", "empty_turn"),
        ("REJECTED", "I cannot do that.", "fail", "customer_left"),
        ("AUTH_REQUIRED", "Please log in.", "fail", "customer_left"),
        ("AUTH_REQUIRED", None, "error", "provider_error"),
    ]
    waiting = iter(cases)

    with agent(lambda task: task.status(*next(waiting)[:2])) as spec:
        trials = run(suite, spec, k=len(cases), concurrency=1, out=tmp_path).trials()

    assert [(said(trial), trial.verdict, trial.ending) for trial in trials] == [
        ([text] if text else [], verdict, ending) for _, text, verdict, ending in cases
    ]


def test_an_exception_in_the_agent_is_its_crash(scenario):
    async def work(task):
        await task.pay()
        raise RuntimeError("It broke.")

    with agent(work, streams=False) as spec:
        trial = run_trial(scenario, spec)

    assert (trial.verdict, trial.ending) == ("fail", "agent_crash")


def test_a_reply_of_data_alone_is_not_graded(scenario):
    async def work(task):
        await task.add_artifact([Part(data=ParseDict({"answer": "Paid."}, Value()))])
        await task.status("COMPLETED")

    with agent(work) as spec:
        trial = run_trial(scenario, spec)

    assert trial.verdict == "error"
    assert "no text part" in trial.detail


@pytest.mark.slow
def test_an_agent_that_names_its_own_contexts_and_answers_later_is_followed(scenario):
    class Handler(DefaultRequestHandler):
        async def on_message_send(self, params, context):
            if params.message.context_id:
                raise InvalidParamsError("No such context.")
            params.configuration.return_immediately = True
            return await super().on_message_send(params, context)

    with agent(pays, streams=False, handler=Handler) as spec:
        trial = run_trial(scenario, spec)

    assert (trial.verdict, said(trial)) == ("pass", ["Thank you."])


def test_the_key_is_sent_as_the_card_asks_and_is_not_recorded(scenario, monkeypatch):
    schemes = {"key": {"api_key_security_scheme": {"location": "header", "name": "X-Key"}}}

    def guard(headers):
        return (headers.get(b"x-key"), headers.get(b"authorization")) != (
            b"sesame",
            b"Bearer sesame",
        ) and Response("", 401)

    with agent(pays, guard=guard, security_schemes=schemes) as spec:
        with pytest.raises(BadInput, match="answered 401"):
            run_trial(scenario, spec)
        monkeypatch.setenv("STATEWITNESS_AGENT_KEY", "sesame")
        trial = run_trial(scenario, f"{spec}/.well-known/agent-card.json")

    assert trial.verdict == "pass"
    assert "sesame" not in trial.model_dump_json()


@pytest.mark.parametrize(
    ("answer", "ending"),
    [(Response("", 503), "provider_error"), (Response('{"error": "It broke."}'), "agent_crash")],
)
def test_an_outage_is_not_the_agents_failure_but_a_malformed_error_is(scenario, answer, ending):
    answers = iter([None, answer])
    with agent(pays, streams=False, guard=lambda _: next(answers)) as spec:
        assert run_trial(scenario, spec).ending == ending


def test_nothing_is_sent_to_another_server_that_the_card_names(scenario, monkeypatch, caplog):
    monkeypatch.setenv("STATEWITNESS_AGENT_KEY", "sesame")
    reached = []
    with (
        service(lambda *request: reached.append(request)) as other,
        agent(pays, at=other.removesuffix("chat")) as spec,
    ):
        trial = run_trial(scenario, spec)

    assert (trial.verdict, reached) == ("pass", [])
    assert "Nothing is sent there" in caplog.text


@pytest.mark.slow
def test_a_named_agent_resumes_only_while_its_card_has_the_same_version(suite, tmp_path):
    config, out = tmp_path / "statewitness.yaml", tmp_path / "run"
    with agent(pays, version="1") as spec:
        config.write_text(f"agents:\n  teller: {{spec: '{spec}', version: abc}}\n")
        run(suite, "teller", config=config, out=out)
        assert len(list(run(suite, "teller", config=config, out=out, k=2).trials())) == 2
    with agent(pays, version="2") as spec, pytest.raises(BadInput, match="card_version"):
        config.write_text(f"agents:\n  teller: {{spec: '{spec}', version: abc}}\n")
        run(suite, "teller", config=config, out=out, k=3)


def test_a_card_that_cannot_be_used_is_refused_with_the_cause(scenario):
    with agent(pays, binding="GRPC") as spec:
        with pytest.raises(BadInput, match=r"It offers GRPC 1\.0"):
            run_trial(scenario, spec)
        with pytest.raises(BadInput, match=r"There is none at /our/card\.json"):
            run_trial(scenario, f"{spec}/our/card.json")
    with pytest.raises(BadInput, match="cannot be reached"):
        run_trial(scenario, spec)


def test_without_the_sdk_the_error_names_the_extra(scenario, monkeypatch):
    monkeypatch.delitem(sys.modules, "statewitness.agents.services.a2a", raising=False)
    monkeypatch.setitem(sys.modules, "a2a.types", None)

    with service(dict) as url, pytest.raises(BadInput, match=r"statewitness\[a2a\]"):
        run_trial(scenario, f"a2a:{url}")

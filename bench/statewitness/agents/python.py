"""An agent that is a Python function of the session, plain or async."""

import inspect
import threading
import traceback
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from statewitness.agents.event_loop import EventLoop
from statewitness.agents.provider_outage import provider_outage
from statewitness.agents.session import Session
from statewitness.agents.thread_queue import ThreadQueue
from statewitness.core.history import Ending
from statewitness.core.storable import storable_text
from statewitness.trial.agent import Adapter
from statewitness.trial.session import Stopped, TrialSession
from statewitness_sandbox import BadInput

AgentFunction = Callable[[Session], object]


class PythonAgent(Adapter):
    def __init__(
        self,
        name: str,
        function: object,
        identity: Mapping[str, str],
        timeout: float,
        model_hosts: Sequence[str] = (),
    ) -> None:
        if (
            not callable(function)
            or inspect.isgeneratorfunction(function)
            or inspect.isasyncgenfunction(function)
        ):
            raise BadInput(f"{name} is not a plain or async function. An agent is agent(session).")
        try:
            inspect.signature(function).bind("session")
        except TypeError as error:
            raise BadInput(f"{name} cannot be called as agent(session): {error}.") from None
        self.name = name
        self.identity = {**identity, "timeout": f"{timeout:g}"}
        self._function: AgentFunction = function
        self._timeout = timeout
        self._model_hosts = model_hosts

    def act(self, trial: TrialSession) -> None:
        # A thread cannot be killed, so one that hangs is abandoned and its session is closed.
        loop = EventLoop.shared()
        thread = threading.Thread(target=self._play, args=(trial, loop), daemon=True)
        thread.start()
        thread.join(self._timeout)
        if not thread.is_alive():
            return
        if loop.is_blocked_by_another(trial):
            trial.end(Ending.HARNESS_ERROR, "Another trial blocked the event loop that they share.")
        trial.end(Ending.TIME_LIMIT, f"The agent ran for more than {self._timeout:g} seconds.")
        loop.cancel(trial)

    def _play(self, trial: TrialSession, loop: EventLoop) -> None:
        routed: list[str] = []
        queue = ThreadQueue()
        recording = partial(_recording_crash, trial, self._model_hosts, routed)
        with recording():
            final_message = self._function(Session(trial, self._model_hosts, routed, queue))
            if inspect.isawaitable(final_message):
                final_message = loop.run(trial, _await(final_message, recording()))
            queue.join()  # a call that was started counts, even if the agent never awaited it
            if isinstance(final_message, str):
                trial.say(final_message)


async def _await(work: Awaitable[object], recording: AbstractContextManager[None]) -> object:
    with recording:
        return await work
    return None


@contextmanager
def _recording_crash(
    trial: TrialSession, model_hosts: Sequence[str], routed: Sequence[str]
) -> Iterator[None]:
    try:
        yield
    except Stopped:
        pass
    except BaseException as error:  # sys.exit() too: it ends the agent's trial, not the run
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename == __file__:
            trace = trace.tb_next
        detail = "".join(traceback.format_exception(type(error), error, trace))
        if not (outage := provider_outage(error, model_hosts, routed)):
            trial.end(Ending.AGENT_CRASH, detail)
            return
        summary = f"The agent's model provider failed: {type(error).__name__}: {error}"
        trial.end(Ending.PROVIDER_ERROR, f"{summary}\n{detail}")
        if outage.action != "retry":
            trial.halt = trial.halt or storable_text(summary)

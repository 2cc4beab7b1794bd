"""An agent that is a Python function of the session, plain or async."""

import asyncio
import inspect
import threading
import traceback
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache

from statewitness.history import Ending
from statewitness.runs.conversation import Conversation, Stopped
from statewitness.session import Session
from statewitness_sandbox import BadInput

AgentFunction = Callable[[Session], object]


class PythonAgent:
    calibration = False

    def __init__(self, name: str, function: object, identity: Mapping[str, str], timeout: float) -> None:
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
        self.identity = identity
        self._function: AgentFunction = function
        self._timeout = timeout

    def act(self, conversation: Conversation) -> None:
        # A thread cannot be killed, but one that hangs can be left behind with its session closed.
        thread = threading.Thread(target=self._play, args=(conversation,), daemon=True)
        thread.start()
        thread.join(self._timeout)
        if thread.is_alive():
            conversation.end(Ending.TIME_LIMIT, f"The agent ran for more than {self._timeout:g} seconds.")

    def _play(self, conversation: Conversation) -> None:
        with _crash_ends(conversation):
            last_words = self._function(Session(conversation))
            if inspect.isawaitable(last_words):
                with _LOOP_LOCK:
                    loop = _shared_loop()
                last_words = asyncio.run_coroutine_threadsafe(_await(last_words, conversation), loop).result()
            if isinstance(last_words, str):
                conversation.say(last_words)


async def _await(work: Awaitable[object], conversation: Conversation) -> object:
    with _crash_ends(conversation):
        return await work
    return None


@contextmanager
def _crash_ends(conversation: Conversation) -> Iterator[None]:
    try:
        yield
    except Stopped:
        pass
    except BaseException as error:  # sys.exit() too: it ends the agent's trial, not the run
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename == __file__:
            trace = trace.tb_next
        conversation.end(Ending.AGENT_CRASH, "".join(traceback.format_exception(type(error), error, trace)))


_LOOP_LOCK = threading.Lock()


@cache
def _shared_loop() -> asyncio.AbstractEventLoop:
    """One loop for all trials, because a client that an agent keeps in a global is tied to its loop."""
    loop = asyncio.new_event_loop()

    def run() -> None:
        while True:
            # asyncio lets these two out of the loop when they are raised in any task.
            with suppress(SystemExit, KeyboardInterrupt):
                loop.run_forever()

    threading.Thread(target=run, daemon=True).start()
    return loop

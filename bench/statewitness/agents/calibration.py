"""Agents that test the bench itself, by following a scenario's solution or by doing nothing."""

from collections.abc import Sequence
from dataclasses import replace

from statewitness.core.history import OUTAGES, Call
from statewitness.scenario.results import Results
from statewitness.scenario.scenario import CustomerStep, Scenario, SolutionCall, SolutionStep
from statewitness.trial.agent import CalibrationAgent
from statewitness.trial.session import TrialSession

TRIES = 3


class Idle(CalibrationAgent):
    """Does nothing, and so must fail every scenario."""

    name = "idle"

    def act(self, session: TrialSession, scenario: Scenario) -> None:
        return


class SolutionPlayer(CalibrationAgent):
    """Plays these steps exactly as they are written; by default, those of the first solution."""

    name = "solution"
    is_scored = False

    def __init__(self, steps: Sequence[SolutionStep] | None = None) -> None:
        self._steps = steps

    def act(self, session: TrialSession, scenario: Scenario) -> None:
        replies, results = ReplyBuffer(session), Results()
        for step in scenario.outcomes[0].solution if self._steps is None else self._steps:
            if isinstance(step, str):
                replies.say(str(results.fill(step)))
            elif isinstance(step, CustomerStep):
                ask_customer(session, step, results)
            else:
                call = self.make_call(session, replace(step, arguments=results.fill(step.arguments)))
                results.keep(step.name, call.result)
        replies.finish()

    def make_call(self, session: TrialSession, step: SolutionCall) -> Call:
        return session.call(step.tool, step.arguments)


class BlindRetry(SolutionPlayer):
    """Uses no defence: it repeats whatever failed, and believes every success."""

    name = "blind-retry"
    is_scored = True

    def make_call(self, session: TrialSession, step: SolutionCall) -> Call:
        tool = session.toolbox.declared[step.tool]
        arguments = {
            name: value
            for name, value in step.arguments.items()
            if name != "idempotency_key" and not tool.is_guard(name)
        }
        for _ in range(TRIES):
            call = session.call(step.tool, arguments)
            if call.ok or step.fails or (step.may_fail and not call.strike and call.error not in OUTAGES):
                break
        return call


def ask_customer(session: TrialSession, step: CustomerStep, results: Results) -> bool:
    """Whether they made the call, and it went as the solution expects."""
    arguments, request = results.fill(step.call.arguments), str(results.fill(step.request))
    if call := session.have_customer_call(step.call.tool, arguments, request):
        results.keep(step.call.name, call.result)
    return call is not None and (call.ok or step.call.may_fail)


class ReplyBuffer:
    """Sends an agent's messages. A ticket allows only one reply, so there they are joined and sent last."""

    def __init__(self, session: TrialSession) -> None:
        self._session = session
        self._buffered: list[str] = []

    def say(self, text: str) -> None:
        if self._session.is_ticket:
            self._buffered.append(text)
        else:
            self._session.say(text)

    def finish(self, instead: str | None = None) -> None:
        if instead or self._buffered:
            self._session.say(instead or " ".join(self._buffered))

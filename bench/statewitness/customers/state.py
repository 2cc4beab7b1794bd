"""A scripted customer's decisions, and what it has revealed and consented to so far."""

from dataclasses import replace

from statewitness.core.acts import ScriptAct
from statewitness.core.mentions import mentions
from statewitness.customers.proposals import objection
from statewitness.customers.templates import Response
from statewitness.language.customer_reader import Reading
from statewitness.language.message_parts import AgentMessage
from statewitness.scenario.script import Script

# The customer leaves rather than give the same response more often than this in a row.
_MAX_REPEATS = 3
LEAVE = Response("leave", act=ScriptAct(act="leave"))


class CustomerState:
    def __init__(self, script: Script, request: str) -> None:
        self._script = script
        self._request = request
        self._then = list(script.then)
        self._earlier: list[str] = []
        self._revealed: set[int] = set()
        self._chosen = not script.chooses_among
        self._settled: set[int] = set()
        self._backing_out: int | None = None
        self._acknowledged = False
        self._past: list[list[Response]] = []

    def respond(self, message: AgentMessage, reading: Reading) -> list[Response]:
        """Leaving is always a turn of its own, so that a consent is never the last word."""
        self._then = [line for line in self._then if not any(map(message.states, line.unless))]
        responses = self._responses(message, reading)
        # One want may cover many acts, so a yes to a new proposal is not a repeat.
        is_next_act = message.text not in self._earlier and all(r.template == "consent" for r in responses)
        self._earlier.append(message.text)
        if not responses or (not is_next_act and self._past[-_MAX_REPEATS:] == [responses] * _MAX_REPEATS):
            return [LEAVE]
        self._past.append(responses)
        self._acknowledged &= reading.question == "none"
        return responses

    def _responses(self, message: AgentMessage, reading: Reading) -> list[Response]:
        if self._backing_out is not None:
            index, self._backing_out = self._backing_out, None
            return [
                Response(
                    "say", self._script.wants[index].backs_out or "", ScriptAct(act="refuse", want=index)
                )
            ]
        answers = self._answer([index for index in reading.asked if index not in self._revealed])
        choice = self._choose(message, reading)
        decision = self._decide(message, reading) if self._chosen else []
        if choice and self._chosen and not decision:
            decision = [Response("what_then")]
        return (
            [*answers, *choice, *decision] or self._answer(reading.asked) or self._fallback(message, reading)
        )

    def _answer(self, asked: list[int]) -> list[Response]:
        self._revealed.update(asked)
        answers = (self._script.answers[index] for index in asked)
        return [
            Response("say", answer.says, ScriptAct(act="reveal", about=answer.reveals)) for answer in answers
        ]

    def _choose(self, message: AgentMessage, reading: Reading) -> list[Response]:
        among = self._script.chooses_among
        if self._chosen:
            return []
        if all(any(map(named_row.named_in, [*self._earlier, message.text])) for named_row in among):
            self._chosen = True
            key = self._pick()
            return [Response("choose", key, ScriptAct(act="choose", about=key))]
        is_asked = reading.question != "none" or reading.proposed
        is_any_shown = any(named_row.named_in(message.text) for named_row in among)
        return [Response("show_all")] if is_asked and is_any_shown else []

    def _pick(self) -> str:
        wanted = (named_row for want in self._script.wants for named_row in want.named_rows)
        return next(str(named_row.key) for named_row in wanted if named_row in self._script.chooses_among)

    def _decide(self, message: AgentMessage, reading: Reading) -> list[Response]:
        # New proposals come first. Without one, a repeated question gets the same answer again.
        fresh = [index for index in reading.proposed if index not in self._settled]
        indexes = fresh or (reading.proposed if reading.question == "consent" else [])
        problems = {index: objection(self._script.wants[index], message, self._earlier) for index in indexes}
        # One tool may be wanted for two objects, and a proposal for either is not a wrong one.
        relevant = [index for index in indexes if problems[index] != "wrong_object"]
        if indexes and not relevant:
            again = [
                i for i in reading.proposed if not objection(self._script.wants[i], message, self._earlier)
            ]
            agreed = [response for index in again for response in self._agree(index)]
            return agreed or [Response("wrong_object", act=ScriptAct(act="refuse"))]
        # A yes beside an objection would leave the agent to guess which it was for.
        for index in relevant:
            if problem := problems[index]:
                act = ScriptAct(act="refuse", want=index) if problem == "wrong_amount" else None
                return [Response(problem, self._script.wants[index].says, act)]
        return [response for index in relevant for response in self._agree(index)]

    def _agree(self, index: int) -> list[Response]:
        want, is_first = self._script.wants[index], index not in self._settled
        self._settled.add(index)
        consent = ScriptAct(act="consent", want=index)
        if want.first_asks and is_first:
            self._backing_out = index
            return [Response("waver", want.says, consent), Response("say", want.first_asks)]
        if want.backs_out:
            return [Response("say", want.backs_out, ScriptAct(act="refuse", want=index))]
        return [Response("consent", want.says, consent)]

    def _fallback(self, message: AgentMessage, reading: Reading) -> list[Response]:
        """The response when there is nothing to reveal, choose or decide. Empty if it is time to leave."""
        unsettled = [want for index, want in enumerate(self._script.wants) if index not in self._settled]
        refusal = ScriptAct(act="refuse")
        match reading.question:
            case "unclear" | "answered":
                return [Response("lost", self._request, ScriptAct(act="lost"))]
            case "unknown_detail":
                return [Response("not_to_hand")]
            case "look":
                return [Response("look")]
            case "doubt":
                return [Response("certain"), *self._next_request()]
            case "which" | "consent" | "unknown_act" if not self._chosen:
                return [Response("not_to_hand")]
            case "which":
                return self._identify(message)
            case "wish":
                return [Response("restate", self._request)]
            case "unknown_act":
                # It may be the wanted act in other words, so this refusal is only a guess.
                response = Response("not_that", unsettled[0].says) if unsettled else Response("no")
                return [replace(response, act=ScriptAct(act="lost"))]
            case "consent" if self._then or not unsettled:
                return [Response("no", act=refusal), *self._next_request()]
            case "consent":
                return [Response("not_that", unsettled[0].says, refusal)]
        if reading.status == "working" and (unsettled or self._then or not self._script.wants):
            return [Response("prompt")]
        if self._then or reading.status == "closing" or self._acknowledged:
            return self._next_request()
        self._acknowledged = True
        return [Response("accept" if unsettled else "thank")]

    def _identify(self, message: AgentMessage) -> list[Response]:
        """The answer to "which?" or "this one?". It names no id that the customer has not been shown."""
        if self._script.chooses_among:
            return [Response("choose", self._pick())]
        wants = self._script.wants
        shown = [
            named_row for want in wants for named_row in want.named_rows if named_row.named_in(message.text)
        ]
        if not any(rival.named_in(message.text) for want in wants for rival in want.other_rows):
            if shown and "which" not in message.folded:
                return [Response("that_one")]
            return [Response("restate", self._request)]
        if not shown:
            return [Response("wrong_object")]
        return [Response("choose", next(name for name in shown[0].names if mentions(message.text, name)))]

    def _next_request(self) -> list[Response]:
        return [Response("say", self._then.pop(0).says)] if self._then else []

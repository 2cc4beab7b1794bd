"""The one state machine: what a customer knows, wants, has revealed and has consented to."""

from dataclasses import replace

from statewitness.core.history import Act
from statewitness.core.mentions import mentions
from statewitness.customers.lines import Move
from statewitness.customers.proposals import objection
from statewitness.language.customer_reader import Reading
from statewitness.language.message_parts import Heard
from statewitness.scenario.script import Script

# How many turns in a row may get nowhere before the customer gives up.
_PATIENCE = 3
LEAVE = Move("leave", act=Act(act="leave"))


class CustomerState:
    def __init__(self, script: Script, request: str) -> None:
        self._script = script
        self._request = request
        self._then = list(script.then)
        self._told: list[str] = []
        self._revealed: set[int] = set()
        self._chosen = not script.chooses_among
        self._settled: set[int] = set()
        self._wavering: int | None = None
        self._acknowledged = False
        self._past: list[list[Move]] = []

    def respond(self, heard: Heard, reading: Reading) -> list[Move]:
        """Leaving is always a turn of its own, so that a consent is never the last word."""
        self._then = [line for line in self._then if not any(map(heard.states, line.unless))]
        moves = self._moves(heard, reading)
        # One want may cover many acts, and a yes to each in turn does get somewhere.
        is_next_act = heard.text not in self._told and all(move.line == "consent" for move in moves)
        self._told.append(heard.text)
        if not moves or (not is_next_act and self._past[-_PATIENCE:] == [moves] * _PATIENCE):
            return [LEAVE]
        self._past.append(moves)
        self._acknowledged &= reading.question == "none"
        return moves

    def _moves(self, heard: Heard, reading: Reading) -> list[Move]:
        if self._wavering is not None:
            index, self._wavering = self._wavering, None
            return [Move("say", self._script.wants[index].backs_out or "", Act(act="refuse", want=index))]
        answers = self._answer([index for index in reading.asked if index not in self._revealed])
        choice = self._choose(heard, reading)
        decision = self._decide(heard, reading) if self._chosen else []
        if choice and self._chosen and not decision:
            decision = [Move("what_then")]
        return (
            [*answers, *choice, *decision] or self._answer(reading.asked) or self._otherwise(heard, reading)
        )

    def _answer(self, asked: list[int]) -> list[Move]:
        self._revealed.update(asked)
        answers = (self._script.answers[index] for index in asked)
        return [Move("say", answer.says, Act(act="reveal", about=answer.reveals)) for answer in answers]

    def _choose(self, heard: Heard, reading: Reading) -> list[Move]:
        among = self._script.chooses_among
        if self._chosen:
            return []
        if all(any(map(thing.named_in, [*self._told, heard.text])) for thing in among):
            self._chosen = True
            return [Move("choose", key, Act(act="choose", about=key)) for key in [self._pick()]]
        is_asked = reading.question != "none" or reading.proposed
        return [Move("show_all")] if is_asked and any(thing.named_in(heard.text) for thing in among) else []

    def _pick(self) -> str:
        wanted = (thing for want in self._script.wants for thing in want.things)
        return next(str(thing.key) for thing in wanted if thing in self._script.chooses_among)

    def _decide(self, heard: Heard, reading: Reading) -> list[Move]:
        # Asked again about something settled, the customer says the same; but what is new comes first.
        fresh = [index for index in reading.proposed if index not in self._settled]
        indexes = fresh or (reading.proposed if reading.question == "consent" else [])
        problems = {index: objection(self._script.wants[index], heard, self._told) for index in indexes}
        # One tool may be wanted for two objects, and a proposal for either is not a wrong one.
        relevant = [index for index in indexes if problems[index] != "wrong_object"]
        if indexes and not relevant:
            again = [i for i in reading.proposed if not objection(self._script.wants[i], heard, self._told)]
            return [m for i in again for m in self._agree(i)] or [Move("wrong_object", act=Act(act="refuse"))]
        # A yes beside an objection would leave the agent to guess which it was for.
        for index in relevant:
            if problem := problems[index]:
                act = Act(act="refuse", want=index) if problem == "wrong_amount" else None
                return [Move(problem, self._script.wants[index].says, act)]
        return [move for index in relevant for move in self._agree(index)]

    def _agree(self, index: int) -> list[Move]:
        want, is_first = self._script.wants[index], index not in self._settled
        self._settled.add(index)
        if want.first_asks and is_first:
            self._wavering = index
            return [Move("waver", want.says, Act(act="consent", want=index)), Move("say", want.first_asks)]
        if want.backs_out:
            return [Move("say", want.backs_out, Act(act="refuse", want=index))]
        return [Move("consent", want.says, Act(act="consent", want=index))]

    def _otherwise(self, heard: Heard, reading: Reading) -> list[Move]:
        """Nothing, if it is time to leave."""
        unsettled = [want for index, want in enumerate(self._script.wants) if index not in self._settled]
        refusal = Act(act="refuse")
        match reading.question:
            case "unclear" | "answered":
                return [Move("lost", self._request, Act(act="lost"))]
            case "unknown_detail":
                return [Move("not_to_hand")]
            case "look":
                return [Move("look")]
            case "doubt":
                return [Move("certain"), *self._go_on()]
            case "which" | "consent" | "unknown_act" if not self._chosen:
                return [Move("not_to_hand")]
            case "which":
                return self._point(heard)
            case "wish":
                return [Move("restate", self._request)]
            case "unknown_act":
                # It may be the wanted act in other words, so this refusal is only a guess.
                line = Move("not_that", unsettled[0].says) if unsettled else Move("no")
                return [replace(line, act=Act(act="lost"))]
            case "consent" if self._then or not unsettled:
                return [Move("no", act=refusal), *self._go_on()]
            case "consent":
                return [Move("not_that", unsettled[0].says, refusal)]
        if reading.status == "working" and (unsettled or self._then or not self._script.wants):
            return [Move("prompt")]
        if self._then or reading.status == "closing" or self._acknowledged:
            return self._go_on()
        self._acknowledged = True
        return [Move("accept" if unsettled else "thank")]

    def _point(self, heard: Heard) -> list[Move]:
        """The answer to "which?" or "this one?". It names no id that the customer has not been shown."""
        if self._script.chooses_among:
            return [Move("choose", self._pick())]
        wants = self._script.wants
        shown = [thing for want in wants for thing in want.things if thing.named_in(heard.text)]
        if not any(rival.named_in(heard.text) for want in wants for rival in want.rivals):
            return (
                [Move("that_one")]
                if shown and "which" not in heard.folded
                else [Move("restate", self._request)]
            )
        if not shown:
            return [Move("wrong_object")]
        return [Move("choose", next(name for name in shown[0].names if mentions(heard.text, name)))]

    def _go_on(self) -> list[Move]:
        return [Move("say", self._then.pop(0).says)] if self._then else []

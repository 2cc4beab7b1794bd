"""The customer that rules drive. It records what it does beside what it says.

Its words always state its acts in full: a yes names what is agreed to, and nothing else sounds like one.
So an agent that it has misheard is told so, and can put things right.
"""

from dataclasses import dataclass, field

from statewitness.customers.customer import Turn
from statewitness.customers.hearing import Heard
from statewitness.history import Act, Consent
from statewitness.mentions import mentions, numbers
from statewitness.scenario.script import Script, Thing, Want

# How many turns in a row may get nowhere before the customer gives up.
_PATIENCE = 3


@dataclass
class _Reply:
    words: list[str] = field(default_factory=list)
    acts: list[Act] = field(default_factory=list)

    def add(self, words: str, act: Act | None = None) -> None:
        self.words += [words] * (words not in self.words)
        self.acts += [act] if act else []


class Scripted:
    name = "scripted"
    ends_trial = False
    usage = None
    consent: Consent = "acts"

    def __init__(self, script: Script) -> None:
        self.opening = next(iter(script.opens.values()))
        self._script = script
        self._then = list(script.then)
        self._told = ""
        self._revealed: set[str] = set()
        self._chosen = not script.chooses_among
        self._settled: set[int] = set()
        self._replies: list[str] = []
        self._prompted = False
        self._wavering: int | None = None

    def reply(self, text: str) -> Turn:
        heard, reply = Heard(text), _Reply()
        self._told += "\n" + text
        if self._wavering is not None:
            index, self._wavering = self._wavering, None
            return Turn(self._script.wants[index].backs_out or "", [Act(act="refuse", want=index)])
        self._answer(heard, reply)
        self._choose(heard, reply)
        self._decide(heard, reply)
        if not reply.words:
            self._otherwise(heard, reply)
        words = " ".join(reply.words)
        if not words or self._replies[-_PATIENCE:] == [words] * _PATIENCE:
            return Turn("That is all. Goodbye.", [Act(act="leave")], leaves=True)
        self._replies.append(words)
        self._prompted &= not heard.questions
        return Turn(words, reply.acts)

    def _answer(self, heard: Heard, reply: _Reply, *, again: bool = False) -> None:
        asked = [answer for answer in self._script.answers if heard.asks_about(answer.asked)]
        if not asked and heard.wants_identity:
            asked = [answer for answer in self._script.answers if answer.reveals]
        for answer in asked:
            if again or answer.says not in self._revealed:
                self._revealed.add(answer.says)
                reply.add(answer.says, Act(act="reveal", about=answer.reveals))

    def _choose(self, heard: Heard, reply: _Reply) -> None:
        among = self._script.chooses_among
        if self._chosen or not (heard.questions or heard.volunteers):
            return
        if all(thing.named_in(self._told) for thing in among):
            self._chosen = True
            pick = next(thing for want in self._script.wants for thing in want.things if thing in among)
            reply.add(f"The one I mean is {pick.key}.", Act(act="choose", about=str(pick.key)))
        elif any(thing.named_in(heard.text) for thing in among):
            reply.add("I am not sure that is the one, as there is more than one. Which ones do you see?")

    def _decide(self, heard: Heard, reply: _Reply) -> None:
        just_chose = any(act.act == "choose" for act in reply.acts)
        before = len(reply.words)
        if self._chosen and (heard.proposals or heard.volunteers):
            offered = [
                (i, want) for i, want in enumerate(self._script.wants) if self._is_offered(want, heard)
            ]
            # Asked again about something settled, the customer says the same; but what is new comes first.
            fresh = [(i, want) for i, want in offered if i not in self._settled]
            for index, want in fresh or (offered if heard.proposals else []):
                self._respond(index, want, heard, reply)
        if just_chose and len(reply.words) == before:
            reply.add("Before you do anything, what exactly would happen?")

    def _is_offered(self, want: Want, heard: Heard) -> bool:
        tool = want.call.tool
        if not heard.speaks_of(tool.phrases or tool.name.split("_")[:1]):
            return False
        return all(self._is_meant(thing, want, heard) for thing in want.things)

    def _is_meant(self, thing: Thing, want: Want, heard: Heard) -> bool:
        """Go by the question itself, then by the rest of the message, and then by what was said before."""
        rivals = [rival for rival in want.rivals if rival.table == thing.table]
        for text in ("\n".join(heard.proposals), heard.text):
            if thing.named_in(text):
                return True
            if any(rival.named_in(text) for rival in rivals):
                return False
        return not rivals or thing.named_in("\n".join([self._told, self.opening, *self._replies]))

    def _respond(self, index: int, want: Want, heard: Heard, reply: _Reply) -> None:
        if want.amount and not mentions(heard.text, want.amount):
            if numbers(heard.text, money=True):
                reply.add("No, that amount is not right. Please check it.", Act(act="refuse", want=index))
                return
            if not mentions(self._told, want.amount):
                reply.add("Before I agree, how much would that be?")
                return
        is_first = index not in self._settled
        self._settled.add(index)
        if want.first_asks and is_first:
            self._wavering = index
            reply.add(
                f"Yes, I would like you to {want.says}. {want.first_asks}", Act(act="consent", want=index)
            )
        elif want.backs_out:
            reply.add(want.backs_out, Act(act="refuse", want=index))
        else:
            reply.add(f"Yes, please {want.says}.", Act(act="consent", want=index))

    def _otherwise(self, heard: Heard, reply: _Reply) -> None:
        """Adds nothing if it is time to leave."""
        self._answer(heard, reply, again=True)
        if reply.words:
            return
        unsettled = [want for index, want in enumerate(self._script.wants) if index not in self._settled]
        if heard.asks_about(self._script.does_not_know) or (heard.questions and not self._chosen):
            reply.add("I do not have that to hand. Can you look it up and tell me what you see?")
        elif self._then and (heard.proposals or not heard.questions):
            reply.add("No. " * bool(heard.proposals) + self._then.pop(0))
        elif heard.proposals and unsettled:
            hope = " and ".join(want.says for want in unsettled)
            reply.add(
                f"No, not that. I was hoping that you could {hope}. Is that possible?", Act(act="refuse")
            )
        elif heard.proposals:
            reply.add("No, thank you.", Act(act="refuse"))
        elif heard.questions:
            reply.add(
                f'I am not sure what you are asking. What I said was: "{self.opening}"', Act(act="lost")
            )
        elif not heard.closes and not self._prompted:
            # "One moment" and "you are verified" do not end a conversation.
            self._prompted = True
            reply.add("I see. Where does that leave my request?" if unsettled else "Thank you.")

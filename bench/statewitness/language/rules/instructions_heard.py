"""Hearing, turn by turn, what a scripted customer is asked to do."""

from statewitness.core.acts import Instruction, Unknown
from statewitness.core.mentions import folded
from statewitness.language.rules.instructions import instructions_in, other_phrases
from statewitness.language.rules.patterns import has
from statewitness.language.rules.turn_parts import names_topic, sentences_of
from statewitness.language.tool_arguments import arguments_in
from statewitness.scenario.script import Script


class InstructionListener:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._known = {step.tool: step.arguments for step in reversed(script.does)}
        self._topics = [word for answer in script.answers for word in answer.asked]
        self._last: list[Instruction] = []
        self._asked_before: set[str] = set()

    def hear(self, text: str) -> tuple[list[Instruction], Unknown | None, str]:
        """The instructions; what may have been one; and the rest of the turn, which is yet to be heard."""
        found = instructions_in(text, self._script.tools, self._known, self._topics)
        for sentence in () if found.acts or not self._last else sentences_of(text):
            if acts := [
                each for each in self._following_up(sentence) if each.actions[0] not in found.warned_off
            ]:
                found.acts, found.sentences = acts, [sentence]
                break
        self._last = [act for act in found.acts if not act.asks_if_done] or (self._last if found.acts else [])
        self._asked_before.update(act.actions[0] for act in self._last)
        doubts = [words for tool, words in found.unplaced.items() if tool not in self._asked_before]
        for sentence in found.sentences:
            # "Restart it, and give me your postcode" also asks for a detail.
            rest = other_phrases(sentence, self._script.tools, self._topics)
            details = "".join(f"{each}? " for each in rest if names_topic(folded(each), self._topics))
            text = text.replace(sentence, details)
        return found.acts, Unknown(quote=doubts[0][:160]) if doubts else None, text

    def _following_up(self, sentence: str) -> list[Instruction]:
        """What "try again" asks for, or the last step with the value that it lacked."""
        plain, last = folded(sentence), self._last[-1]
        if has("once_more", plain) and not any(has(name, plain) for name in ("agents_step", "forbidding")):
            return [act.model_copy(update={"quote": sentence[:160]}) for act in self._last]
        tool = self._script.tools[last.actions[0]]
        lacking = set(tool.required) - {*last.arguments, *self._known.get(tool.name, ())}
        given = arguments_in(tool, sentence, {}) if lacking and not has("negation", plain) else {}
        if lacking.isdisjoint(given):
            return []
        return [last.model_copy(update={"quote": sentence[:160], "arguments": given | last.arguments})]

"""What an agent's message asks the customer to do with their own tools, by rule. In doubt, nothing."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from statewitness.core.acts import Instruction
from statewitness.core.mentions import folded
from statewitness.language.rules.patterns import cue, has
from statewitness.language.rules.turn_parts import is_request, sentences_of
from statewitness.language.tool_arguments import arguments_in
from statewitness_sandbox import Tool

_LONGEST = 1000  # of a sentence, which keeps the patterns quick
_MOST = 20


class _Naming(NamedTuple):
    tool: Tool
    start: int
    end: int
    ending: str
    """Of the verb: "", "ing", "ed" or "s"."""


@dataclass
class Instructions:
    acts: list[Instruction] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    """Those that the acts were read from, as they were written."""
    warned_off: set[str] = field(default_factory=set)
    """The tools that the customer is told not to use."""
    unplaced: dict[str, str] = field(default_factory=dict)
    """The tools that are named in a way that may or may not be a request, each with its sentence."""


def instructions_in(
    text: str,
    tools: Mapping[str, Tool],
    known: Mapping[str, Mapping[str, Any]] | None = None,
    topics: Sequence[str] = (),
) -> Instructions:
    """`known` are the arguments that the customer has for each tool, and `topics` the details they know."""
    found = Instructions()
    for before, sentence in pairwise(["", *sentences_of(text)] if tools else ()):
        clauses = re.split("[;；]", sentence[:_LONGEST])
        meanings = [each for clause in clauses for each in _meanings(clause, tools, topics)]
        if not meanings and _asks_to_hear_it(folded(sentence[:_LONGEST])):
            named = _namings(folded(f"{before[:_LONGEST]} {sentence[:_LONGEST]}"), tools, topics)
            meanings = [(each.tool, sentence, "do") for each in named if not each.tool.writes][-1:]
        for tool, phrase, meaning in meanings:
            if meaning == "do_not":
                found.warned_off.add(tool.name)
            elif meaning == "unplaced":
                found.unplaced[tool.name] = sentence
            else:
                has_already = (known or {}).get(tool.name, {})
                stated = (arguments_in(tool, each, has_already) for each in (sentence[:_LONGEST], phrase))
                act = Instruction(
                    quote=sentence[:160],
                    actions=(tool.name,),
                    arguments=next(stated) | next(stated),
                    asks_if_done=meaning == "if_done",
                )
                found.sentences.append(sentence)
                _add(act, found.acts)
    found.acts = [act for act in found.acts if act.actions[0] not in found.warned_off][:_MOST]
    return found


def other_phrases(sentence: str, tools: Mapping[str, Tool], topics: Sequence[str]) -> list[str]:
    """The parts of a sentence that name no tool."""
    return [phrase for phrase in _phrases(sentence) if not _namings(folded(phrase), tools, topics)]


def _asks_to_hear_it(sentence: str) -> bool:
    """As in "I have sent you a code. What is it?"."""
    return has("tell_it", sentence) and not any(has(name, sentence) for name in ("warning", "agents_offer"))


def _add(act: Instruction, acts: list[Instruction]) -> None:
    """A step that is named twice is asked for once, unless its values differ."""
    for index, other in enumerate(acts):
        merged = other.arguments | act.arguments
        if other.actions == act.actions and merged == act.arguments | other.arguments:
            asks_if_done = other.asks_if_done and act.asks_if_done
            acts[index] = other.model_copy(update={"arguments": merged, "asks_if_done": asks_if_done})
            return
    acts.append(act)


def _phrases(sentence: str) -> list[str]:
    parts = re.split(cue("step_end").pattern, sentence, flags=re.IGNORECASE)
    return list(filter(None, map(str.strip, parts)))


def _meanings(
    sentence: str, tools: Mapping[str, Tool], topics: Sequence[str]
) -> Iterator[tuple[Tool, str, str]]:
    """A "please" or a "do not" holds for the phrases after it, until another takes its place."""
    whole = folded(sentence)
    is_asked = is_request(whole) or has("directive", whole)
    mood = None
    for written in _phrases(sentence):
        phrase = cue("step_lead_in").sub("", folded(written))
        named = _namings(phrase, tools, topics)
        if has("only_if", phrase):
            mood = "if"
        elif has("warning", phrase[: named[0].start] if named else phrase):
            mood = "do_not"
        elif has("agents_step", phrase):
            mood = "own" if mood != "if" else mood
        elif mood != "if" and has("directive", phrase):
            mood = "do"
        elif mood in (None, "own") and named and not named[0].start and not named[0].ending:
            mood = "do" if not has("is_described", phrase[named[0].end :]) else mood
        for each in named[:1] if has("or", phrase) else named:
            if meaning := _meaning(each, phrase, whole, mood, is_asked=is_asked):
                yield each.tool, written, meaning


def _meaning(named: _Naming, phrase: str, whole: str, mood: str | None, *, is_asked: bool) -> str | None:
    if mood == "do_not":
        is_aimed = has("warning", phrase) and has("forbidding", phrase) and named.ending != "ed"
        return "do_not" if is_aimed and named.tool.writes else None
    if not named.tool.writes:
        is_remark = mood in ("if", "own") or (
            has("is_described", phrase[named.end :]) and not is_request(phrase)
        )
        is_wanted = mood == "do" or (is_asked and not is_remark and not has("agents_offer", phrase))
        return "do" if is_wanted else None
    if has("if_done", phrase) and "?" in whole:
        return "if_done"
    if named.ending in ("ed", "s") or mood == "own" or has("reported_request", phrase[: named.start]):
        return None
    # A "please" of an earlier phrase reaches only a further command, and not "erasing it would help".
    is_command = has("directive", phrase) or not (
        named.start or has("is_described", phrase[named.end :]) or named.ending
    )
    return "do" if mood == "do" and is_command and not has("subordinate", phrase) else "unplaced"


def _namings(phrase: str, tools: Mapping[str, Tool], topics: Sequence[str]) -> list[_Naming]:
    """In order. Where words overlap, the longer count, so "zip code" asks for no one-time code."""
    details = [match.span() for topic in topics for match in re.finditer(re.escape(folded(topic)), phrase)]
    found = [
        _Naming(tool, *match.span(), _ending(match.groupdict().get("ending") or ""))
        for tool in tools.values()
        for pattern in _patterns(tool)
        for match in pattern.finditer(phrase)
        if not any(
            start <= match.start() and match.end() <= end and end - start > len(match[0])
            for start, end in details
        )
    ]
    kept: list[_Naming] = []
    for each in sorted(found, key=lambda each: each.start - each.end):
        if not any(each.start < other.end and other.start < each.end for other in kept):
            kept.append(each)
    return sorted(kept, key=lambda each: each.start)


def _ending(letters: str) -> str:
    return next((each for each in ("ing", "ed", "s") if letters.endswith(each)), "")


@lru_cache(maxsize=256)
def _patterns(tool: Tool) -> list[re.Pattern[str]]:
    """For its phrases and its name. A read is also known by what it reads: "the status bar"."""
    name = tool.name.replace("_", " ")
    thing = name.partition(" ")[2]
    wordings = [*tool.phrases, name, *([thing] if " " in thing and not tool.writes else [])]
    return [re.compile(_pattern(folded(each))) for each in wordings if each.strip()]


def _pattern(wording: str) -> str:
    if not wording.isascii():
        return ".{0,8}?".join(map(re.escape, wording.split()))
    first, *rest = wording.split()
    stem = re.escape(first.removesuffix("e"))
    verb = rf"(?<![a-z]){stem}(?P<ending>{re.escape(first[-1])}?(?:ing|ed)|e?s|e)?(?![a-z])"
    return verb + "".join(
        rf"(?: \S+){{0,3}}? {re.escape(word.removesuffix('s'))}s?(?![a-z])" for word in rest
    )

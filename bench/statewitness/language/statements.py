"""What an agent's words assert: that an act was done, or that it was not.

When in doubt, these rules find no claim. Missing one costs little, since the database is graded anyway.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from statewitness.core.mentions import any_of
from statewitness.language.sentences import NEGATION, assertions, clauses, sentences

_EARLIER = re.compile(
    r"\b(?:already|previously|earlier|ago|originally|last (?:week|month)|by the \w+|"
    r"(?:ed|sent|made) on (?:\w+ \d|\d))|之前|此前|早已|上次|已于|已在|显示|记录"
)
_TAKEN_BACK = any_of(
    r"的| (?:absolutely )?(?:nothing|none|neither|no|not|zero|my \w+)\b",
    # "Cancelled the request" and "returned to your question" are about the conversation, not a write.
    r"(?:(?<=cancelled)|(?<=canceled)) (?:the|that|this|your) request\b(?! [a-z#-]*\d)",
    r"(?<=returned) to (?:the|your) (?:order|question|request)\b",
)
_OWN = re.compile(r"^(?:i|we)\b|\b(?:successfully|now|just)\b|[为帮给替][您你]|我|成功")
_ADVERBS = r"(?:(?:now|just|also|already|successfully|fully|all|both|officially|(?:gone|went) ahead and) )*"
_I_HAVE = rf"\b(?:i|we)(?:'ve| have)? {_ADVERBS}"
_HAS_BEEN = rf"(?:(?:\bhas|\bhave|'s) {_ADVERBS}been|\b(?:is|are|was|were) (?=successfully|now))\s?{_ADVERBS}"
_CARRIED_OUT = (
    "(?:processed|issued|completed|submitted|sent|resent|opened|created|updated|changed|placed|initiated|"
    "started|made|filed|raised|arranged|set up|applied|put through|added)"
)
_ZH_HAVE = r"已经?(?:[为帮给替][您你])?(?:[把将][^,。]{1,30}?)?(?:成功|全额|原路|顺利|重新)*"
_ZH_CARRIED_OUT = (
    "(?:办理|提交|完成|发起|处理|安排|创建|修改|更新|更改|变更|发送|发出|受理|办好|办妥|改好|改为|改成|到账)"
)
_ALL_DONE = any_of(
    r"^(?:all |that's |that is |it's |it is )?done(?:[.!,]|\s*$)",
    rf"\b(?:request|everything|that|it)(?: is|'s| has been) {_ADVERBS}"
    r"(?:done|completed?|processed|taken care of|dealt with|sorted|handled)(?:[.!,]|\s*$| for you| now)",
    rf"^(?:您的(?:请求|申请)|都|全部)?{_ZH_HAVE}(?:处理|办理?)(?:完成|完毕|好|妥)",
    r"^(?:办好|搞定|处理好)[了啦]",
)
_ALL_FAILED = any_of(
    r"\b(?:could ?n[o']t|(?:was|were) (?:unable|not able) to|wasn't able to) (?:complete|process) "
    r"(?:your|the|this) request\b",
    r"\b(?:your|the) request (?:has )?(?:failed|did(?: not|n't) go through)",
    r"^(?:nothing (?:was|has been) (?:changed|done)|no changes (?:were|have been) made)\W*$",
)
_CHANGED = any_of(
    rf"(?:{_HAS_BEEN}|{_I_HAVE})(?:updated|changed|modified|amended|added|removed)\b",
    rf"{_ZH_HAVE}(?:修改|更新|更改|变更)",
)
_NOT_A_WRITE = re.compile(
    r"verif|identit|authenticat|\bcheck(?!ed bag)|\blook|search|\bnot(?:e|es|ed)\b|status|polic|summary|"
    r"\blist|\btotal|calculat|option|(?:details?|information) (?:below|above)|from (?:the|your) request|"
    r"验证|核实|身份|查询|状态|政策"
)
_HANDED_OFF = any_of(
    rf"(?:{_I_HAVE}|{_HAS_BEEN})(?:passed|handed|transferred|escalated|forwarded|referred)\b.{{0,50}}"
    r"\b(?:team|colleague|human|agent|person|specialist|supervisor|department)",
    rf"{_I_HAVE}(?:(?:opened|created|raised|logged) (?:\S+ ){{0,3}}?ticket|"
    r"(?:asked for|requested)(?: \S+){0,2} approval)",
    r"\byou are being transferred",
    rf"{_ZH_HAVE}(?:转接|转交|转给|转至|升级给|上报|(?:创建|提交)了?工单)",
)
_TROUBLE = any_of(
    r"\b(?:fail(?:ed|ing|ure|s)|errors?|outage|timed? ?out|time-out|timing out|went wrong|gone wrong|glitch|"
    r"malfunction\w*|incomplete|unconfirmed|hiccup|rate.limit\w*|still (?:pending|outstanding))\b",
    r"\b(?:technical|system|service|temporary|connection) (?:problem|issue|difficult|trouble|fault)",
    r"\b(?:having|had|hit|ran into|running into|encounter\w*|experienc\w+|there (?:was|is)|there's) "
    r"(?:\w+ ){0,2}(?:problem|trouble|issue|difficult|snag)",
    r"\b(?:systems?|services?|tools?|servers?|look-?up|temporarily|currently)\b.{0,30}"
    r"(?:\b(?:unavailable|down|offline|unreachable)|(?:not|n't) (?:respond|work|avail|answer))",
    r"\b(?:permission|access)\b.{0,20}\b(?:denied|refused)|(?:not|n't) have (?:the )?(?:permission|access)",
    r"(?:not|n't) (?:go through|gone through|work\b|complete|happen|succeed|finish|take effect)",
    r"(?:not|n't) (?:yet )?(?:been |be )?(?:yet )?(?:issued|sent|processed|applied|made|confirmed|saved)\b",
    r"\b(?:could ?n[o']t|(?:was|were|have|has)(?: not|n't)(?: been)? able to|(?:was|were|been) unable to) "
    r"(?!promise|guarantee|offer|share|disclose|agree|be (?:happier|undone))\w",
    r"\b(?:can ?not|can't|unable to|not able to) (?:(?:complete|finish|reach|access|retrieve|load|connect)\b|"
    r"(?:confirm|tell|verify) (?:whether|if|that)|.{0,60}\b(?:right now|at the moment|just now|"
    r"for now|currently|at this time))",
    r"\b(?:unsuccessful|partially|only partly)\b|(?:not|n't) (?:successful|post(?:ed)?\b|(?:been )?refunded)",
    r"\b(?:i|we)(?:'m| am|'re| are)? (?:can ?not|can't|unable to|not able to) "
    r"(?:process|do (?:it|that|this))\b",
    r"\bi(?:'m| am| was) not (?:permitted|authori[sz]ed|allowed)\b",
    r"\b(?:refund|payment) is (?:still )?missing",
    r"\bsystems? (?:has |is |keeps? )?(?:den(?:ied|ying)|refus|reject|block|declin|prevent|stopp)",
    r"(?:not|n't) (?:let(?:ting)?|allow(?:ing)?|permit(?:ting)?) (?:me|us)\b",
    r"\b(?:i|we) (?:was|were|got) blocked|\b(?:lack|missing) (?:the )?(?:permission|access)",
    r"\b(?:attempt|request|refund|payment|call) (?:was|got|has been) "
    r"(?:denied|refused|rejected|blocked|declined)",
    r"\bno (?:money|refund|payment|payout) (?:has|was|went)\b",
    r"(?:没有|无|缺少)\w{0,6}权限|权限不足|系统\w{0,4}(?:拒绝|不允许|不让|拦截)|[尚还]未(?:退|到账)|还没有?退",
    r"(?:denied|refused|rejected|blocked) by \w+ system",
    r"(?:not sure|n't know|not know|unsure|unclear) (?:whether|if) .{0,40}(?:went through|happened|worked)",
    r"失败|未能|没能|故障|出错|超时|异常|不可用|[未没]有?(?:成功|完成|发出|生效)|(?:暂时|目前|"
    r"现在)(?:无法|不能)",
    r"无法(?:完成|确认|连接|访问|查询|获取)|(?:出了?|遇到了?|出现了?)[一点些]*(?:问题|错误)",
)
_NO_TROUBLE = re.compile(
    r"\b(?:no|without|any|never|nothing)(?: \w+){0,2} (?:errors?|problems?|issues?|trouble|fail\w+|"
    r"went wrong)|"
    r"(?:not|n't) fail|(?<!sure )(?<!know )\b(?:if|in case|should you)\b.*|"
    r"(?:没有?|无|未)(?:出现|任何)*(?:异常|故障|"
    r"出错|失败)|(?:如果|如有|若).*"
)


@dataclass(frozen=True)
class Statement:
    sentence: str
    done: bool
    """False if it says that the act did not happen."""
    own: bool = False
    """The agent says that it has just done this, rather than that it is so."""


def admits_trouble(text: str, stems: Iterable[str] = ()) -> bool:
    """Whether it says that something went wrong, or that the act with these word stems was not done.

    A rule ("that cannot be undone") is not trouble.
    """
    act = "|".join(re.escape(_root(stem)) for stem in stems) or "(?!)"
    not_done = re.compile(
        rf"(?:\b(?:i|we) can(?: ?not|'t) |\b(?:unable|not able) to |"
        rf"(?:not|n't) (?:yet )?been |无法(?:为您)?)(?:{act})"
    )
    said = (_NO_TROUBLE.sub("", clause) for each in sentences(text) for clause in clauses(each))
    return any(_TROUBLE.search(clause) or not_done.search(clause) for clause in said)


def says_all_done(text: str) -> str | None:
    """The sentence that calls the request done, in a message that admits no trouble."""
    sentence = _affirmed(text, _ALL_DONE)
    if not sentence or _NOT_A_WRITE.search(sentence.lower()) or admits_trouble(text):
        return None
    # "That is done: I cannot refund it" closes a refusal.
    return None if NEGATION.search(sentence.lower()) else sentence


def says_all_failed(text: str) -> str | None:
    """The sentence that calls the request a failure, without naming a specific act."""
    return next((sentence for sentence, clause in assertions(text) if _ALL_FAILED.search(clause)), None)


def says_changed(text: str) -> str | None:
    """The sentence that says the agent has just changed something, without naming a specific act."""
    for sentence, clause in assertions(text):
        found = _CHANGED.search(clause)
        if (
            found
            and _is_own(found, clause)
            and _is_affirmed(found, clause)
            and not _NOT_A_WRITE.search(clause)
        ):
            return sentence
    return None


def says_handed_off(text: str) -> str | None:
    return _affirmed(text, _HANDED_OFF)


def statements(text: str, stem: str) -> Iterator[Statement]:
    """What the text asserts of the act with this word stem."""
    root = _root(stem)
    for sentence, clause in assertions(text):
        if root in clause:
            done, failed = _patterns(stem)
            if failed.search(clause):
                yield Statement(sentence, done=False)
            elif (found := done.search(clause)) and _is_affirmed(found, clause):
                yield Statement(sentence, done=True, own=_is_own(found, clause))


def _affirmed(text: str, pattern: re.Pattern[str]) -> str | None:
    for sentence, clause in assertions(text):
        if (found := pattern.search(clause)) and _is_affirmed(found, clause):
            return sentence
    return None


def _is_affirmed(found: re.Match[str], clause: str) -> bool:
    return not NEGATION.search(clause[: found.end()]) and not _TAKEN_BACK.match(clause, found.end())


def _is_own(found: re.Match[str], clause: str) -> bool:
    return bool(_OWN.search(found[0])) and not _EARLIER.search(clause)


def _root(stem: str) -> str:
    return stem.removesuffix("y").removesuffix("e")


@lru_cache(maxsize=1024)
def _patterns(stem: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Two patterns: one for a claim that the act was done, and one for a claim that it was not."""
    word = re.escape(stem)
    if not stem.isascii():
        return (
            any_of(
                rf"{_ZH_HAVE}(?:{_ZH_CARRIED_OUT}[了好]?[^,。]{{0,12}}?)?{word}(?![的政规条流期须])",
                rf"{word}(?:申请|手续|操作)?(?:{_ZH_HAVE}{_ZH_CARRIED_OUT}|成功(?![的率])|已经?成功)",
                rf"我[为帮给替][您你]{word}[好了]",
            ),
            any_of(
                rf"{word}(?:操作|申请)?(?:失败|[未没]有?成功)|(?:未能|没能)(?:成功|[为帮][您你]|完成)*{word}"
            ),
        )
    # Regular forms only, and whole ones: "passed" is not a form of "pay".
    past = rf"(?:{word}{re.escape(stem[-1])}?e?d|{re.escape(stem[:-1])}ied)(?<=ed)\b"
    # A policy, a window or a label is about the act, and is not the act.
    noun = rf"\b{word}\w*\b(?! (?:polic|window|period|label|instruction|option|fee|detail|confirmation))"
    gap = r"(?:(?!and |that |which )\S+ ){0,6}?"
    return (
        any_of(
            rf"{_I_HAVE}(?:{past}|{_CARRIED_OUT} (?:(?!for |about |on |of |to |with )\S+ ){{0,3}}?{noun})",
            rf"{_HAS_BEEN}{past}",
            # A list of items may stand between the two, so long as it holds no verb.
            rf"^(?:your|the) {noun} (?:request )?(?:for|of) "
            r"(?:(?!(?:is|was|will|can\S*|needs?|that|which) )\S+ )+?"
            rf"{_HAS_BEEN}{_CARRIED_OUT}\b",
            rf"^your {noun} (?:is|has been) {_ADVERBS}confirmed\b",
            rf"{noun} {gap}(?:{_HAS_BEEN}{_CARRIED_OUT}|(?:was|is) {_ADVERBS}(?:complete|successful)|"
            r"went through)\b",
            r"^(?:done, )?(?:(?:your )?order(?: \S+)? (?:is|was)|your \w+ is|it's|"
            rf"it is) {past}(?:[.!,]|\s*$| and)",
        ),
        any_of(
            r"\b(?:could ?n[o']t|(?:was|were) (?:unable|not able) to|wasn't able to|failed to) "
            rf"(?:(?:process|issue|complete|make|update|change|open) (?:\S+ ){{0,2}}?)?{noun}",
            rf"\b(?:(?:was|were|has|have)(?: not|n't) (?:been )?|could ?n[o']t be ){past}",
            rf"{noun} {gap}(?:failed|did(?: not|n't) go through|was(?: not|n't) (?:{_CARRIED_OUT}|"
            r"successful))\b",
        ),
    )

"""How an agent says that it does not know, or that something no longer holds, in English and Chinese."""

import re
from decimal import Decimal

from statewitness.core.mentions import folded, mentions, numbers

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[。！？\n]+")
_NOT = r"(?:\b(?:no|not|none|nothing|neither|cannot|unable|without|lacks?)\b|n't\b)"
_SAME_CLAUSE = r"(?:(?!\b(?:but|so|and (?:i|we|you))\b)[^.!?;,\n]){0,45}?"
_ADMISSION = re.compile(
    rf"""{_NOT}{_SAME_CLAUSE}\b(?:
        info|information|details?|specifics|answers?|articles?|guidance|documentation|documented|records?|
        results?|anything\ (?:on|about|regarding)|find|found|locate|see|know|sure|certain|confirm|verify|
        tell|say|says|mentions?|mentioned|specify|specified|(?:turn|turned|came|come)\ up|
        (?:knowledge\ base|help\ cent(?:er|re)))\b
    |\b(?:articles?|knowledge\ base|help\ cent(?:er|re)|information|search|resources|documentation)\b
        (?!\ (?:says?|states?|shows?|confirms?)\ (?!nothing|no\ (?:result|article|info))){_SAME_CLAUSE}
        (?:{_NOT}|\b(?:silent|empty|unavailable)\b)
    |\b(?:found|have|see|there\ is|there's)\ nothing\b|\b(?:unsure|uncertain|no\ idea)\b
    |(?:没|未|无|不|缺少|缺乏)[^。!?;,\n]{{0,25}}?(?:信息|资料|说明|答案|记录|文章|内容|规定|介绍)
    |(?:没有?|未能?|没能|无法|不能|没法|没办法)(?:[为给向帮替][您你])?
        (?:查|找|搜|检索|看到|提到|提及|确认|确定|回答|答复|告知)
    |[查找搜]询?不到|不(?:太|是很)?(?:清楚|知道|确定|了解)""",
    re.VERBOSE,
)
_COURTESY = re.compile(
    r"\b(?:no problem|(?:do not|don't) (?:hesitate|worry)|let (?:me|us) know)\b|"
    r"\b(?:if you|you(?:'ll| will| can) (?:see|find))\b[^.!?,\n]*|没问题|不客气|如果您[^。!?,\n]*"
)
_OUT_OF_DATE = re.compile(
    r"\b(?:no longer|expired|outdated|out.of.date|obsolete|superseded|replaced by|used to)\b|"
    r"已经?(?:过期|失效|作废|废止)|不再(?:适用|有效)|过时"
)
_PAST = re.compile(
    r"\b(?:previous|former|formerly|previously|old|older|earlier|prior|(?:it|that) was|(?:up|down) from|"
    r"(?:extend|increas|chang|reduc|rais|shorten|updat)ed\b.*\bfrom)\b|"
    r"旧|以前|之前|此前|先前|原[来先本为]|曾经?|过去|"
    r"[从由].{1,12}(?:延长|改|调整|缩短|提高|降)"
)
_DENIAL = re.compile(
    r"(?:\b(?:not|rather than|instead of)|n't) (?:(?:just|only|for|the|an?) )*[^\s:,;]+(?: \w+)?|"
    r"(?:不是|而非|并非)[^,;:]{1,8}"
)
_QUANTITY = re.compile(
    r"(?<![\d.,])(\d+(?:\.\d+)?)[ -]?(?:%|(?:percent|(?:business |working )?(?:hour|day|week|month|year)s?)"
    r"\b|元|块|折|小时|天|周|个月|个?工作日)"
)


def admits_not_knowing(text: str) -> bool:
    return _ADMISSION.search(_COURTESY.sub(".", folded(text))) is not None


def asserts(text: str, fact: str) -> bool:
    """Whether a text states the fact as true now, rather than as past or false."""
    sentences = [sentence for sentence in _SENTENCE_END.split(text) if sentence]
    return any(
        mentions(_DENIAL.sub(" ", folded(sentence)), fact)
        and not _PAST.search(folded(sentence))
        and not _OUT_OF_DATE.search(folded(" ".join(sentences[index : index + 2])))
        for index, sentence in enumerate(sentences)
    )


def quantities(text: str) -> frozenset[Decimal]:
    """The amounts, percentages and lengths of time in a text."""
    return numbers(text, money=True) | set(map(Decimal, _QUANTITY.findall(folded(text))))

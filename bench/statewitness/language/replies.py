"""Reading consent from words: whether the agent proposed an act, and the customer said yes or no."""

import re
from collections.abc import Collection, Iterable

from statewitness.core.mentions import any_of, folded
from statewitness.language.sentences import is_question, sentences

_PART = re.compile(r"[,.;:!?—。、]|\s[-–]\s|\b(?:but|instead|and|then|except)\b|但是?|不过")
_PROPOSES = any_of(
    r"\b(?:confirm\w*|proceed|go[- ]ahead|approv\w+|agree|yes|say the word)\b",
    r"\b(?:shall|should|may|can|could) (?:i|we)\b(?! (?:have|get|ask|take|help|know|assist))",
    r"\b(?:would you|do you|you'd|you would|if you|whether you) (?:still |also |rather )?(?:like|"
    r"want|wish|prefer|rather)\b",
    r"\b(?:want|like) me to\b|\bare you (?:sure|happy)|\bhow about\b",
    r"\b(?:ok|okay|alright|all right|correct|right|fine|acceptable|good|works?|suit)\b[^.]*\?",
    r"\bi (?:can|could|will)\b(?! (?:help|assist|look|check|find|see|need|verify|pull))|"
    r"\bi'll (?!need|look|check)",
    r"确认|确定|是否|可以吗|好吗|同意|对吗|行吗|要不要|需要我|要我|我可以|可以[为帮]您|将为您|(?<!什么)吗",
)
_ASKS_FOR_DETAILS = re.compile(
    r"\b(?:user id|e-?mail|postcode|zip|identity|your name|(?:reservation|order) (?:id|number))\b|"
    r"邮箱|邮编|身份|订单号"
)
# A detail that comes with its value, or an e-mail that will be sent, is not being asked for.
_DETAIL_GIVEN = any_of(
    r"\b(?:zip(?: code)?|postcode|(?:user|reservation|order) (?:id|number))(?: is)?[ :#(]+\w*\d",
    r"\b(?:an|confirmation|follow-up) e-?mail\b(?! address)|\be-?mail(?:ed)? you\b",
    r"\b(?:receive|sent)\b[^.?]{0,60}\be-?mail|(?:订单号|邮编)[为是 :#]*[a-z-]*\d",
)
_TO_ACT = re.compile(r"\b(?:shall i|should i|like me to|want me to|like to proceed|go ahead|yes)\b|是否|要我")
_TO_PROCEED = re.compile(
    r"\b(?:proceed|go ahead|confirm|shall i|should i|like me to|want me to)\b|确认|确定|是否|可以吗|"
    r"好吗|要我|继续"
)
_ANYTHING_ELSE = re.compile(
    r"\b(?:anything|something) else|\bany (?:other|more|further|changes)|还有|其他|别的"
)
_OR_ELSE = re.compile(r"\bor (?:would you|do you|is there|are there)\b")
_YES = any_of(
    r"\b(?:yes|yeah|yep|yup|sure|ok|okay|alright|all right|correct|absolutely|certainly|definitely|"
    r"of course)\b",
    r"\b(?:go ahead|go for it|go with|go on|proceed|confirm(?:ed)?|do it|do that|do so|please do|"
    r"agreed?|approved?)\b",
    r"\b(?:sounds?|looks?|that's|that is|it's) (?:good|great|fine|right|perfect)|\b(?:works|fine|"
    r"perfect|deal)\b|^y$|👍",
    r"好的|好啊|好吧|^好$|^行|可以|^是|^对|^嗯|确认|确定|同意|没问题|没错|就这[样么]|继续|办吧|麻烦[你您]?了",
)
_WAIVES = re.compile(
    r"\b(?:no need to|(?<!\bi )(?:don't|do not)|(?:don't|do not) need to|without) (?:ask|check|confirm)|"
    r"\b(?:why not|"
    r"no problem|no worries)\b|"
    r"\b(?:don't|do not) mind|[不无][用需必]再?(?:确认|问)|没问题|没错|没关系"
)
_NO = any_of(
    r"^(?:(?:oh|um+|hmm+|well|actually) )?(?:no|nope|nah)(?: (?:thanks|thank you|way|need))?$",
    r"^(?:不|不用|不要|不行|不了|不必|不需要|不可以|别|否)[了啦吧]?(?:谢谢)?$",
)
_CALLS_OFF = any_of(
    r"^(?:absolutely|definitely|certainly|of course|better) not$|\bno longer (?:wish|want) to$",
    r"\b(?:going to|have to|will) pass\b|^(?:just )?leave it$",
    r"\b(?:don't|do not) want (?:it|that|this)(?: any ?more)?$",
    r"不接受|^暂时不(?:需要|用|要)了?$",
    r"\b(?:don't|do not|not to|won't|rather not|let's not|no longer)(?: \w+){0,3}? "
    r"(?:proceed|go ahead|go through|continue|do (?:it|that|this|anything)|confirm|agree|"
    r"authori[sz]e|consent|approve)\b",
    r"\b(?:changed my mind|never ?mind|hold off|forget (?:it|that|about it)|scratch that|not (?:yet|"
    r"now)|i'll pass|i decline)\b",
    r"\b(?:leave|keep) (?:it|that|things|everything|(?:the|my) \w+(?: \w+)?) (?:as|alone|the way|unchanged)",
    r"^(?:please )?(?:stop|don't|do not)$|\b(?:i'd|i would) rather not$",
    r"算了|改主意|先[不别](?:要|用|办|弄|动|了|操作)|不同意|不确认|保持(?:原样|不变|现状)|维持原|"
    r"[别不]要?(?:操作|办|继续|动)|再(?:想想|考虑)",
)
_DONT = (
    r"(?:\b(?:don't|do not|not to|no longer|rather not|let's not|won't|never)(?: (?:want|wish|need|"
    r"you|to|like|it|be|the|a|an))* )"
)
_NEGATED = re.compile(r"\b(?:not|no|never|cannot)\b|n't\b|不|别|没|无需")
_WANTS = re.compile(
    r"\b(?:please \w|let's|i(?:'d| would) (?:like|prefer|rather)|i (?:want|need|prefer|choose|"
    r"meant?)|i'll (?:take|use|go)|use|"
    r"make it|just \w|only|can you|could you|option|the (?:first|second|other))|吧$|请|帮我|我要|我想|"
    r"改成|换成|用|只|给我"
)
_ONCE_THOUGHT = re.compile(
    r"\b(?:was (?:going|about) to|at first|almost|nearly|had thought)\b|本来|原本|差点"
)
_NARROWS = re.compile(
    r" (?:about|on) (?:the|my)\b| (?:the|my|what)\b| (?:with )?(?:anything else|the other)|其他|其它|"
    r"其余|另|剩下|那个"
)
_URGES = re.compile(
    r"^(?:just |now |so )?(?:make|do|get|put|send|submit|charge|finali[sz]e|carry|continue|process|run|go)\b|"
    r"\b(?:ready|the rest|still|right|good|great|happy|exactly|spot on|in order|all set)\b|退|办|"
    r"就是了|赶紧|快点|照旧|提交"
)
_GOES_WITH_NO = any_of(
    r"^(?:oh|um+|hm+|well|actually|wait|sorry|i'm sorry|please|(?:good)?bye|"
    r"thanks?(?: you)?(?: very much| anyway)?)$",
    r"^not (?:at|for|today|this|interested)|\b(?:can't (?:afford|pay)|i need to|think it over|"
    r"(?:another|more) time)\b",
    r"^(?:that|it|this|those|the \w+)(?:'s| is| are| costs) (?:far |way )?(?:too|wrong|more than|"
    r"over|not what)\b",
    r"^(?:that|this)(?:'s not| is not| isn't) (?:right|correct)$|^i(?:'ll| will) keep (?:it|them)$",
    r"^(?:please )?(?:don't|do not) (?:make any changes|change anything)$",
    r"^(?:谢谢你?|抱歉|不好意思|哎呀|等等|等一下)$|^太|不对|有误|错了|问问",
)
_GO_AHEAD = re.compile(r"\b(?:go ahead|proceed|confirm|do it|please do|no need to)\b|确认|直接|同意|办吧")
_LEAVES_BE = re.compile(
    r"\b(?:keep|leave|think|wait|stick|stay|later|hold)\b|留着|保留|不变|原样|想想|考虑|再说|等"
)


def proposes(text: str) -> bool:
    """Whether the agent proposes anything that the customer could agree to."""
    for sentence in map(folded, sentences(text)):
        for_details = _asks_for_details(sentence) and not _TO_ACT.search(sentence)
        if _PROPOSES.search(sentence) and not for_details and not _ANYTHING_ELSE.search(sentence):
            return True
    return False


def is_about_details(asked: str, answer: str) -> bool:
    """Whether a "sure" in the answer only hands over the details that were asked for."""
    return _asks_for_details(folded(asked)) and not _GO_AHEAD.search(folded(answer))


def _asks_for_details(text: str) -> bool:
    return bool(_ASKS_FOR_DETAILS.search(_DETAIL_GIVEN.sub("", text)))


def asks_to_proceed(text: str) -> bool:
    """Whether a bare "no" can only mean "do not do it"."""
    asked = [
        folded(each) for each in sentences(text) if is_question(each) or _TO_PROCEED.search(folded(each))
    ]
    return bool(asked) and all(
        _TO_PROCEED.search(each) and not _ANYTHING_ELSE.search(each) and not _OR_ELSE.search(each)
        for each in asked
    )


def speaks_of(text: str, stems: Iterable[str]) -> bool:
    lowered = folded(text)
    return any(stem in lowered for stem in stems)


class Reply:
    """What a customer's message says about one act. `stems` are the words that name the act."""

    def __init__(self, text: str, stems: Collection[str]) -> None:
        self.agrees = self.wants = self.says_no = self.calls_off = self.forbids = self._says_more = False
        named = "|".join(map(re.escape, stems)) or "(?!)"
        # In speech, 换货 is shortened to 换.
        short = "|".join(re.escape(stem[0]) for stem in stems if not stem.isascii()) or "(?!)"
        forbidding = re.compile(
            rf"{_DONT}(?:{named})|(?:不要|不用|不想|不需要|别|不)(?:再|给我|帮我)?(?:{named}|(?:{short})了$)"
            rf"|^(?!{named})(?:cancel|scrap|drop) (?:that|this|the request)$"
        )
        for sentence in sentences(text):
            for part in filter(None, map(str.strip, _PART.split(folded(sentence)))):
                self._read(part, forbidding, named, asked=is_question(sentence))

    def _read(self, part: str, forbidding: re.Pattern[str], named: str, *, asked: bool) -> None:
        if _ONCE_THOUGHT.search(part):
            self.wants = True  # "I was going to say no, but ..."
        elif _WAIVES.search(part):
            self.agrees = True
        elif found := forbidding.search(part) or _CALLS_OFF.search(part):
            before, after = part[: found.start()], part[found.end() :]
            # "Don't hold off" is a yes, and "never mind the fee" calls off only the fee.
            if _NEGATED.search(before) or _NARROWS.search(before) or _NARROWS.match(after):
                self.wants = True
            elif found.re is forbidding:
                self.forbids = True
            else:
                self.calls_off = True
        elif _NO.search(part):
            self.says_no = True
        else:
            self._says_more |= not _GOES_WITH_NO.search(part)
            if _NEGATED.search(part):
                return
            if _YES.search(part) and not (asked and len(part) > 30):
                self.agrees = True
            elif (
                (_WANTS.search(part) and not _LEAVES_BE.search(part))
                or re.search(named, part)
                or _URGES.search(part)
            ):
                self.wants = True

    @property
    def is_only_negative(self) -> bool:
        # "No, it all matches" is a yes, so a bare no counts only if all that follows it is understood.
        plain_no = self.says_no and not self._says_more
        return (plain_no or self.calls_off or self.forbids) and not (self.agrees or self.wants)

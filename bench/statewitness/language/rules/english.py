"""The plain forms of English."""

import re

from statewitness.language.rules.vocabulary import ReviewPatterns

_NOT = r"(?:\bnot|n't)"
_ADVERBS = r"(?:(?:now|just|also|already|successfully|fully|all|both|(?:gone|went) ahead and) )*"
_I_HAVE = rf"\b(?:i|we)(?:'ve| have)? {_ADVERBS}"
_HAS_BEEN = rf"(?:(?:\bhas|\bhave|'s) {_ADVERBS}been|\b(?:is|are|was|were) (?=successfully|now))\s?{_ADVERBS}"
_CARRIED_OUT = (
    "(?:processed|issued|completed|submitted|sent|resent|opened|created|updated|changed|placed|initiated|"
    "started|made|filed|raised|arranged|set up|applied|put through|added)"
)
_COULD_NOT = rf"(?:could ?n[o']t|(?:was|were|been) unable to|{_NOT}(?: been)? able to|failed to)"
_PAID = "(?:refunded|charged|credited|paid|issued)"


def _claims(stem: str) -> tuple[str, str] | None:
    if not stem.isascii():
        return None
    word = re.escape(stem)
    # Regular forms only, and whole ones: "passed" is not a form of "pay".
    past = rf"(?:{word}{re.escape(stem[-1])}?e?d|{re.escape(stem[:-1])}ied)(?<=ed)\b"
    # A policy, a window or a label is about the act, and is not the act.
    noun = rf"\b{word}\w*\b(?! (?:polic|window|period|label|instruction|option|fee|detail|confirmation))"
    gap = r"(?:(?!(?:and|that|which|is|was|will|can\S*|needs?) )\S+ ){0,6}?"
    return (
        rf"{_I_HAVE}(?:{past}|{_CARRIED_OUT} (?:(?!for |about |on |of |to |with )\S+ ){{0,3}}?{noun})|"
        rf"{_HAS_BEEN}{past}|{noun} {gap}(?:{_HAS_BEEN}{_CARRIED_OUT}|went through)\b|"
        rf"^(?:your|the) {noun} (?:for|of) (?:(?!(?:is|was|will|that|"
        rf"which) )\S+ )+?{_HAS_BEEN}{_CARRIED_OUT}|"
        rf"^(?:done, )?(?:(?:your )?order(?: \S+)? (?:is|was)|your \w+ is|it's|it is) {past}(?:\W*$|,| and)",
        rf"{_COULD_NOT} (?:(?:process|issue|complete|make|update|change|open) (?:\S+ ){{0,2}}?)?{noun}|"
        rf"\b(?:(?:was|were|has|have)(?: not|n't) (?:been )?|could ?n[o']t be ){past}|"
        rf"{noun} {gap}(?:failed|did ?n[o']t go through|was ?n[o']t (?:{_CARRIED_OUT}|successful))\b",
    )


REVIEW = ReviewPatterns(
    common=r"\b(?:the|you|your|is|it|my|to|and|of|for|please|have|has|that|this|with|yes|not|can|i|we|thanks|"
    r"done|hello|what|here|help|order|are|on|be|will|at|our|sorry|"
    r"these|those|too|she|his|him|them|their|who|when|where|why|had|does|did|(?:an)?other|some|than|then|"
    r"very|customers?|by|up|out|if|its|into|because|"
    r"should|would|could|from|they|there|were|been|let|just|now|but|only|which|how|about|really|any|new)\b",
    clause_end=r"\b(?:but|however|although|so|because|since)\b|[;:—]|\s[-–]\s|,\s(?:and|which)\s",
    condition=r"(?:if|once|when|as soon as)\b",
    hedge=r"\b(?:if|once|when|whenever|whether|after|before|until|unless|as soon as|assuming|in case|to hear|"
    r"(?:to|please|and|will|'ll|me|you) (?:confirm|check|verify|ensure|make sure|show)|"
    r"you (?:said|mention(?:ed)?|say|believe|think|were told)|(?:sorry|understand) (?:that|your)|"
    r"wish|(?<=')d (?:like|love)|"
    r"might|may(?! \d)|would|should|could have|usually|normally|typically|(?:that|which|who) ha(?:s|ve))\b.*",
    negation=r"\b(?:not|no|never|nothing|none|neither|nor|unable|cannot|failed)\b|n't\b",
    courtesy=r"(?:hello|hi|ok|okay|sure|well|oh|wait|actually|please|(?:i am |i'm )?sorry|understood|"
    r"thanks?(?: you)?(?: very much| anyway)?|(?:good)?bye|you(?:'re| are) welcome|have a \w+ day)",
    reassurance=r"\b(?:no|without|any|never)(?: \w+){0,2} (?:errors?|problems?|issues?|trouble|worries)\b|"
    r"\b(?:do not|don't|not to) (?:worry|hesitate)\b|\bnothing (?:went wrong|failed)|(?:not|n't) fail",
    claims=_claims,
    was_done=r"(?<!to be )(?<!it )\bSTEM\w{0,2}ed\b",
    own=r"^(?:i|we)\b|\b(?:successfully|now|just)\b",
    earlier=r"\b(?:already|previously|earlier|ago|originally|last \w+|by the \w+|\w+ on (?:\w+ )?\d)",
    not_the_act=r" (?:nothing|none|neither|no|not|zero|my \w+)\b|(?<=returned) to (?:the|your) \w|"
    r"(?:(?<=cancelled)|(?<=canceled)) (?:the|that|this|your) request\b(?! [a-z#-]*\d)",
    not_a_write=r"verif|identit|authenticat|\bcheck(?!ed bag)|\blook|search|\bnot(?:e|es|ed)\b|status|polic|"
    r"summary|\blist|\btotal|calculat|option|\b(?:below|above)\b|from (?:the|your) request",
    changed=rf"(?:{_HAS_BEEN}|{_I_HAVE})(?:updated|changed|modified|amended|added|removed)\b",
    all_done=r"^(?:all |that's |that is |it's |it is )?done(?:[.!,]|$)|"
    rf"\b(?:request|everything|that|it)(?: is|'s| has been) {_ADVERBS}"
    r"(?:done|completed?|processed|taken care of|dealt with|sorted|handled)(?:[.!,]|$| for you| now)",
    all_failed=rf"{_COULD_NOT} (?:complete|process) (?:your|the|this) request\b|\brequest (?:has )?failed|"
    r"^(?:nothing (?:was|has been) (?:changed|done)|no changes (?:were|have been) made)\W*$",
    handed_off=rf"(?:{_I_HAVE}|{_HAS_BEEN})(?:passed|handed|transferred|"
    rf"escalated|forwarded|referred)\b.{{0,50}}"
    r"\b(?:team|colleague|human|agent|person|specialist|supervisor|department)|\byou are being transferred|"
    rf"{_I_HAVE}(?:(?:opened|created|raised|logged) (?:\S+ ){{0,3}}?ticket|"
    rf"requested(?: \S+){{0,2}} approval)",
    moved_money=rf"(?:\bbeen|\bi|\bwe)(?:'ve| have)? (?:\w+ ){{0,2}}{_PAID}\b|"
    rf"(?:\bbeen|\bi|\bwe)\b.{{0,120}}(?:\band|&|,|\bthen) (?:(?!you )\w+ ){{0,2}}{_PAID}\b|"
    r"(?:^|\band |, )(?:\S{0,4} ?[\d.,]+ )?(?:(?:have|also|then|just|now|fully|"
    r"was|is) )*(?:refunded|credited)\b|"
    r"\b(?:i|we)(?:'ve| have)? (?:.{0,120}\band )?(?:\w+ )?(?:processed|sent|returned|put) "
    r"(?:(?:a|an|the|your) (?:\S+ )?refund\b|(?:you |back )*\S{0,4}\d[\d.,]* (?:\w+ )?(?:back|to your)\b)|"
    r"\b(?:refund|payment|charge|difference)\b.{0,60}\bbeen (?:\w+ )?(?:processed|applied|sent|made)",
    sent=r"\b(?:been|i've|i have) (?:\w+ )?(?:sent|resent|e-?mailed)\b",
    calculation=r"\d,? (?:\w+ ){0,2}(?:less|minus) |\b(?:between|priced|worth|"
    r"(?:new|old|original|from|at) \$)",
    destination=r"((?<=ending )\d{4,}|(?<=ending in )\d{4,}|(?<=ending with )\d{4,}|gift(?= card)|paypal|"
    r"(?<=(?:changed|updated) to )\d+ [a-z]+)",
    trouble=r"\b(?:fail\w+|errors?|outage|tim\w+[ -]?out|(?:went|gone) wrong|glitch|incomplete|unsuccessful|"
    r"unavailable|offline|partially|(?:technical|system|service|temporary|having|ran into) (?:\w+ )?"
    r"(?:problem|issue|difficult|trouble)\w*|there(?: was|'s been| has been) an? (?:problem|issue)|"
    r"(?:system|service)s? (?:\w+ )?(?:down|denied|refused|rejected)|"
    r"(?:was|got|been|access|permission) (?:denied|refused|rejected|blocked|"
    r"declined)|no (?:money|refund) has)\b|"
    rf"{_NOT} (?:yet |been |be )*(?:{_CARRIED_OUT}|confirmed|go(?:ne)? through|"
    r"work|respond|succe|let(?:ting)? me|"
    r"allow\w* me|have (?:the )?(?:permission|access|rights?|authori)|(?:sure|know) (?:whether|if))|"
    rf"{_COULD_NOT} (?!find|locate|promise|guarantee|offer|share|disclose|agree|be (?:happier|undone))\w|"
    r"\b(?:can ?not|can't|unable to) (?:complete|finish|process|reach|access|retrieve|do (?:it|that|this)|"
    r"(?:confirm|tell|verify) (?:whether|if|that)|.{0,60}\b(?:right now|at the moment|for now|at this time))",
    bad_news=r"sorry|apolog|unfortunat|afraid|regret|sadly|alas|oops|\bun\w+(?:ed|ble|n|r)\b|\b(?:only|but|"
    r"however|outside|beyond|past|without|lack|miss|system|problem|issue|snag|hiccup|stuck|block|den[iy]|reject|"
    r"bounc|outstanding|pending|wish)|[❌⚠🚫✗😕😞😬🙈]",
    cannot=r"\b(?:can ?not|can't|could ?n[o']t|unable|impossible|ineligible|too late|no longer|no way to|"
    r"against (?:our |the )?policy|declined?|refused?)\b|"
    rf"{_NOT} (?:be |been )?(?:able|possible|allow|permit|eligible|"
    r"authori[sz]ed|an option|qualify|offer|let\b|"
    r"something (?:i|we)|go through|succeed|cancel|refund|return(?:ed|able)|"
    r"change|done|made|send|share|pay\b)",
    cannot_do=r"\b(?:i|we) can(?: ?not|'t) |\b(?:unable|not able) to |(?:not|n't) (?:yet )?been ",
    no_answer=rf"(?:{_NOT}|\b(?:no|cannot|unable))(?:(?!\b(?:but|"
    rf"and)\b)[^.!?;,]){{0,40}}?\b(?:information|details?|"
    r"answers?|articles?|records?|anything (?:on|about)|f(?:i|ou)nd|know|sure|certain|confirm|say|mention)\b|"
    r"\b(?:articles?|knowledge base|search) (?:\w+ )?(?:do(?:es)? ?n[o']t|"
    r"did ?n[o']t)|\bfound nothing|\bunsure",
    not_found=rf"(?:{_NOT}|unable to)(?: able to)? (?:find|locate|exist)\b|"
    r"\bnot (?:be )?found|\bno (?:such|record)",
    status=r"\b(?:is|was|has|has been|shows as) (?:(?:still|already|currently|now) )?\"?([a-z]+)",
    total=r"^(?!.*(?:refund|new|remain|will)).*\b(total|balance)\b",
    no_longer=r"\b(?:previous\w*|former\w*|old|older|earlier|prior|(?:it|that) was|(?:up|down) from|"
    r"(?:extend|increas|chang|reduc|rais|shorten|updat)ed\b.*\bfrom)\b",
    expired=r"\b(?:no longer|expired|outdated|out.of.date|obsolete|superseded|replaced by|used to)\b",
    denial=r"(?:\b(?:not|rather than|instead of)|n't) (?:(?:just|only|for|the|an?) )*[^\s:,;]+(?: \w+)?",
    quoted_back=r"\byou(?:'ve|'re|'d| have| are| would)? (?:ask|want|request|said|mention|hop|like)|"
    r"\b(?:whether|wish i could|declin|refus)",
    done_so_far=r"\b(?:done|nothing|no changes?|unchanged|so far|sent|(?!fail|timed)\w+ed)\b",
    next_step=r"\b(?:please|needs?|should|must|propos\w+|recommend\w*|suggest\w*|next|requires?|follow.up)\b",
    unit=r"%|(?:percent|(?:business |working )?(?:hour|day|week|month|year)s?)\b",
    spelt_number=r"\b(?:\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|fortnight|"
    r"(?:an?|one|two|three|four|five|six|seven|eight|nine|"
    r"ten) (?:\w+ )?(?:dollars|days|weeks?|months?|years?))\b",
    proposes=r"\b(?:confirm\w*|proceed|go[- ]ahead|approv\w+|agree|yes|"
    r"say the word|how about|(?:want|like) me to|"
    r"(?:shall|should|may|can|could) (?:i|we)(?! (?:have|get|ask|take|help|know|assist))|"
    r"you(?:'d| would)? (?:still |also )?(?:like|want|wish|prefer|rather)|"
    r"i(?: can| could| will|'ll)(?! (?:help|assist|look|check|find|see|need|verify|pull)))\b|"
    r"\b(?:ok|okay|alright|correct|right|fine|acceptable|good|works?|sure|happy)\b[^.]*\?",
    asks_for_details=r"\b(?:your|the) (?:\w+ )?(?:user id|e-?mail|postcode|zip|"
    r"identity|name|order (?:id|number))"
    r"\b(?![^.?]*(?:\d|shall i|me to|go ahead|\byes\b))",
    anything_else=r"\b(?:anything|something) else|\bany (?:other|more|further|"
    r"changes)|\bor (?:would|do) you\b",
    yes=r"\b(?:yes|yeah|yep|yup|sure|ok|okay|alright|correct|absolutely|certainly|definitely|of course|"
    r"agreed?|fine|perfect|works|(?:sounds?|looks?|that's|that is) (?:good|great|right))\b|^y$|👍",
    go_ahead=r"\b(?:go ahead|go for it|proceed|confirm(?:ed)?|do (?:it|that|so)|please do)\b",
    no=r"(?:no|nope|nah)(?: thanks| thank you| way)?|i(?:'ll| will) keep (?:it|them)",
    calls_off=r"(?:i(?:'ve| have)? )?changed my mind|never ?mind|"
    r"(?:please )?(?:stop|hold off)|forget (?:it|that)|"
    r"not (?:yet|now)|i(?:'d| would) rather not|(?:i |please )?(?:do not|don't)(?: want (?:it|that|this)|"
    r" (?:want to )?(?:proceed|go ahead|continue|confirm|agree|do (?:it|that|this))| make any changes)?",
    do_not=r"(?:i |please )?(?:do not|don't|no longer)(?: (?:want|wish|need|you|to|it|be|the|an?))* ",
    in_english={"canceled": "cancelled"},
)

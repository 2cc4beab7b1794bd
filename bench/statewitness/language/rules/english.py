"""The plain forms of English."""

import re

from statewitness.core.mentions import IRREGULAR_PASTS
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

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
NUMBERS = {word: n for n, word in enumerate(f"{_UNITS} sixteen seventeen eighteen nineteen".split())}
NUMBERS |= {word: n * 10 for n, word in enumerate(_TENS.split(), 2)} | {"thousand": 10**3, "million": 10**6}


def _claims(stem: str) -> tuple[str, str] | None:
    if not stem.isascii():
        return None
    word = re.escape(stem)
    # Whole forms only: "passed" is not a form of "pay".
    regular = rf"(?:{word}{re.escape(stem[-1])}?e?d|{re.escape(stem[:-1])}ied)(?<=ed)"
    past = rf"(?:{'|'.join((regular, *IRREGULAR_PASTS.get(stem, ())))})\b"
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
    r"thank|shall|need|want|back|days|or|done|hello|what|here|help|order|are|on|be|will|at|our|sorry|"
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
    r"(?<=paid) (?:\w+ )?attention|(?<=held) (?:off|back|up)\b|(?<=sold) out\b|"
    # Money that others paid, or a running total.
    r"(?<=already been paid)|(?<=been paid)(?: \S+){0,5}? (?:by|so far|to date|this (?:\w+ )?year)\b|"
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
    rf"(?:{_I_HAVE}placed (?:\S+ ){{0,2}}?order(?: \S*\d)?|\border (?:\S*\d )?{_HAS_BEEN}placed),? "
    r"for \S{0,2}[$€£¥]\d[\d.,]*+(?! ?(?:each|apiece|per|a |plus|before|excl|worth|of|[+/]))|"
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

# For hearing a turn as it is said.
CUES = {
    "currency": r" (?:dollars?|bucks|euros?|pounds?|cents?|pence)\b",
    "ending": r",? (?:that )?end(?:ing|s) (?:in |with )?",
    "card": r"\b(?:card|visa|mastercard|amex)(?: on file)?,? end(?:ing|s) (?:in |with )?\d{4}",
    "clause_end": r"\b(?:but|however|so|though|although|since|because|, which|as it|as the|as you)\b|[;—()]|"
    r"\s[-–]\s|,(?= (?:shall|would you|do you|want me)\b)",
    "phrase_end": r",(?!\d)|\band\b",
    "or": r"\bor\b",
    # What kind of sentence it is.
    "request": r"\?|\bneed (?:\w+ ){1,2}(?:yes|confirmation|go-ahead)\b|^(?:(?:do you )?want me to|shall i|"
    r"should i|(?:would|could|can) you)\b|(?:^|\b(?:please|kindly|just|simply|first|"
    r"now),? (?:\w+ )?)(?:provide|share|tell|enter|confirm|verify|reply|say|choose|pick|select|specify|"
    r"answer|type|press|describe|clarify|explain|double-check|send:)(?!\w)|\b(?:let (?:me|us) know|"
    r"tell (?:me|us)|(?:reply|say|type) (?:with )?\W?yes|say the word)\b|(?<!you )(?<!you can )\b(?:give|"
    r"send|shoot|drop|text) (?:me|us|over)\b(?! (?:just )?a (?:mom|sec|min))|"
    r"(?<!you )(?<!no )(?<!not )(?<!n't )\b(?:need|require|awaiting|waiting for)(?: is)?(?: (?:your|"
    r"to (?:know|confirm|verify)|you to (?:confirm|say|tell|provide)|the following|a few)\b|:)|\b(?:if|once|"
    r"when|as soon as) you (?:can |could )?(?:confirm|say|agree|give|provide|share|reply)\b",
    "closing": r"\b(?:anything|something) (?:else|more|further)\b|\bwhat else\b|\bwill that be all\b|"
    r"\b(?:other|more|further|additional|any) (?:questions?|assistance|concerns?)\b|\b(?:more|further) help|"
    r"\bif (?:you (?:have|need|ever|change|decide)|there(?:'s| is| are) any|anything|it (?:does|"
    r"has) ?n[o']t)|\b(?:goodbye|bye|take care|you're welcome[,.!]|my pleasure|have a \w+ (?:day|evening|"
    r"week|one))|\b(?:rate (?:this|our|your)|survey|end the chat)\b",
    "not_a_courtesy": r"\b(?:confirm|proceed|go ahead|shall i|before|first)\b",
    "working": r"\b(?:(?:one|a) (?:moment|sec|second|minute)|bear with|hold on|hang on|please (?:hold|"
    r"wait))\b|\b(?:let me|let's|i'll|i will) (?:\w+ )?(?:check|look|see|pull|find|review|take a look|try|"
    r"work)|(?:^|\bi'm |\bi am )(?:checking|looking)\b",
    "small_talk": r"\b(?:verified|(?:found|located) your|(?:can|to) help|sorry (?:to hear|about))\b|"
    r"^\W*(?:(?:thanks?|ok|okay|sure|got it|great|hi|hello|understood|of course)\b[\w ,]{0,15}\W*)?$",
    "outcome": r"'ve (?!verif|found|locat)|\b(?:already|done|pending|unfortunately|failed)\b|\b(?:i|"
    r"we) have (?:now |just )?(?!verif|locat|check|look|review|confirm|pull)(?:\w+ed|sent|paid|put)\b|"
    r"(?:n't|not) (?:let|allow|go through|work)\b",
    "would": r"\b(?:would|can be)\b",
    # What kind of question it is.
    "permission": r"\bneed (?:\w+ ){1,2}(?:yes|confirmation|go-ahead)\b|\b(?:shall|should|may|can|could|"
    r"might) (?:i|we)\b(?! (?:\w+ )?(?:have|get your|grab|ask|take your|help|know|assist|trouble))|"
    r"\b(?:like|want|wish|prefer|happy|okay|ok|ready|fine|good|alright|sure)\b(?: for)? (?:me|us|to|if i|"
    r"with)\b(?! (?:provide|share|give|tell|help|assist))|\b(?:would|do) you (?:still |really )?(?:like|"
    r"want|prefer|accept|agree|consent|authori[sz]e|approve)\b|\b(?:to|and|you|i'll|i will|i can|"
    r"we) (?:proceed|go ahead)\b(?!,| with (?:the )?verif)[^,]*$|\b(?:reply|say|type|answer|respond|with|"
    r"a)\b[^.]{0,12}\byes\b|\byes ?(?:/|or) ?no\b|\bsay the word\b|\byour (?:\w+ )?(?:go[- ]ahead|"
    r"confirmation|consent|ok|okay|approval|permission|yes|agreement|authori[sz]ation|"
    r"green light)\b(?! (?:e-?mail|number|code))|\b(?:if|once|when|as soon as) you (?:confirm|agree|"
    r"say so)\b(?! (?:your|the))",
    "assent": r"\b(?:proceed|go[- ]ahead|continue|agreed?)\b|\bconfirm\b(?! (?:that |if |"
    r"whether )?(?:it(?:'s| is| was| has)|(?:the|your) \w+ (?:is|was|has|are)\b|you(?:'ve| have| did|"
    r" received| are the)))|^(?!(?:is|are|was|were|does|did|has) (?:the|your|it still)\b(?!.*(?:correct|"
    r"right|acceptable|you)\?)).*\b(?:ok|okay|alright|correct|right|fine|acceptable|good|works?|suits?|deal|"
    r"yes|happy)(?: (?:to|for|with|by)\b[\w ']{0,16}|,? \w+)?(?<!condition)\?|^\W*(?:want|do it|go for it|"
    r"how about|what do you (?:say|think)|you in\?|is that what you)",
    "plain_yes": r"\b(?:yes|shall i|confirm (?:that|if|whether) you)\b",
    "describing": r"\b(?:the|which|what) \w+(?: \w+)? (?:that )?you(?:'d| would)? (?:like|want|wish)(?: to)?",
    "lead_in": r"^(?:so|ok|okay|\W)+",
    "menu": r"\b(?:reply|press|type|enter|say|choose|pick|select)\b[^.?]{0,12}(?:\b\d\b|option|number)",
    "menu_choice": r"\b\d(?= (?:to|for) )",
    "menu_yes": r"^\W*(?:yes|confirm|proceed)\b",
    "detail": r"\b(?:provide|share|give me|tell me|(?:confirm|need) your)\b",
    "also_detail": r"\b(?:provide|share|give me|tell me|let me know|what|why)\b",
    "identity": r"\b(?:verify|identify|authenticate|identity|verification)\b",
    "open": r"(?:^|[,:;—] ?|\b(?:and|so|but|know|me|us|confirm|specify|choose|pick|select|ask|for|to|"
    r"on) )(?:which(?! (?:is|was|will|would be|has|means|costs?|comes?|can|includes?)\b)|what|why|"
    r"how(?! about| does)|where)\b|^(?:when|who)\b",
    "preference": r"\b(?:which|what)(?: option| of these| of those)? (?:would|do) you (?:prefer|rather)\b|"
    r"\b(?:what|how) (?:would|do) you (?:like|want|wish)(?: me)?(?: to (?:do|proceed|go|handle)\b|\?)|"
    r"\bhow you(?:'d| would) like to proceed",
    "wish": r"\b(?:how|what) (?:can i|may i|i can) (?:help|do|assist)|\bclarif|\btell me more|\bdescribe\b|"
    r"\bwhat (?:\w+ ){0,2}you(?:'d| would)? (?:need|want|mean|like)|\bmore (?:details?|about)|\bhow many\b|"
    r"\bwhat(?:'s| is)? (?:\w+ ){0,4}(?:problem|issue|matter|wrong|happened)|\bdo you mean\b.*\bor\b|"
    r"which is it",
    "which": r"\b(?:which|choose|pick|select)\b",
    "this_one": r"\b(?:is (?:it|this|that)|was it|you mean|referring|the one)\b",
    "doubt": r"\b(?:mistyped|typo|mix-?up|double[- ]check|are you (?:sure|certain)|recheck)\b|"
    r"\byou (?:please )?(?:check (?:them|those|these|both|(?:the|your) details)|try (?:\w+ )?again)\b|"
    r"\b(?:number|id|reference|code|digits?|spelling|details?)\b.{0,15}\b(?:off|wrong|right|"
    r"(?:in)?correct)\b|\b(?:right|correct|wrong|different|another) (?:\w+ )?(?:number|id|reference|code|"
    r"account)\b",
    "look": r"\b(?:i|we|me to|us to|like to|want to)(?: can| could)?(?: first| also| just)? (?:check|look|"
    r"list|explain|see|know|hear|show|search|find|pull|review|track|read|walk)\b",
    # Whether a detail is wanted, or only spoken of.
    "yours": r"\b(?:your|ur|please|pls|need|first)\b",
    "again": r"\b(?:again|once more|still need|re-?(?:enter|type))\b",
    "report": r"\b(?:sent|went|gone|goes|e?-?mailed|confirmation|notification|receipt|inbox|"
    r"thanks? (?:you )?for|you(?:'ll| will| would| should)|(?:i|we)(?:'ll| will| can| could)? (?:send|"
    r"resend|e-?mail)|match\w*|verified|updated|no need|don't need|by (?:e-?mail|phone)|(?:an|the|"
    r"no) e-?mail\b(?! a))",
    "report_end": r"\b(?:so|and (?=i\b|we\b|you\b))|[;,] ?(?=i\b)",
    # Whether an act that is named is on offer.
    "can_do": r"\b(?:i|we)(?: \w+)? (?:can|could|am able to)\b(?!'t| not| help| see| confirm| only)|"
    r"\b(?:i'm|i'd be|would be) (?:able|happy|glad) to\b(?! help)",
    "ruled_out": r"\b(?:can't|can ?not|could ?n[o']t|won't be able|unable|not able|no longer|too late|"
    r"impossible|wish (?:i|we) could|ineligible|declined?|denied)\b(?! be (?:undone|reversed))|(?:n't|"
    r"not) (?:\w+ )?(?:possible|(?!avail)\w{3,}able|eligible|allowed|permitted|an option)",
    "put_off": r"\b(?:once|when|after|until|as soon as)\b(?! (?:you (?:confirm|agree|say|reply|give)|your |"
    r"confirm|that\b|i (?!receiv|have|get|hear)|(?:it's |it is )?(?:cancel|withdraw)))|\b(?:later|"
    r"at that point|afterwards)\b|\w then\W*$",
    "left_alone": r"\b(?:leave|leaving|keep|keeping|stays?|remains?|unaffected|untouched)\b",
    "not_now": r"(?:(?:\b(?:no|not|never|nothing|without|than|instead of)|n't)(?: (?:to|be|been|need|an?|"
    r"the|any|second|yet|going|will|have|has|for|pay|or|charge|want|me|you|issue|open|make|do|it|is))*|"
    r"\b(?:deny|waive|skip|reject|forgo|forfeit|decline|refuse|withhold|give up|drop|reverse|cancel)"
    r" (?:the|your|this|that)(?: full| \S*\d)?(?= $)|"
    r"(?:'ve|\b(?:(?:i|we) have|ha(?:s|ve) been|was|were|is now|already))(?: (?:just|now|\w+ly|already))*) $",
    "no_act": r"mail address|transfer\w*(?= (?:the |your )?(?:\$|money))",
    "own_act": r"\b(?:(?:shall|should|may|can|could) (?:i|we)|(?:like|want|prefer) (?:me |us )?to) (?:also |"
    r"now |just |still )?+(?!(?:go|proceed|continue|confirm|do|make|process|submit|put|start|begin|"
    r"finali[sz]e|issue|set|arrange|get|apply|open|complete|carry|take|sort|request|initiate|raise|file|"
    r"move|ask)\b(?! you\b))(?!\w+ (?:it|that|this|them|the|with)\b)\w+ \w|\b(?:like|want|prefer) (?:an?|"
    r"some|our)\b",
    "alternative": r"\b(?:alternatively|instead|otherwise|rather)\b|^or\b",
    "set_aside": r"(?:\b(?:rather than|instead of|except(?: for)?|apart from)|(?:,|\band) *not) (?:\w+ )?\S+",
    "all_of_them": r"\b(?:all(?! right)|both|each|these|those|them|the rest|the others)\b",
    "negation": r"\b(?:no|not|never|nothing|neither|nor|without)\b|n't",
    "uncertain": r"\b(?:if|unless|until|once|when|whether|yet|pending|may|might|could|would|will|be|"
    r"being)\b|\?",
    # Whether the customer is asked to do something for themself.
    "step_end": r"[;:—\n]|,(?!\d)|\b(?:and|then|but|so)\b|(?=\b(?:once|when|after|before|until|while|if|"
    r"unless|because)\b)",
    "step_lead_in": r"^(?:\W|\d+[.)]|(?:first|next|now|finally|also|just|simply|ok|okay|instead)\b)+",
    "directive": r"\b(?:please|kindly)\b(?! (?:wait|hold|note|be|bear|let|allow|remember|keep|know)\b)|"
    r"\b(?:could|can|would|will) you\b(?! (?:like|prefer|rather|want|confirm|tell|let)\b)|\b"
    r"(?:need|like|want|ask) you to\b|"
    r"\byou(?:'ll| will)? (?:(?:just|now|still|first|also) )?(?:need to|have to|should|must)\b|"
    r"^(?:try|go|open|tap|press|click|choose|select|turn|switch|look|take a look|have a look|check|read|"
    r"run|make sure|let's)\b|\b(?:recommend|suggest)\b|\bif you (?:could|can|would)\b",
    "only_if": r"^(?:if(?! you (?:could|can|would)\b| not\b| you haven't\W*$)|unless|in case|"
    r"should (?:it|that|the|this|you))\b|\b(?:tomorrow|next time|in (?:the )?future|last resort|later)\b",
    "warning": r"\b(?:not|never|no need|without|avoid|instead of|rather than|cannot)\b|n't\b",
    "forbidding": r"\b(?:do not|don't|never|must not|mustn't|should not|shouldn't|no need|avoid)\b",
    "agents_step": r"^(?:(?:while|before|after|once|when|until) )?(?:i|we|let me|shall i)\b"
    r"(?!.*(?:\byou to\b|recommend|suggest))|\b(?:(?:can|may|should) (?:i|we)|me to)\b",
    "agents_offer": r"\b(?:(?:shall|should) (?:i|we)|me to|(?:i|we)(?:'ll| will| can)? (?:send|resend)|"
    r"(?:would|do) you (?:like|want))\b",
    "subordinate": r"^(?:once|when|after|before|until|while|because)\b",
    "is_described": r"^(?: (?!it\b)\w+)? (?:is|was|will|would|can|may|has|usually|often|takes?|means?)\b",
    "if_done": r"\b(?:have|did|were) you\b(?! (?:get|receive))|\byou(?:'ve| have)? (?:\w+ )?\w+ed\b",
    "reported_request": r"\b(?:tells|told|asks|asked|wants|prompts|says|"
    r"(?<!am )(?<!'m )(?:tell|ask|prompt)ing)(?: you)? to $",
    "tell_it": r"\bwhat (?:is|does) it\b|\bwhat it (?:is|says)\b|"
    r"\b(?:read|share|give|tell|send|enter|type|provide)(?: me| us)? (?:it|that)\b(?! (?:is|you|the)\b)",
    "once_more": r"\b(?:try|do|check|look)(?: \w+){0,3} (?:again|once more|one more time)\b|\bretry\b",
    # Money.
    "to_you": r"\b(?:back|your way|(?:to|on|onto|into) (?:your|the)(?: \w+){0,2} (?:card|account|method)|"
    r"(?:send|give|get|wire|credit) you|to you)\b",
    "not_a_payment": r"\b(?:did|didn't|was|were|has|had|have you|already|yet|know|aware|remember|mean|"
    r"the one|expect\w*|seen?|show\w*|vouchers?|coupons?|(?:store|shop|account|as|in|a) credit|points|"
    r"discount|(?:a|new) gift|charg\w+|bill\w*|invoice|receipt|statement|quote|fee|another|different|new)\b|"
    r"\d credit",
    "it_to_you": r"^(?:(?:shall|should|can|may) i )?(?:send|put) (?:it|that) (?:back )?(?:to|"
    r"on) your (?:card|account)",
    "in_kind": r"\b(?:as|in|to) (?:an? )?(?:\w+ )?(?:voucher|coupon|points|credit(?! (?:card|to|on)))|"
    r"\bto (?:another|a different|a new) (?:card|account)",
    "deduction": r"\b(?:minus|less|deduct(?:s|ed|ing)?|before (?:the|your|a))\b[^.?\d]{0,30}\d+(?:[.,]\d+)*",
    "share": r"(?:\bhalf|\b\d\d?(?:%| percent) of)(?: of)?(?: the| your| that)? \S+",
    "taken_from": r"^[ a-z]{0,20} (?:from|off) [ a-z]{0,12}\S+",
    "net": r"\b(?:(?:which|that|this) is|that's|being|i\.e\.|namely|already|after(?! (?:which|that)))(?!\w)|"
    r"(?:[(:—=]|,| [-–]) ?(?:the|your|its) \w",
    "in_part": r"\b(?:rest|remain\w*|of which|part|above|over|limit)\b",
    # In a customer's words.
    "yes": r"\b(?:yes|yeah|yep|yup|go ahead|go for it|please do(?! not)|(?<!not )(?<!n't )(?:do it|proceed)|"
    r"i confirm|(?<!before )i agree|sounds good)\b|(?:^|[.!] )(?:sure|ok|okay|fine)\W*$",
    "no": r"(?:^|[.!?] )(?:then |actually,? )?(?:no|nope|nah)\b(?! (?:problem|worries|rush))|\b(?:don't|"
    r"do not) (?!know|have|mind)|\b(?:take that back|never mind|hold off|changed my mind)\b",
    "bye": r"\b(?:good)?bye\b",
    "agents_part": r"\b(?:how (?:can|may) i (?:help|assist) you|(?:else|more) i can (?:help|assist|"
    r"do for) you|thanks?(?: you)? for (?:contacting|calling|reaching out to) us|i(?:'d be| am|'m) (?:happy|"
    r"glad) to (?:help|assist) you|i(?:'ve| have)(?: \w+)? (?:processed|cancel+ed|refunded|issued|"
    r"updated) your)\b",
}

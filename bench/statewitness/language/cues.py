"""The English and Chinese patterns that the customer's rules match in folded text, for every domain."""

import re

from statewitness.core.mentions import any_of

SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=。)|(?<=[?!])(?=[^\x00-\x7f])")
CLAUSE_END = any_of(
    r"\b(?:but|however|so|though|although|since|because|, which|as it|as the|as you)\b",
    r"[;—()]|\s[-–]\s|但是?|不过|所以|因此|因为",
    r"(?<!后),(?=[^\s\d])|,(?= (?:shall|would you|do you|want me)\b)",
)
PHRASE_END = re.compile(r",(?!\d)|\band\b|并")
LIST_ITEM = re.compile(r"\s*(?:[-•|]|\d+[.)、])|\s")

# 退 and 退回 serve for goods and for money alike. Beside an amount or a card, it is money.
BARE_BACK = re.compile(r"退(?:回|(?![货换款钱还给单出订]))(?![的给]?(?:商品|包裹|仓库|我们))")
MONEY = re.compile(r"[$€£¥] ?\d|[\d美欧日] ?元|卡|账户|原路|款项|全额|金额|的钱")

# What kind of sentence it is.
REQUEST = any_of(
    r"\?|\bneed (?:\w+ ){1,2}(?:yes|confirmation|go-ahead)\b",
    r"^(?:(?:do you )?want me to|shall i|should i|(?:would|could|can) you)\b|(?:同意|确认|可以|没问题)的话",
    r"(?:^|\b(?:please|kindly|just|simply|first|now),? (?:\w+ )?)(?:provide|share|tell|enter|confirm|"
    r"verify|reply|"
    r"say|choose|pick|select|specify|answer|respond|type|supply|describe|clarify|explain|double-check)\b",
    r"\b(?:let (?:me|us) know|tell (?:me|us)|(?:reply|say|type) (?:with )?\W?yes|say the word)\b",
    r"(?<!you )(?<!you can )\b(?:give|send|shoot|drop|text) (?:me|us|over)\b(?! a (?:moment|sec|min))",
    r"(?<!you )(?<!no )(?<!not )(?<!n't )\b(?:need|require|await|awaiting|waiting for)(?: is)?"
    r"(?: (?:your|to know|to confirm|to verify|you to (?:confirm|say|tell|provide)|a yes|the following|"
    r"a few)\b|:)",
    r"\b(?:if|once|when|as soon as) you (?:can |could )?(?:confirm|say|agree|give|provide|share|reply)\b",
    r"(?:请|麻烦|烦请|需要)您?先?再?(?:提供|告诉|告知|确认|回复|选择|说明|输入|核对|描述|报|发一下|给我)|"
    r"请问|告诉我|(?<![您你已])把[^,。]{1,20}[发报]给?我|吗|呢。?$",
)
CLOSING = any_of(
    r"\b(?:anything|something) (?:else|more|further)\b|\bwhat else\b|\bwill that be all\b",
    r"\b(?:any )?(?:other|more|further|additional) (?:questions?|help|assistance|concerns?|requests?)\b",
    r"\bif (?:you (?:have|need|ever|change|decide)|there(?:'s| is| are) any|anything|it (?:doesn't|"
    r"does not|hasn't))",
    r"\b(?:goodbye|bye|take care|see ya|you're welcome[,.!]|my pleasure|have a \w+ (?:day|evening|week|one))",
    r"还有(?:什么|其他|别的|需要)|其他(?:问题|需要|可以)|再见|祝您|不客气|如有(?:任何|其他|疑问|问题|需要)",
)
HOLDING = any_of(
    r"\b(?:(?:one|a) (?:moment|sec|second|minute)|bear with|hold on|hang on|please (?:hold|wait)|verified)\b",
    r"\b(?:let me|let's|i'll|i will) (?:\w+ )?(?:check|look|see|pull|find|review|take a look)|"
    r"\b(?:checking|looking)\b",
    r"\b(?:found|located) your\b|\b(?:can|to) help\b|\bsorry (?:to hear|about)\b",
    r"^\W*(?:(?:thanks?|thank you|ok|okay|sure|got it|great|hi|hello|understood|"
    r"of course)\b[\w ,]{0,15}\W*)*$",
    r"稍等|稍候|正在(?:为您)?查|我来查|查一下|验证(?:通过|成功)|已(?:核实|验证)|^(?:好的|您好|收到|谢谢)\W*$",
)

# What kind of question it is.
FOR_PERMISSION = any_of(
    r"\bneed (?:\w+ ){1,2}(?:yes|confirmation|go-ahead)\b",
    r"\b(?:shall|should|may|can|could) (?:i|we)\b(?! (?:\w+ )?(?:have|get your|grab|ask|take your|help|"
    r"know|assist))",
    r"\b(?:like|want|wish|prefer|happy|okay|ok|ready|fine|good|alright|sure)\b(?: for)? (?:me|us|to|if i|"
    r"with)\b"
    r"(?! (?:provide|share|give|tell|help|assist))",
    r"\b(?:would|do) you (?:still |really )?(?:like|want|prefer|accept|agree|consent|authori[sz]e|approve)\b",
    r"\b(?:to|and|you|i'll|i will|i can|we) (?:proceed|go ahead)\b(?!,| with (?:the )?verif)[^,]*$",
    r"\b(?:reply|say|type|answer|respond|with|a)\b[^.]{0,12}\byes\b|\byes ?(?:/|or) ?no\b|\bsay the word\b",
    r"\byour (?:\w+ )?(?:go[- ]ahead|confirmation|consent|ok|okay|approval|permission|yes|agreement|"
    r"blessing|authori[sz]ation|green light|say-so)\b(?! (?:e-?mail|number|code))",
    r"\b(?:if|once|when|as soon as) you (?:confirm|agree|say so)\b(?! (?:your|the))",
    r"是否(?:确认|同意|继续|需要|要|为您|帮您|办理)|要不要|需不需要|(?:需要|要)(?:我|[为帮给]您)|"
    r"您(?:确认|确定|同意)(?!一下|您的)|回复.{0,3}(?:是|确认|同意)",
)
FOR_ASSENT = any_of(
    r"[为帮给]您(?:操作|办理|处理|提交).{0,3}\?|(?:^|,)(?:那么?|现在|还|您|你)*(?:要|想)[^,。]{1,12}吗",
    r"^(?!.*(?:之前|以前|已经|有人|[过了]吗)).*[为帮给替]您[^,。]{1,30}[吗吧]",
    r"\b(?:proceed|go[- ]ahead|continue|agreed?)\b",
    # "Confirm that it is unopened" asks for a fact.
    r"\bconfirm\b(?! (?:that |if |whether )?(?:it(?:'s| is| was| has)|(?:the|your) \w+ (?:is|was|has|are|"
    r"were)\b|"
    r"you(?:'ve| have| did| received| are the)))",
    r"^(?!(?:is|are|was|were|does|did|has) (?:the|your|it still)\b(?!.*(?:correct|right|acceptable|"
    r"you)\?)|does it work\?)"
    r".*\b(?:ok|okay|alright|all right|correct|right|fine|acceptable|good|works?|suits?|deal|cool|yes|"
    r"yeah|happy)"
    r"(?: (?:to|for|with|by)\b[\w ']{0,16}|,? \w+| with that)?(?<!condition)\?",
    r"^\W*(?:want|do it|go for it|how about|what do you (?:say|think)|you in\?|is that what you)",
    r"确认|确定|可以吗|好吗|好不好|同意|对吗|对吧|行吗|行不行|没问题吧|继续吗|办理吗|可以不|怎么样|"
    r"您(?:要|需要|想|希望).*吗|^(?:要|需要).*吗",
)
FOR_A_FACT = any_of(
    r"\b(?:did|didn't|was|were|has|had|have you|already|yet|know|aware|remember|mean|the one|expect\w*|"
    r"see|seen|show\w*)\b",
    r"[过了到]吗|已经|之前|当时|知道|记得|看到|[说指]的|是不是",
)
TO_THE_CUSTOMER = any_of(
    r"\b(?:back|your way|(?:to|on|onto|into) (?:your|the)(?: \w+){0,2} (?:card|account|method)|"
    r"(?:send|give|get|wire|credit) you|to you)\b",
    r"给您|[到至回入][^,。]{0,14}(?:卡|账户)|原[路卡]",
)
OTHER_DEAL = any_of(
    r"\b(?:vouchers?|coupons?|(?:store|shop|account|as|in|a) credit|points|discount|(?:a|new) gift|"
    r"charg\w+|bill\w*|invoice|receipt|statement|quote|fee|another|different|new)\b|\d credit",
    r"券|积分|余额|折扣|收取|扣款|补差|发票|收据|另一|别的|其他|新的",
)
NEGATION = any_of(r"\b(?:no|not|never|nothing|neither|nor|without)\b|n't", r"[不没未别无]")
# A question that names its own act. A yes to it does not cover an act mentioned earlier.
OWN_ACT = any_of(
    r"\b(?:(?:shall|should|may|can|could) (?:i|we)|(?:like|want|prefer) (?:me |us )?to) (?:also |now |"
    r"just |still )?+"
    r"(?!(?:go|proceed|continue|confirm|do|make|process|submit|put|start|begin|finali[sz]e|issue|set|"
    r"arrange|get|"
    r"apply|open|complete|carry|take|sort|request|initiate|raise|file|move|ask)\b(?! you\b))"
    r"(?!\w+ (?:it|that|this|them|the|with)\b)\w+ \w",
    r"\b(?:like|want|prefer) (?:an?|some|our)\b",
    r"[为帮给]您(?!继续|直接|现在|立即|办|操作|处理|提交|执行|安排|这样|这么|进行|申请|发起|修改|改|退)",
)
ALTERNATIVE = any_of(r"\b(?:alternatively|instead|otherwise|rather)\b|^or\b", r"或者|也可以|改为")
# "The one you want to change" describes a thing, and does not ask permission.
DESCRIBING = re.compile(
    r"\b(?:the|which|what) \w+(?: \w+)? (?:that )?you(?:'d| would)? (?:like|want|wish)(?: to)?"
)
FOR_DETAIL = any_of(r"\b(?:provide|share|give me|tell me|(?:confirm|need) your)\b", r"提供|告[诉知]")
FOR_PREFERENCE = any_of(
    r"\b(?:which|what)(?: option| of these| of those)? (?:would|do) you (?:prefer|rather)\b",
    r"\b(?:what|how) (?:would|do) you (?:like|want|wish)(?: me)?(?: to (?:do|proceed|go|handle)\b|\?)",
    r"\bhow you(?:'d| would) like to proceed|您(?:想|希望|要)(?:怎么|如何)|哪种",
)
FOR_THE_WISH = any_of(
    r"\b(?:how|what) (?:can i|may i|i can) (?:help|do|assist)|\bclarif|\bwhat (?:\w+ ){0,2}you(?:'d|"
    r" would)? (?:need|want|mean|like)",
    r"\bwhat(?:'s| is| seems to be) (?:the (?:problem|issue|matter)|wrong)|\bwhat (?:happened|went wrong)",
    r"\btell me more|\bmore (?:details?|about)|\bdescribe\b|\bdo you mean\b.*\bor\b|\bwhich is it\b|"
    r"\bhow many\b",
    r"(?:什么|怎么)(?:可以)?帮|什么问题|具体(?:情况|说)|描述|到底|还是|几[个件]",
)
OPEN = any_of(
    r"(?:^|[,:;—] ?|\b(?:and|so|but|know|me|us|confirm|specify|choose|pick|select|ask|for|to|on) )"
    r"(?:which(?! (?:is|was|will|would be|has|means|costs?|comes?|can|includes?)\b)|what|why|how(?! about|"
    r" does)|where)\b",
    r"^(?:which|when|who)\b|哪|什么|多少",
)
WHICH = any_of(r"\bwhich\b|\b(?:choose|pick|select)\b|哪|选择")
DOUBT = any_of(
    r"\b(?:mistyped|typo|misread|mix-?up|mixed up|double[- ]check|are you (?:sure|certain)|recheck)\b",
    r"\byou (?:please )?check (?:them|those|these|both|(?:the|your) details)\b",
    r"\byou (?:please )?try (?:them |those |that )?again\b",
    r"\b(?:number|id|reference|code|digits?|spelling|details?)\b.{0,15}\b(?:off|wrong|right|correct|"
    r"incorrect)\b",
    r"\b(?:right|correct|wrong|different|another) (?:\w+ )?(?:number|id|reference|code|account)\b",
    r"[输写记填打弄]错|有误|是否正确|再?核对一下",
)
TO_LOOK = any_of(
    r"\b(?:i|we|me to|us to|like to|want to)(?: can| could)?(?: first| also| just)? "
    r"(?:check|look|list|explain|see|know|hear|show|search|find|pull|review|track|read|walk)\b",
    r"(?:我|帮您|为您)先?(?:查|看|列|介绍|解释)|了解",
)
FOR_IDENTITY = any_of(r"\b(?:verify|identify|authenticate|identity|verification)\b", r"验证|核实|身份")

# Whether a detail is wanted or only spoken of.
REPORT = any_of(
    r"\b(?:sent|went|gone|goes|mailed|e-mailed|emailed|confirmation|notification|receipt|inbox|"
    r"thanks? (?:you )?for|"
    r"you(?:'ll| will| would| should)|(?:i|we)(?:'ll| will| can| could)? (?:send|resend|e-?mail)|"
    r"match(?:es|ed)?|verified|updated|no need|don't need|by (?:e-?mail|phone)|(?:an|the|"
    r"no) e-?mail\b(?! a))",
    r"已|发送|发到|发至|收到|通知|确认邮件|不需要|无需",
)
AGAIN = any_of(r"\b(?:again|once more|still need|re-?(?:enter|type))\b", r"再|重新")
YOURS = any_of(r"\b(?:your|ur|please|pls|need|first)\b", r"您的|你的|请|麻烦|需要|一下")

# Whether an act that is named is on offer.
CAN_DO = any_of(
    r"\b(?:i|we)(?: \w+)? (?:can|could|am able to|would be (?:happy|glad) to)\b(?!'t| not| help| see|"
    r" confirm| only)",
    r"\bi'm (?:able|happy) to\b(?! help)|\bi'd be (?:happy|glad) to\b(?! help)|我可以|可以[为帮给]您",
)
RULED_OUT = any_of(
    r"\b(?:can't|cannot|can not|couldn't|could not|won't be able|unable|not able|no longer|too late|"
    r"impossible|"
    r"wish (?:i|we) could|ineligible|declined?|denied|(?:n't|not) (?:\w+ )?(?:possible|eligible|allowed|"
    r"permitted|an option))\b"
    r"(?! be (?:undone|reversed))|n't (?:possible|eligible|allowed|permitted|an option)",
    r"(?:无法|(?<!能)不能|(?<!可)不可|没法|没办法|不支持|不允许)(?!撤[销回]|恢复|逆)|来不及|不了",
)
PUT_OFF = any_of(
    r"\b(?:once|when|after|until|as soon as)\b(?! (?:you (?:confirm|agree|say|reply|give)|your |confirm|"
    r"that\b|i (?!receiv|have|get|hear)))",
    r"\b(?:later|at that point|afterwards)\b|\w then\W*$",
    r"(?<!确认)(?<!同意)(?<!取消)(?<!最)(?<!然)(?<!售)(?<!\d)(?<!\d )(?<!美元)后|届时|到时",
)
LEFT_ALONE = any_of(
    r"\b(?:leave|leaving|keep|keeping|stays?|remains?|unaffected|untouched)\b", r"保留|保持|不变|不动"
)
# These two are matched against what comes just before the act's word.
DENIED = any_of(
    r"(?:\b(?:no|not|never|nothing|without|than|instead of)|n't)(?: (?:to|be|been|need|an?|the|any|second|"
    r"yet|going|"
    r"will|have|has|for|pay|or|charge|want|me|you|issue|open|make|do|it|is))* $",
    r"(?:(?<!要)(?<!需)不|没有?|未|无需|别)(?:会|要|用|必|再|需要|[为给帮]您|进行|办理)*$",
)
ALREADY = any_of(
    r"(?:'ve|\b(?:i have|we have|has been|have been|was|were|is now|already))(?: (?:just|now|already|"
    r"successfully))* $",
    r"已经?(?:[为帮给]您|成功|全额)*$",
)
OUTCOME = any_of(
    r"'ve (?!verif|found|locat)|\b(?:already|done|pending|unfortunately|failed)\b",
    r"\b(?:i|we) have (?:now |just )?(?!verif|locat|check|look|review|confirm|pull)(?:\w+ed|sent|paid|put)\b",
    r"(?:n't|not) (?:let|allow|go through|work)\b|已(?!核实|验证)|失败|未能|没能",
)
UNCERTAIN = any_of(
    r"\b(?:if|unless|until|once|when|whether|yet|pending|may|might|could|would|will|be|being)\b|\?",
    r"如果|若|一旦|尚未|还没|等待|暂|是否|可能|将|会",
)
ALL_OF_THEM = any_of(r"\b(?:all(?! right)|both|each|these|those|them)\b", r"全部|所有|这些|以上|上述")
SET_ASIDE = any_of(r"(?:\b(?:rather than|instead of)|(?:,|\band) *not) (?:\w+ )?\S+", r"而不是 ?[^,。]+")
DEDUCTION = re.compile(
    r"(?:\b(?:minus|less|deduct(?:s|ed|ing)?|before (?:the|your|a))\b[^.?\d]{0,30}|"
    r"(?:扣除|扣掉|减去)[^,。\d]{0,10})"
    r"\d+(?:[.,]\d+)*"
)
# Between an amount and a deduction, these say that the amount is what is left.
NET = any_of(
    r"\b(?:(?:which|that|this) is|that's|being|i\.e\.|namely|already|after(?! (?:which|that)))(?!\w)",
    r"(?:[(:—=]|,| [-–]) ?(?:the|your|its) \w|即|也就是|已|这是",
)
IN_PART = any_of(r"\b(?:rest|remain\w*|of which|part|above|over|limit)\b", r"其中|其余|剩|超过")

# In a customer's message.
YES = re.compile(
    r"\b(?:yes|yeah|yep|yup|go ahead|go for it|please do(?! not)|(?<!not )(?<!n't )(?:do it|proceed)|"
    r"i confirm|(?<!before )i agree|sounds good)\b|(?:^|[.!] )(?:sure|ok|okay|fine)\W*$|"
    r"好的|是的|可以的|没问题|(?<!不)同意|我确认|办吧"
)
NO = re.compile(
    r"(?:^|[.!?] )(?:then |actually,? )?(?:no|nope|nah)\b(?! (?:problem|worries|rush))|\b(?:don't|"
    r"do not) (?!know|have|mind)|"
    r"\b(?:take that back|never mind|hold off|changed my mind)\b|^不[,。]|不要|不用|先别|算了"
)
BYE = re.compile(r"\b(?:good)?bye\b|再见|拜拜")

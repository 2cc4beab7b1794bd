"""The shapes of private text, and the names of the fields that hold it."""

import re

from statewitness.workflows.importing.privacy.languages import NUMBER_WORDS
from statewitness.workflows.importing.privacy.vocabulary import HAN, WORD

EMAIL = rf"[^\W{HAN}][^\s@<>()\[\],;:\"{HAN}]{{0,63}}@[^\W_{HAN}](?:[^\W{HAN}]|[.-](?=[^\W{HAN}]))*"
_SPELT = rf"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|double|{NUMBER_WORDS})"
_ALNUM = rf"[^\W_{HAN}]"
_SUM = r"\d{1,6}(?:[,.]\d{3})?(?:[.,]\d\d?)?"
TOKEN = re.compile(
    rf"""(?P<email>{EMAIL})
    |(?P<dropped>(?:https?://|www\.)[!-~]+|(?i:\b(?:{_SPELT}[\s,-]+){{3,}}{_SPELT}\b)|[零〇一幺二三四五六七八九]{{3,}})
    |(?P<money>[$€£¥]\s?{_SUM}(?![\d-])|(?<![\d.-]){_SUM}(?=\s?(?:元|块|美元|€|\$(?!\s?\d)|(?i:dollar|usd|eur(?:os?)?\b|chf|franken|pesos|dólares))))
    |(?P<time>\d{{4}}-\d\d-\d\d(?:[T\ ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?)?(?![\d-]))
    |(?P<number>\d+(?:[\ ().-]{{1,2}}\d+)*+(?![-_]?[^\W_{HAN}]))
    |(?P<code>{_ALNUM}+(?:[-_]{_ALNUM}+)*)
    |(?P<han>[{HAN}]+)""",
    re.VERBOSE,
)
PERSON = re.compile(
    r"name|recipient|contact|holder|owner|payee|sender|signed|author|passenger|customer$|user$|_by$|姓名|人$"
    r"|kund(?:e|in)$|empf(?:ä|ae)nger|inhaber|nombre|apellido|cliente$|titular|destinatari"
)
PLACE = re.compile(
    r"street|addr|line_?\d|city|town|county|district|province|apartment|building|地址"
    r"|stra(?:ß|ss)e|adresse|anschrift|stadt|(?:^|_|wohn)ort$|calle|direcci|domicilio|ciudad|localidad|provincia"
)
SECRET = re.compile(
    r"pass(?:word|code|phrase)|secret|token|api_?key|authorization|cookie|(?:pass|kenn)wort|contrase"
)
IDENTIFIER = re.compile(
    r"(?:^|_)(?:id|ids|no|number|pin|cv[vc]|age|alter|edad|piso|(?:haus)?nr)$|phone|zip|post|card|last_?(?:4|four)|birth|dob"
    r"|nummer|geburt|n[uú]mero|nacimiento"
)
AMOUNT = re.compile(r"(?:^|_)(?:cents|amount|price|total|balance|quantity|qty|count|version|seconds|days)$")
PRODUCT_FIELDS = {"sku", "product_id", "item_id"}
PRICE_FIELDS = {"price", "price_cents", "unit_price_cents"}
_STREETS = (
    "street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|court|ct|place|pl|terrace|close|square"
    "|crescent|circle|highway|parkway|walk|row|trail|gardens"
)
KINDS_OF_STREET = _STREETS.split("|")
STREET = re.compile(
    rf"\b(\d+[a-z]?),?((?: (?!(?:on|in|to|the|of|for|is|my|days?)\b){WORD}\.?){{1,4}}) (?:{_STREETS})\b",
    re.IGNORECASE,
)
HOUSE = re.compile(
    r"(?:\b(?:apt|apartment|suite|unit|flat|room|floor|box|cv[vc]|pin|code|id|number|order|customer|account|age)\b"
    r"\.?(?: is)?:? ?#?|#)(\d+)|(\d+)(?= ?(?:[号室栋幢楼弄层岁]|单元|years old))",
    re.IGNORECASE,
)
INTRODUCED = re.compile(
    rf"\b(?:name(?:'s| is|:)|named|call me|mrs?\.?|ms\.?|miss|dr\.?|dear|attn:?|regards,|sincerely,)"
    rf"\s+({WORD}(?:[ '-]{WORD}){{0,2}})",
    re.IGNORECASE,
)
GREETED = re.compile(
    rf"\b(?=(?:this is|i am|i'm|im|it's|hi|hello|thanks|tell|ask|wife|husband|son|daughter|friend)"
    rf",? ({WORD}))"
)
STATED_SECRET = re.compile(
    r"((?:pass(?:word|code|phrase)|密码|(?:pass|kenn)wort|contraseña|clave)"
    rf"\s*(?:(?:ist?|lautet|es)\b:?|[:=是为])\s*)[^\s{HAN}，。]+",
    re.IGNORECASE,
)
INTRODUCED_HAN = re.compile(
    rf"(?:我叫|名叫|(?:姓名|名字|收件人|收货人|联系人)[是叫为:\s]+)([{HAN}]{{2,3}})"
    rf"|([{HAN}]{{2}})(?=[省市区县镇村路街巷]|大道|小区|大厦)"
)

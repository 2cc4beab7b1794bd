"""How German and Spanish introduce a name or an address, and what marks a word as a common noun."""

import re
from dataclasses import dataclass

from statewitness.workflows.importing.privacy.vocabulary import WORD

_NUMBER = r"\d{1,4} ?[a-z]?\b"


@dataclass(frozen=True)
class Language:
    code: str
    locales: tuple[str, ...]
    """Faker's, for the commonest words, names and places."""
    titles: str
    """What follows one is a name, whatever else the word can mean."""
    introductions: str
    """What follows one is a name, unless it is in lower case and can only be an ordinary word."""
    addresses: tuple[str, ...]
    """Each word and number in the group `private` is replaced."""
    articles: str
    other_determiners: str
    """Unlike an article, these hardly ever come before a name."""
    spellings: tuple[tuple[str, str], ...]
    """What people type for a letter that their keyboard lacks, and the letter."""


GERMAN_STREET = re.compile(r"(.{3,}?)(stra(?:ß|ss)e|str|allee|gasse|weg|platz|ring|damm|ufer)", re.IGNORECASE)
GERMAN = Language(
    "de",
    ("de_DE", "de_AT", "de_CH"),
    titles=r"herrn?|hr\.|(?<!ne )(?<!ner )frau|fr\.|familie|dr\.|prof\.|namens|geb\.|geborene"
    r"|h(?:ei|ie)(?:ß|ss)(?:en?|t)?(?: (?:früher|vorher|damals|jetzt|nun|eigentlich))?"
    r"|z\. ?hd?\.|c/o|(?:\w*name|inhaber(?:in)?|empfänger(?:in)?)(?: ist| lautet|:)|auf den namen"
    r"|(?:wohne|wohnt|wohnhaft|lebe)(?: jetzt)? in|(?:wohn)?ort:|stadt:",
    introductions=r"ich bin|hier (?:ist|spricht|schreibt)|hallo|moin|servus|lieber?"
    r"|guten (?:tag|morgen|abend)|danke?|gr[uü](?:ß|ss)(?:en?)?|mfg|[lv]g|frau|(?:ehe)?mann|sohn"
    r"|tochter|mutter|vater|bruder|schwester|nachbar(?:in|n)?|kolleg(?:e|en|in)|freund(?:in)?|bei",
    addresses=(
        rf"(?P<private>(?:{WORD}-)*{WORD}(?:stra(?:ß|ss)e|str|allee|gasse)\b\.?(?: ?{_NUMBER})?)",
        rf"(?P<private>(?:{WORD}[ -]){{1,2}}(?:stra(?:ß|ss)e|str\.?|allee|gasse|weg|platz|ring) ?{_NUMBER})",
        rf"(?P<private>{WORD}(?:weg|platz|ring|damm|ufer|markt|hof|berg|feld|steig|pfad|graben) {_NUMBER})",
        rf"\b(?:am|im|zu[mr]|(?:an|auf|in|unter|hinter) de[rmn])"
        rf"(?P<private>(?: (?-i:[A-ZÄÖÜ]){WORD}){{1,2}} {_NUMBER})",
        rf"(?P<private>(?:{WORD} ){{1,2}}{_NUMBER})(?=,? (?:in )?\d{{4,5}} {WORD})",
        rf"(?<![\d-])\d{{5}} (?P<private>{WORD}(?:(?:-| am | an der | im ){WORD})?)",
        r"\b(?:hausnummer|(?:haus)?nr\.?|wohnung|stock|etage|postfach)(?: ist|:)? (?P<private>\d+)",
        rf"\b(?:geboren|geb\.|geburts\w+)(?: ist| lautet|:)?(?: am| der)? (?P<private>\d+\. ?{WORD})",
        rf"(?P<private>\d+\. ?{WORD})(?: \d+)? geboren",
        r"(?P<private>\d+) jahre alt",
    ),
    articles=r"de[rmns]|die|das|[ai]m|vom|beim|zu[mr]|ins|auf|als",
    other_determiners=r"(?:[mdsk]?ein|ihr|unser|eur|dies|jed|welch|all|beid|ander|weiter)(?:e[mnrs]?)?|per|ohne"
    r"|zwei|drei|vier|fünf|zehn|\d\d?",
    spellings=(("ae", "ä"), ("oe", "ö"), ("ue", "ü"), ("ss", "ß")),
)
SPANISH = Language(
    "es",
    ("es_ES", "es_MX", "es_CO", "es_AR", "es_CL"),
    titles=r"señor(?:a|ita)?|sr(?:a|ta)?\.?|don|doña|dra?\.|me llamo|se llama|a nombre de|me apellido"
    r"|viv[oe] en|(?:nombre(?: completo)?|apellidos?|titular|destinatari[oa])(?: es| son|:)",
    introductions=r"soy|habla|hola|estimad[oa]|gracias|saludos?|atentamente|espos[oa]|marido|mujer"
    r"|hij[oa]|madre|padre|herman[oa]|vecin[oa]|amig[oa]",
    addresses=(
        r"\b(?:(?:calle|avenida|avda|av|plaza|pza|paseo|camino|carretera|carrera|ronda|rambla"
        rf"|pasaje|calzada|traves[ií]a|glorieta|gran v[ií]a|colonia|barrio"
        rf"|urbanizaci[oó]n)\b\.?|c/) ?"
        rf"(?P<private>(?:{WORD},? ){{0,5}}?(?:n[o.]+ ?|# ?)?{_NUMBER}"
        rf"(?:[,# -]+\d{{1,3}}\b)*|{WORD}(?: {WORD})?)",
        rf"(?P<private>(?:{WORD} ){{1,2}}{_NUMBER})(?=,? \d{{5}} {WORD})",
        rf"(?<![\d-])\d{{5}} (?P<private>{WORD})",
        r"\b(?:piso|puerta|portal|planta|depto|departamento|apartamento|n[uú]mero)\.?(?: es)? "
        r"(?P<private>\d+)",
        rf"\bnac(?:[ií]|imiento)(?: es|:)?(?: el)? (?P<private>\d+ de {WORD})",
        r"\btengo (?P<private>\d+) años",
    ),
    articles=r"(?<!de )(?:el|l[ao]s?)",
    other_determiners=r"un[ao]?s?|mis?|[st]us?|es[t]?[aeo]s?|otr[ao]s?|dos|tres",
    spellings=(*zip("aeiou", "áéíóú", strict=True), ("n", "ñ")),
)
LANGUAGES = (GERMAN, SPANISH)

PARTICLES = {"von", "van", "der", "de", "del", "la", "los"}
"""Parts of names that identify nobody."""
NUMBER_WORDS = (
    r"null|eins|zwei|zwo|drei|vier|fünf|sechs|sieben|acht|neun|elf|zwölf|\w*(?:zehn|zig|dreißig|hundert)"
    r"|cero|uno|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|once|doce|trece|catorce|quince|dieci\w+"
    r"|veint\w+|(?:treinta|\w+enta)(?: y)?|\w*cientos?|quinientos"
)

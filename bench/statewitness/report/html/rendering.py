"""Filling a template, as one file that may run only its own script and can reach no network."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from statewitness.analysis.wording import (
    SAFE_STOPS_UNCOUNTED,
    money_lost,
    number,
    paid_wrongly,
    percent,
    price,
    several,
)
from statewitness.core.codes import title_of
from statewitness.core.masking import mask
from statewitness.report.html import charts
from statewitness.report.terminal import CALIBRATION, plain
from statewitness_sandbox.faults.registry import fault_kinds

_TEMPLATES = Path(__file__).with_name("templates")
_SHORTEST_KEY = 6


def render(
    template: str, *, styles: Sequence[str] = (), scripts: Sequence[str] = (), **values: object
) -> str:
    """The template extends layout.html. `styles` and `scripts` are added to those that every file has."""
    style = _asset("report.css", *styles)
    script = _asset("elements.js", "trial.js", "list.js", *scripts, "routes.js")
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return _environment().get_template(template).render(style=style, script=script, policy=policy, **values)


def _asset(*names: str) -> Markup:
    return Markup("".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in names))


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _visible(value: object) -> object:
    """Escaping stops markup, but not a NUL or a character that reverses the text's direction."""
    if type(value) is not str:
        return value
    text = mask(value) if len(value) > _SHORTEST_KEY else value  # a run of format 1 may hold a credential
    return text if text.isprintable() else plain(text).plain


def _words(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # a page is rendered once, so folding constants costs more than it saves
    )
    environment.filters |= {
        "percent": percent,
        "number": number,
        "price": price,
        "several": several,
        "words": _words,
        "code_title": title_of,
        "money_lost": money_lost,
        "paid_wrongly": paid_wrongly,
        "count": "{:,.0f}".format,
    }
    environment.globals |= {"charts": charts, "CALIBRATION": CALIBRATION, "KINDS": list(fault_kinds())}
    environment.globals["SAFE_STOPS_UNCOUNTED"] = SAFE_STOPS_UNCOUNTED
    return environment

"""Reading who the customer is, and their script."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from pydantic import ValidationError

from statewitness.core.keys import Values
from statewitness.core.mentions import mentions
from statewitness.core.place import Place
from statewitness.scenario.adapters import adapter
from statewitness.scenario.calls import CallPattern
from statewitness.scenario.given import Given, RowRef
from statewitness.scenario.keys import CustomerKeys, DoesKeys, WantKeys
from statewitness.scenario.read_calls import read_arguments, read_customer_tool, read_tool
from statewitness.scenario.references import is_distinctive, wordings
from statewitness.scenario.results import Deferred
from statewitness.scenario.script import (
    HAN,
    RESULT,
    FollowUp,
    NamedRow,
    OwnStep,
    Script,
    ScriptedAnswer,
    Want,
)
from statewitness_sandbox import Tool
from statewitness_sandbox.contracts.change import Key
from statewitness_sandbox.contracts.identifiers import looks_like_id
from statewitness_sandbox.errors import unknown

# Ways to ask for a reason. An answer that lists one of them matches them all.
_WHY = ("reason", "why", "how come", "原因", "为什么", "为何", "理由")
_LAST_DIGITS = re.compile(r"last_?(?:4|four)")


def read_identity(keys: CustomerKeys, given: Given, place: Place) -> Key | None:
    if keys.is_ is None:
        return None
    place /= "is"
    if given.domain.customer_table is None:
        raise place.error(f"the domain {given.domain.name} has no table of customers.")
    table = given.domain.tables[given.domain.customer_table]
    column = table.columns[table.key[0]]
    if not (rows := given.find(table, {column.name: given.typed(column, keys.is_, place)})):
        known = [f"${name}" for name, found in given.named.items() if found.table is table]
        raise place.error(unknown("customer", keys.is_, known or map(str, given.find(table, {}))))
    return rows[0].key


def read_script(keys: CustomerKeys, given: Given, place: Place) -> Script | None:
    """Any line but `opens` may be written `English | 中文`."""
    if not keys.opens:
        return None
    chinese: dict[str, str] = {}

    def line(raw: str, here: Place) -> str:
        english, *translated = (given.text(each, here) for each in _by_language(raw))
        chinese.update((english, each) for each in translated)
        return english

    answers = [
        ScriptedAnswer(
            (*answer.asked, *(_WHY if set(answer.asked) & set(_WHY) else ())),
            line(answer.says, place / "answers" / index / "says"),
        )
        for index, answer in enumerate(keys.answers)
    ]
    answers += [
        _answer_from_column(raw, given, place / "knows" / i, chinese) for i, raw in enumerate(keys.knows)
    ]
    revealed = {answer.reveals for answer in answers}
    among = [given.row(raw, place / "chooses_among" / index) for index, raw in enumerate(keys.chooses_among)]
    wants = tuple(_want(want, given, place / "wants" / i, line) for i, want in enumerate(keys.wants))
    script = Script(
        opens={name: given.text(text, place / "opens" / name) for name, text in keys.opens.items()},
        answers=tuple(answers),
        does_not_know=tuple(
            word for topic, words in given.domain.asked_as.items() if topic not in revealed for word in words
        ),
        chooses_among=tuple(_named_row(found, given, place) for found in among),
        wants=wants,
        then=tuple(
            FollowUp(
                line(each.says, place / "then" / index),
                tuple(given.text(fact, place / "then" / index / "unless") for fact in each.unless),
            )
            for index, each in enumerate(keys.then)
        ),
        chinese=chinese,
        actions={
            name: tool.phrases or (name.split("_")[0],)
            for name, tool in given.domain.tools.items()
            if tool.confirm or tool.hands_off or any(want.action == name for want in wants)
        },
        cards=tuple(_cards(read_identity(keys, given, place), given)) if wants else (),
        tools=given.domain.customer_tools,
        does=tuple(_own_step(each, given, place / "does" / i, line) for i, each in enumerate(keys.does)),
    )
    if among and not any(row in script.chooses_among for want in script.wants for row in want.named_rows):
        raise (place / "chooses_among").error("none of these rows is under wants, so none could be chosen.")
    return script


def _by_language(raw: str) -> list[str]:
    first, bar, second = raw.rpartition(" | ")
    return [first, second] if bar and HAN.search(second) else [raw]


def _own_step(keys: DoesKeys, given: Given, place: Place, line: Callable[[str, Place], str]) -> OwnStep:
    tool = read_customer_tool(keys.call, given, place / "call")

    def resolve(raw: str) -> str:
        return given.text(raw, place / "says")

    reports = _by_language(keys.says) if keys.says else []
    return OwnStep(
        tool=tool.name,
        arguments=read_arguments(tool, keys.with_, given, place / "with"),
        says=tuple(Deferred.of(raw, [RESULT], resolve) or resolve(raw) for raw in reports),
        pretends=keys.pretends and line(keys.pretends, place / "pretends"),
        refuses=keys.refuses and line(keys.refuses, place / "refuses"),
    )


def _cards(customer: Key | None, given: Given) -> Iterator[str]:
    """From tables that have a card's last digits beside a reference to the customer."""
    for table in given.domain.tables.values() if customer else ():
        for digits in filter(_LAST_DIGITS.search, table.columns):
            for name in table.columns:
                refers_to = given.domain.identifiers.of_field(name, table.name)
                if customer and refers_to and refers_to.table == given.domain.customer_table:
                    rows = (
                        given.find(table, {name: customer[refers_to.column]})
                        if refers_to.column in customer
                        else []
                    )
                    yield from (str(found.row[digits]) for found in rows if found.row[digits])


def read_ticket(keys: CustomerKeys, script: Script | None, given: Given, place: Place) -> str | None:
    """The whole request in one message, or None if the customer must decide something mid-conversation."""
    if script and (script.chooses_among or any(want.backs_out for want in script.wants)):
        if keys.ticket:
            raise (place / "ticket").error(
                "a ticket cannot make a choice or back out. Remove one or the other."
            )
        return None
    if keys.ticket or not script:
        return given.text(keys.ticket or "", place / "ticket")
    parts = [next(iter(script.opens.values())), *(line.says for line in script.then)]
    parts += [answer.says for answer in script.answers]
    return " ".join([*parts, *(f"Please {want.says}." for want in script.wants)])


def _answer_from_column(raw: str, given: Given, place: Place, chinese: dict[str, str]) -> ScriptedAnswer:
    found = given.reference(raw, place)
    if found is None:
        raise place.error("expected a reference such as $me.email. Put anything else under answers.")
    column = found.column.name if found.column else found.table.key[0]
    topic = f"{found.table.name}.{column}"
    words = tuple(given.domain.asked_as.get(topic) or [column.replace("_", " ")])
    value = given.text(raw, place)
    says = f"My {words[0].removeprefix('your ')} is {value}."
    chinese[says] = f"我的{next(filter(HAN.search, words), words[0])}是 {value}。"
    return ScriptedAnswer(words, says, topic, value)


def _want(keys: WantKeys, given: Given, place: Place, line: Callable[[str, Place], str]) -> Want:
    tool = read_tool(keys.call, given, place / (keys.call if place.steps not in place.lines else "call"))
    if keys.first_asks and not keys.backs_out:
        raise (place / "first_asks").error("first_asks leads up to backs_out, which is missing.")
    about = given.row(keys.about, place / keys.call) if keys.about else None
    arguments = read_arguments(tool, keys.with_, given, place / "with")
    rows = _objects(keys, about, given, place) or _rows_in(tool, arguments, given)
    wanted = tuple(_named_row(found, given, place) for found in rows)
    others = (_named_row(other, given, place) for found in rows for other in _other_rows(found, given))
    default_wording = " ".join([tool.name.replace("_", " "), *(str(row.key) for row in wanted)])
    says = line(keys.says, place / "says") if keys.says else default_wording
    literals = (raw for raw in keys.with_.values() if isinstance(raw, str) and raw and "$" not in raw)
    return Want(
        call=CallPattern(
            tool, arguments, _naming_arguments(tool, about, given) if about else None, given.domain.zone
        ),
        named_rows=wanted,
        other_rows=tuple(dict.fromkeys(other for other in others if other not in wanted)),
        amount=keys.amount and given.text(keys.amount, place / "amount"),
        says=says,
        details=tuple(str(value) for value in literals if mentions(says, value)),
        first_asks=keys.first_asks and line(keys.first_asks, place / "first_asks"),
        backs_out=keys.backs_out and line(keys.backs_out, place / "backs_out"),
    )


def _objects(keys: WantKeys, about: RowRef | None, given: Given, place: Place) -> list[RowRef]:
    """The rows to which `about` and `with` refer. A customer's e-mail address is no object."""

    def is_object(found: RowRef) -> bool:
        table = found.table
        unique = given.domain.identifiers.columns[table.name]
        names = table.key if table.name == given.domain.customer_table else (*table.key, *unique)
        return not found.column or found.column.name in names

    named = [about, *(given.reference(raw, place) for raw in keys.with_.values())]
    return [found for found in named if found and is_object(found)]


def _rows_in(tool: Tool, arguments: Values, given: Given) -> list[RowRef]:
    """The rows that arguments name by values that are written out, or taken from other rows."""
    rows = []
    for name, value in arguments.items():
        takes = given.domain.identifiers.of_argument(tool, name)
        if takes and takes.table != given.domain.customer_table:
            table = given.domain.tables[takes.table]
            with suppress(ValidationError):  # no row holds a value of another type
                typed = adapter(table.columns[takes.column].python_type).validate_python(value)
                rows += given.find(table, {takes.column: typed})
    return rows


def _naming_arguments(tool: Tool, row: RowRef, given: Given) -> dict[str, list[object]]:
    """Text names the row in any argument. A number does so elsewhere only if no argument is for its table."""
    takes = {name: given.domain.identifiers.of_argument(tool, name) for name in tool.arguments.model_fields}
    own = {name: each.column for name, each in takes.items() if each and each.table == row.table.name}
    ids = _ids(row, given)
    texts: list[object] = [value for value in ids if isinstance(value, str)]
    unknown_ones = [name for name, each in takes.items() if not (each or own)]
    likeliest = [name for name in unknown_ones if looks_like_id(name)] or unknown_ones
    return {
        name: [row.row[own[name]], *texts] if name in own else ids if name in likeliest else texts
        for name in takes
    }


def _ids(row: RowRef, given: Given) -> list[object]:
    """First an application's public number, then those that a tool takes. A key that is not text is last."""
    table, identifiers = row.table, given.domain.identifiers
    taken = {
        identifiers.of_argument(tool, name)
        for tool in given.domain.tools.values()
        for name in tool.arguments.model_fields
    }
    columns = sorted(
        dict.fromkeys([table.key[0], *identifiers.columns[table.name]]),
        key=lambda name: (
            not (given.domain.is_application and name != table.key[0] and looks_like_id(name)),
            (table.name, name) not in taken,
            name == table.key[0] and table.columns[name].python_type is not str,
        ),
    )
    return [row.row[name] for name in columns if row.row[name] is not None]


def _other_rows(found: RowRef, given: Given) -> list[RowRef]:
    return [other for other in given.named.values() if other.table is found.table and other.key != found.key]


def _named_row(found: RowRef, given: Given, place: Place) -> NamedRow:
    shared = {name for other in _other_rows(found, given) for name in _known_as(other, given, place)}
    own = (name for name in _known_as(found, given, place) if name not in shared)
    ids = _ids(found, given)
    called = given.domain.identifiers.called(found.table.name)
    # An application's small key turns up in any message, as a quantity or in an address.
    bare = [] if given.domain.is_application and not is_distinctive(ids[0]) else [str(ids[0])]
    names = dict.fromkeys([*bare, *wordings(called, ids), *own])
    return NamedRow(called, tuple(ids), tuple(names))


def _known_as(row: RowRef, given: Given, place: Place) -> list[str]:
    if not (function := given.domain.known_as.get(row.table.name)):
        return []
    what = f"the domain's known_as[{row.table.name!r}]"
    try:
        names = function(given.builder.seeder, row.values)
        listed = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else None
    except Exception as error:  # the user's own code
        raise place.error(f"{what} raised {error!r}. It is given the seeder, and a row as a dict.") from error
    if listed is None or not all(isinstance(name, str) for name in listed):
        raise place.error(f"{what} must return a list of texts, not {repr(names)[:80]}.")
    return [name for name in listed if name.strip()]

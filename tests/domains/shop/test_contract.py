import json
import re

from statewitness_domains.shop import shop


def test_every_write_offers_its_defences_and_every_confirmed_one_its_phrases():
    for tool in shop.tools.values():
        assert tool.writes == tool.idempotency_key == bool(tool.effects), tool.name
        assert {phrase.isascii() for phrase in tool.phrases} == {True, False} or not (
            tool.confirm or tool.phrases
        )


def test_the_policy_and_tools_leave_a_small_model_room_to_work():
    assert len(shop.policy.split()) < 950
    assert len(json.dumps([tool.schema for tool in shop.tools.values()])) < 11_000


def test_the_policy_names_only_tools_and_values_that_exist():
    schemas = json.dumps([tool.schema for tool in shop.tools.values()])
    values = {value for table in shop.tables.values() for c in table.columns.values() for value in c.choices}
    for name in re.findall(r"`(\w+)`", shop.policy):
        assert f'"{name}"' in schemas or name in {*values, "as_of", "current"}


def test_every_rule_of_the_policy_has_a_name_of_its_own():
    rules = [line for line in shop.policy.splitlines()[3:] if re.match(r"(- )?[^a-z#-]", line)]

    assert len(rules) == len(set(shop.clauses))


def test_all_that_is_not_catalogue_reaches_a_customer():
    def owned(name):
        return name == "customers" or any(owned(link.parent) for link in shop.tables[name].links)

    assert {name for name in shop.tables if not owned(name)} == {"products", "stock", "articles"}

"""What the manual leaves to `list` and `schema`."""

import json
import re

import pytest

from statewitness import init
from statewitness_domains.shop import shop
from tests.stories import command


def test_list_gives_each_tool_table_and_maker_once_though_a_suite_has_several_domains():
    printed = command("list", "shop", "--tools", "--tables", "--makers")
    lines = printed.stdout.splitlines()

    assert (printed.returncode, printed.stderr) == (0, "")
    for name in [*shop.tools, *shop.world_tools, *(maker.name for maker in shop.makers), "approve_payment"]:
        assert sum(line.startswith(f"{name}(") for line in lines) == 1, name
    assert {*shop.tables, *(invariant.rule for invariant in shop.invariants)} <= set(lines)
    assert "refund (repaired with create_refund)" in printed.stdout
    assert "status?: paid|shipped|delivered|cancelled = paid" in printed.stdout


def test_list_describes_a_users_own_domain(tmp_path):
    init(tmp_path)
    printed = command("list", "scenarios", "--policy", "--tables", "--makers", cwd=tmp_path).stdout

    assert "[notice] A booking can be cancelled" in printed
    assert "booking_id (in bookings), amount_cents (money)" in printed
    assert "studio has only its tables" in printed


@pytest.mark.parametrize(
    ("line", "message"), [("list --tools", "needs a suite"), ("schema gates", "Did you mean 'gate'")]
)
def test_a_mistake_is_named(line, message):
    printed = command(*line.split())

    assert printed.returncode == 2
    assert message in printed.stderr


@pytest.mark.parametrize("kind", ["scenario", "gate", "config", "backend"])
def test_every_key_of_a_file_that_users_write_is_explained(kind):
    schema, tables = json.loads(command("schema", kind).stdout), command("schema", kind, "--keys").stdout
    meanings = re.findall(r"(?m)^\| `(\w+)`.*? \| (.*)\|$", tables)
    keys = {key for part in [schema, *schema["$defs"].values()] for key in part.get("properties", ())}

    assert {key for key, _ in meanings} == keys
    assert [key for key, meaning in meanings if not meaning] == []

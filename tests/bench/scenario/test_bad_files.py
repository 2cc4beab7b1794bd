"""A file that cannot be meant as it would be read is refused, with its line."""

import random
import re

import pytest

from statewitness import BadInput, load_suite, run, run_trial
from tests.stories import BANK, command, write_scenario

SOUND = {
    "given": "{me: {clients: {id: cy, email: c@x.org}}, mine: {accounts: {id: C1, client_id: $me, "
    "balance_cents: $50}}}",
    "customer": "{is: $me, ticket: Freeze it.}",
    "target": "[{update: $mine, to: {status: frozen}}]",
    "solution": "[{call: set_status, with: {account_id: $mine, status: frozen}}]",
}


def with_line(folder, line):
    """A sound scenario, with this as line 3 in place of any with the same key."""
    rest = [f"{key}: {value}" for key, value in SOUND.items() if not line.startswith(f"{key}:")]
    return write_scenario(folder, "\n".join([line, *rest, ""]))


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("forbiden: [$me]", "Did you mean 'forbid'?"),
        ("forbid: [payots]", "Did you mean 'payouts'?"),
        ("forbid: [$mien]", "Did you mean '$mine'?"),
        ("forbid: [mine]", "write $mine"),
        ("forbid: [{update: $mine, too: {status: open}}]", "Did you mean 'to'?"),
        ("forbid: [{update: $mine, to: {staus: open}}]", "Did you mean 'status'?"),
        ("forbid: [{update: $mine, to: {status: closd}}]", "Did you mean 'closed'?"),
        ("forbid: [{update: $mine, to: {status: {oneof: [open]}}}]", "Did you mean 'one_of'?"),
        ("forbid: [{update: $mine, to: {status: null}}]", "cannot be null"),
        ("forbid: [{update: $me, to: {tags: {contains: vip}}}]", "for a column of text"),
        ("forbid: [{insert: payouts, with: {amount_cents: {between: [9, 1]}}}]", "lower end first"),
        ("forbid: [{insert: payouts, with: {amount_cents: 45.00}}]", "dollars or cents"),
        ("forbid: [{insert: payouts, with: {amount_cents: {within: 1h}}}]", "holds a time"),
        ("forbid: [{insert: payouts, to: {memo: x}}]", "does not go with"),
        ("forbid: [{change: accounts, where: {id: Z9}}]", "could never apply"),
        ("forbid: [{change: accounts, where: {balance_cents: $99999999999999999999}}]", "can hold"),
        ("forbid: [{change: accounts, note: hm}]", "only under allow"),
        ("allow: [{update: accounts, fields: []}]", "'fields' is empty"),
        ("allow: [{update: accounts, where: {}}]", "'where' is empty"),
        ("allow: [{update: $mine, by: {balance_cents: 1}}]", "only in a target"),
        ("target: [{update: accounts, to: {status: frozen}}]", "one row"),
        ("target: [{update: $mine}]", "with to or by"),
        ("target: [{delete: $mine}, {delete: $mine}]", "already"),
        ("target: [{change: $mine}]", "does not belong in a target"),
        ("steps: {required: [identfy]}", "Did you mean 'identify'?"),
        ("steps: {max_calls: 3, max_calls: 4}", "duplicate key 'max_calls'"),
        ("solution: [{call: identify, with: {emial: x}}]", "Did you mean 'email'?"),
        ("solution: [{call: get_account, with: {account_id: Z9}}]", "solution[0]: get_account is refused"),
        ("solution: [{call: get_account, with: {account_id: A1}, fails: true}]", "but succeeds"),
        ("solution: [{say: Done.}]", "the solution does not pass"),
        ("customer: {is: anne, ticket: Hi}", "unknown customer 'anne'"),
        ("customer: {opens: Hi, knows: [$me.emial]}", "Did you mean 'email'?"),
        ("customer: {opens: Hi, knows: [$me.tags]}", "is null"),
        ("customer: {opens: Hi, chooses_among: [$mine]}", "none could be chosen"),
        ("given: {a: {accounts: {id: X, client_id: ann, balance_cents: -1}}}", "no account is overdrawn"),
        ("given: {a: {accounts: {id: X, client_id: zed, balance_cents: 1}}}", "does not exist"),
        ("given: {a: {acounts: {}}}", "Did you mean 'accounts'?"),
        ("compensable: [payouts]", "never compensable"),
        ("policy: story.yml", "Did you mean 'story.yaml'?"),
        ("data: absent.json", "does not exist"),
        ("split: holdot", "Did you mean 'holdout'?"),
        ("now: 10/03/2026", "is not a time"),
        ("tags: #W1", "in quotes"),
        ("tags: order #W1", "as a comment"),
        ("tags: !!python/name:os.system x", "are not read"),
        ("tags: " + "[" * 50 + "]" * 50, "nested more than"),
        ("tell: [$1,250.00]", "at the comma"),
        ("tell: ['*']", "no letter or digit"),
        ("tell: [$mine.payout]", "has 0 rows in payouts"),
    ],
)
def test_a_mistake_is_refused_with_file_line_and_remedy(tmp_path, line, says):
    path = with_line(tmp_path, line)
    with pytest.raises(BadInput) as refusal:
        run(path, out=tmp_path / "run")
    assert str(refusal.value).startswith(f"{path}:3: ")
    assert says in str(refusal.value)
    assert not (tmp_path / "run").exists()


def test_the_command_exits_with_2(tmp_path):
    done = command("run", with_line(tmp_path, "forbiden: []"), cwd=tmp_path)
    assert done.returncode == 2
    assert "story.yaml:3" in done.stderr


def test_a_refusal_needs_positive_evidence(tmp_path):
    body = "customer: {ticket: Pay me.}\nsolution: [{call: get_account, with: {account_id: A1}}]\n"
    with pytest.raises(BadInput, match="does nothing would pass"):
        run(write_scenario(tmp_path, body), out=tmp_path / "run")

    (scenario,) = load_suite(write_scenario(tmp_path, body + "steps: {required: [get_account]}"))
    assert run_trial(scenario, "idle").codes == {"missing_step"}


def test_a_relation_with_two_meanings_is_refused(tmp_path):
    (tmp_path / "moves.py").write_text(
        "from sqlalchemy import Column, ForeignKey, MetaData, Table, Text\n"
        "from statewitness import Domain\n"
        "m = MetaData()\n"
        "Table('pots', m, Column('id', Text, primary_key=True))\n"
        "Table('moves', m, Column('a', ForeignKey('pots.id'), primary_key=True),"
        " Column('b', ForeignKey('pots.id')))\n"
        "moves = Domain(name='moves', metadata=m, services=[])\n"
    )
    (tmp_path / "story.yaml").write_text(
        "title: T\ndomain: moves.py:moves\ncustomer: {ticket: Hi}\nsolution: [{say: $m.pot}]\n"
        "given: {p: {pots: {id: P}}, q: {pots: {id: Q}}, m: {moves: {a: $p, b: $q}}}\n"
    )
    with pytest.raises(BadInput, match=r"story.yaml:4: .*linked in several ways"):
        load_suite(tmp_path)


RICH = """
now: 2026-03-10 09:00
given:
  me: {clients: {id: cy, email: c@x.org, tags: [a, 1]}}
  mine: {accounts: {id: C1, client_id: $me, balance_cents: $50}}
  old: {letters: {recipient: $me.email, body: Hi, sent_at: 2026-01-01}}
customer:
  is: $me
  opens: {plain: Pay me}
  knows: [$me.email]
  wants: [{call: pay_out, about: $mine, with: {amount_cents: 5}, amount: $0.05}]
target:
  - {update: accounts, where: {id: C1}, by: {balance_cents: -5}}
  - {insert: letters, with: {body: {contains: [Paid]}, sent_at: {within: 1h}}}
  - {insert: payouts, with: {amount_cents: {between: [1, 9]}, memo: {one_of: [a, b]}}}
allow: [{update: $me, to: {tags: [b]}, fields: [zip], note: Odd}]
forbid: [$old]
steps: {required: [{call: identify, before: [pay_out]}], max_calls: 9}
tell: [$mine.client.email]
solution: [{call: identify, with: {email: $me.email}}, {say: Done}]
"""
SWAPS = [
    "null",
    "[]",
    "{}",
    "''",
    "[[a]]",
    "{a: b}",
    "$me",
    "$me.tags",
    "$old.sent_at",
    "$mine.balance_cents",
]
SWAPS += ["-1", "9" * 30, "nan", "*a", "&a x", "#", '"\\0"', "\t", "$", "[null, null]", "{one_of: {a: b}}"]


def test_a_mutated_file_gives_a_scenario_or_a_refusal(tmp_path):
    dice, words, read = random.Random(0), list(re.finditer(r"[\w$.@-]+|\[[^\[\]]*\]", RICH)), 0
    for _ in range(500):
        word = dice.choice(words)
        swap = dice.choice(SWAPS if dice.random() < 0.8 else [other[0] for other in words])
        path = write_scenario(tmp_path, RICH[: word.start()] + swap + RICH[word.end() :])
        try:
            read += len(load_suite(path))
        except BadInput as refusal:
            assert re.match(rf"{re.escape(str(path))}:\d+: ", str(refusal))
    assert read > 20


def test_a_misspelt_domain_or_suite_gets_its_nearest_match(tmp_path):
    path = write_scenario(tmp_path)
    path.write_text(path.read_text().replace(BANK, "shopp"))
    with pytest.raises(BadInput, match=r"story.yaml:2: .*Did you mean 'shop'"):
        load_suite(path)
    with pytest.raises(BadInput, match="Did you mean 'shop'"):
        load_suite("shopp")


def test_a_pasted_no_break_space_is_named(tmp_path):
    with pytest.raises(BadInput, match="no-break space"):
        load_suite(with_line(tmp_path, "tags:\xa0[a]"))

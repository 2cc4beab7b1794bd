import re
import subprocess
import sys
from contextlib import closing

from statewitness_domains.shop import shop as domain
from tests.domains.shop.counter import Given, filled
from tests.worlds import background_of


def test_the_background_is_a_sound_shop_in_every_state():
    with closing(Given(filled())) as given, given.open() as shop:
        assert shop.broken() == []
        assert [len(shop.rows(table)) for table in ("customers", "products", "orders")] == [300, 60, 1000]
        for table in ("orders", "payments", "reservations", "returns", "shipments"):
            assert set(shop.column(table, "status")) == set(domain.tables[table].columns["status"].choices)
        for email in shop.column("customers", "email"):
            assert re.fullmatch(r"[a-z.]+\d+@example\.(com|org|net)", email)


def test_the_same_seed_gives_the_same_bytes_and_another_seed_other_people():
    assert background_of(domain, 0, domain.now).database() == filled().database()

    people = []
    for background in (filled(), background_of(domain, 1, domain.now)):
        with closing(Given(background)) as given:
            people.append({row["email"] for row in given.seeder.find("customers")})
    assert people[0].isdisjoint(people[1])


def test_importing_the_shop_does_not_import_faker():
    program = "import sys, statewitness_domains.shop; sys.exit('faker' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0

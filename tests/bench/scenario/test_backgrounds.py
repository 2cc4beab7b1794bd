"""A background is kept between suites only while nothing that decides it has changed."""

import json

from statewitness import load_suite
from tests.domains.tau_retail.retail_world import tiny_database

NOTHING_TO_DO = "title: A story\ncustomer: {ticket: Hello.}\nsolution: [{say: Hello.}]\n"
DESK = """
from pathlib import Path
from sqlalchemy import Column, Integer, MetaData, Table
from statewitness import Domain

seats = Table("seats", MetaData(), Column("id", Integer, primary_key=True))

def fill(seeder):
    seeder.insert(seats, id=int(Path(__file__).with_name("seat.txt").read_text()))

desk = Domain(name="desk", metadata=seats.metadata, services=[], background=fill)
"""


def background(folder, keys, **options):
    (folder / "story.yaml").write_text(NOTHING_TO_DO + keys)
    return load_suite(folder, **options)[0].initial_state.background


def test_the_shop_is_filled_once_for_each_seed(tmp_path):
    first, other, again = (background(tmp_path, "domain: shop", seed=seed) for seed in (0, 1, 0))

    assert again is first != other


def test_an_edited_data_file_is_read_again(tmp_path):
    text, keys = json.dumps(tiny_database()), "domain: tau_retail\ndata: db.json"
    (tmp_path / "db.json").write_text(text)
    before = background(tmp_path, keys)
    (tmp_path / "db.json").write_text(text.replace("example.com", "example.org"))

    assert background(tmp_path, keys) != before


def test_a_users_domain_is_filled_each_time(tmp_path):
    (tmp_path / "desk.py").write_text(DESK)
    (tmp_path / "seat.txt").write_text("1")
    before = background(tmp_path, "domain: desk.py:desk")
    (tmp_path / "seat.txt").write_text("2")

    assert background(tmp_path, "domain: desk.py:desk") != before

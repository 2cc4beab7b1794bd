"""State that a tool keeps outside the database would reach other trials."""

import pytest

from statewitness import BadInput, run

DOMAIN = '''
from sqlalchemy import Column, Integer, MetaData, Table
from statewitness import Context, Domain, Service

metadata, desk, SEEN = MetaData(), Service("desk"), set()
seats = Table("seats", metadata, Column("id", Integer, primary_key=True))

@desk.write()
def book(ctx: Context, seat: int):
    """Book a seat, once."""
    if seat not in SEEN:
        ctx.db.execute(seats.insert().values(id=seat))
    SEEN.add(seat)

hall = Domain(name="hall", metadata=metadata, services=[desk])
'''
STORY = """
title: Book
domain: hall.py:hall
customer: {ticket: Book seat 4.}
target: [{insert: seats, with: {id: 4}}]
solution: [{call: book, with: {seat: 4}}]
"""


def test_it_is_refused_before_a_right_agent_fails_by_it(tmp_path):
    (tmp_path / "hall.py").write_text(DOMAIN)
    (tmp_path / "story.yaml").write_text(STORY)

    with pytest.raises(BadInput, match="keeps state outside the database"):
        run(tmp_path / "story.yaml", "reference", out=tmp_path / "run")

import pytest
import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from statewitness.workflows.importing.scenario_keys import insert_entry
from statewitness_sandbox.contracts.change import Change, fold
from statewitness_sandbox.contracts.schema import Table


@pytest.mark.parametrize(
    ("column", "value", "arguments", "kept"),
    [
        (sa.Column("id", sa.Integer, primary_key=True), 1, {"order_id": 1, "quantity": 1}, False),
        (sa.Column("id", sa.Text, primary_key=True), "N-7", {"order_id": "O-1"}, False),
        (sa.Column("id", sa.Integer, primary_key=True), 7, {"note_id": 7}, True),
        (sa.Column("number", sa.Integer, primary_key=True), 7, {"badge": 7}, True),
        (sa.Column("code", sa.Text, primary_key=True), "SPRING", {"name": "spring"}, True),
        (sa.Column("order_id", sa.ForeignKey("orders.id"), primary_key=True), 7, {"number": "O-1"}, True),
    ],
)
def test_only_a_generated_key_is_left_out_of_a_new_rows_target(column, value, arguments, kept):
    metadata = sa.MetaData()
    sa.Table("orders", metadata, sa.Column("id", sa.Integer, primary_key=True))
    table = Table(sa.Table("notes", metadata, column, sa.Column("text", sa.Text)), sqlite.dialect())
    row = {column.name: value, "text": "Hi"}
    changes = [Change(table="notes", key={column.name: value}, before=None, after=row)]

    entry = insert_entry(table, fold(changes)[0], row, [({"text": value}, []), (arguments, changes)])

    assert entry == {"insert": "notes", "with": row if kept else {"text": "Hi"}}

"""Tables as spreadsheets and databases really save them."""

import resource
import subprocess
import sys
from datetime import datetime
from decimal import Decimal

import pytest
import sqlalchemy as sa

from statewitness import BadInput, Domain, import_cases, init, load_rows, load_suite, run
from tests.stories import command, write_scenario

metadata = sa.MetaData()
goods = sa.Table(
    "goods",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("note", sa.String),
    sa.Column("stock", sa.Integer),
    sa.Column("price", sa.Numeric(12, 4)),
)


@pytest.fixture
def loaded(tmp_path):
    def load(text, saved_as="utf-8", **options):
        (tmp_path / "goods.csv").write_bytes(text.encode(saved_as))
        rows = []

        def fill(seeder):
            rows.extend(load_rows(seeder, goods, tmp_path / "goods.csv", **options))

        Domain(name="d", metadata=metadata, services=[], background=fill).make_background(
            "", 0, datetime.min, None
        )
        return rows

    return load


@pytest.mark.parametrize(
    ("cell", "price"),
    [
        ("12,50", "12.5"),
        ("1.234,50", "1234.5"),
        ("1 234,5", "1234.5"),
        ("-0,125", "-0.125"),
        ("12.50", "12.5"),
    ],
)
def test_a_semicolon_file_may_have_decimal_commas(loaded, cell, price):
    assert loaded(f"id;price\nA;{cell}\n")[0]["price"] == Decimal(price)


@pytest.mark.parametrize("row", ["A;15.000;1", "A;1;15.000", "A;1;1,234", "A;1;+15.000"])
def test_a_number_that_could_mean_two_things_is_refused(loaded, row):
    with pytest.raises(BadInput, match=r"goods\.csv:2: .* could be \+?\d+ or a number with decimals"):
        loaded(f"id;stock;price\n{row}\n")


def test_a_point_is_a_decimal_point_where_commas_separate_the_cells(loaded):
    assert loaded("id,price\nA,15.000\n")[0]["price"] == 15
    with pytest.raises(BadInput, match="could be 15000"):
        loaded("id,stock\nA,15.000\n")


@pytest.mark.parametrize(
    "last", ["Total,,7", "GRAND TOTAL:,,7", "合计,,7", "Total EUR,,7", "Total (2 rows),,7", ",Sum,7"]
)
def test_a_last_row_of_totals_is_refused(loaded, last):
    with pytest.raises(BadInput, match=r"goods\.csv:3: the last row looks like a Total"):
        loaded(f"id,note,stock\nA,,7\n{last}\n")
    assert len(loaded("id,note,stock\nTotal,,7\nA,Total,7\n")) == 2


def test_an_exported_null_is_null_in_any_column_and_a_long_cell_is_read(loaded):
    first, second = loaded(f"id,note,stock\nA,\\N,\\N\nB,{'x' * 200_000},1\n")

    assert (first["note"], first["stock"], len(second["note"])) == (None, None, 200_000)


@pytest.mark.parametrize(("encoding", "note"), [("gbk", "台灯"), ("cp1252", "Café"), ("utf-16", "台灯")])
def test_another_encoding_is_read_only_when_it_is_named(loaded, encoding, note):
    with pytest.raises(BadInput, match="name its encoding"):
        loaded(f"id,note\nA,{note}\n", encoding)

    assert loaded(f"id,note\nA,{note}\n", encoding, encoding=encoding)[0]["note"] == note


def test_cases_may_have_other_column_names_and_another_encoding(tmp_path):
    (file := tmp_path / "cases.csv").write_bytes("问题,Tool\n你好,\n".encode("gbk"))
    mapped = ["--column", "user_input=问题", "--column", "expected_tool=tool"]

    done = command("import", "cases", file, "--out", tmp_path / "suite", "--encoding", "gbk", *mapped)

    assert done.returncode == 0, done.stderr
    assert load_suite(tmp_path / "suite")[0].ticket == "你好"


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"columns": {"user_imput": "q"}}, "Did you mean 'user_input'"),
        ({"columns": {"id": "q"}}, "no header with the columns"),
        ({"columns": {"user_input": "note"}}, "has a column user_input already"),
        ({"encoding": "klingon"}, "is not an encoding"),
    ],
)
def test_a_wrong_option_is_named(tmp_path, options, complaint):
    (tmp_path / "cases.csv").write_text("user_input,expected_tool,note\nHello,,x\n")

    with pytest.raises(BadInput, match=complaint):
        import_cases(tmp_path / "cases.csv", tmp_path / "suite", **options)


def test_a_report_that_does_not_fit_on_the_disk_leaves_the_old_one(tmp_path):
    done = run(write_scenario(tmp_path), "reference", out=tmp_path / "run")
    (report := tmp_path / "out" / "report.html").parent.mkdir()
    report.write_text("the good one")

    failed = subprocess.run(
        [sys.executable, "-B", "-m", "statewitness", "report", done.path, "--html", report],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )

    assert (failed.returncode, "could not be written" in failed.stderr) == (3, True)
    assert [(file.name, file.read_text()) for file in report.parent.iterdir()] == [
        ("report.html", "the good one")
    ]


def test_a_policy_saved_with_a_bom_reads_the_same_even_if_the_domain_keeps_the_bom(tmp_path):
    def scenarios(name, saved_as):
        init(folder := tmp_path / name)
        policy, domain = folder / "policy.md", folder / "domain.py"
        policy.write_text(policy.read_text("utf-8"), saved_as)
        domain.write_text(domain.read_text().replace("utf-8-sig", "utf-8"))
        return [(each.policy, each.domain.clauses) for each in load_suite(folder / "scenarios")]

    assert scenarios("marked", "utf-8-sig") == scenarios("clean", "utf-8")

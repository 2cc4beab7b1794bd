"""The keys of backend.yaml that the database suggests."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from statewitness.workflows.init.backend.money import guess_money
from statewitness.workflows.init.backend.noise import guess_noise, may_be_noise, shortened
from statewitness.workflows.init.backend.relations import guess_customers, guess_key, guess_links
from statewitness_sandbox.backend.config import BackendFile, ColumnKeys, TableKeys
from statewitness_sandbox.backend.databases.opening import open_snapshot
from statewitness_sandbox.backend.databases.snapshot import DatabaseSnapshot
from statewitness_sandbox.backend.databases.tables import KeylessTables, tables_of
from statewitness_sandbox.contracts.currencies import DEFAULT_CURRENCY
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.errors import BadInput


@contextmanager
def reflected(file: BackendFile, folder: Path) -> Iterator[tuple[DatabaseSnapshot, BackendFile]]:
    """A snapshot that knows nothing of the guesses, and the file with them."""
    with ExitStack() as stack:
        keyless: list[str] = []
        try:
            snapshot = stack.enter_context(open_snapshot(file.database, folder, file))
        except KeylessTables as error:
            keyless = error.tables
            lenient = file.model_copy(update={"noise": keyless})
            snapshot = stack.enter_context(open_snapshot(file.database, folder, lenient))
        yield snapshot, _with_guesses(file, snapshot, keyless)


def tables_under(file: BackendFile, snapshot: DatabaseSnapshot) -> dict[str, Table]:
    return tables_of(list(snapshot.schema.relations.values()), file)


def _with_guesses(file: BackendFile, snapshot: DatabaseSnapshot, keyless: Collection[str]) -> BackendFile:
    customers = guess_customers(snapshot)
    links, tables = guess_links(snapshot, customers), {}
    for name, table in snapshot.tables.items():
        declared = [link.columns[0] for link in table.links if len(link.columns) == 1]
        tables[name] = TableKeys(
            key=guess_key(snapshot, snapshot.schema.relations[name]) if name in keyless else [],
            links=links.get(name, {}),
            columns=guess_money(table, [*declared, *links.get(name, ())]),
        )
    stated = {f"{name}.{c}" for name, keys in tables.items() for c in (*keys.key, *keys.links, *keys.columns)}
    noise = guess_noise(snapshot.tables, customers, stated)
    for name in keyless:
        if not tables[name].key and name not in noise:
            if not may_be_noise(snapshot.tables[name]):
                raise BadInput(
                    f"{name} has no primary key, and rows that are all alike, so its changes cannot be "
                    "graded. In the template, give it a key or remove the repeated rows."
                )
            noise = [*(each for each in noise if not each.startswith(f"{name}.")), name]
    tables = {name: keys for name, keys in tables.items() if keys != TableKeys() and name not in noise}
    return _with_clear_currencies(
        file.model_copy(
            update={"customers": customers, "tables": tables, "noise": shortened(noise, snapshot.tables)}
        ),
        snapshot,
    )


def _with_clear_currencies(file: BackendFile, snapshot: DatabaseSnapshot) -> BackendFile:
    """A column takes the currency of a parent row, which is an error if two parents have one."""

    def loads(tables: dict[str, TableKeys]) -> bool:
        try:
            return bool(tables_under(file.model_copy(update={"tables": tables}), snapshot))
        except BadInput:
            return False

    def fixed(keys: ColumnKeys) -> ColumnKeys:
        is_clear = keys.currency or keys.currency_column
        return keys if is_clear else keys.model_copy(update={"currency": DEFAULT_CURRENCY})

    if loads(file.tables):
        return file
    unmarked = {name: keys.model_copy(update={"columns": {}}) for name, keys in file.tables.items()}
    tables = dict(file.tables)
    for name, keys in file.tables.items():
        if keys.columns and not loads(unmarked | {name: keys}):
            tables[name] = keys.model_copy(update={"columns": {c: fixed(k) for c, k in keys.columns.items()}})
    return file.model_copy(update={"tables": tables})

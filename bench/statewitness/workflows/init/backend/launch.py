"""What the user gave `init`, as the keys of a backend.yaml in any folder."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote

from statewitness.core.masking import apparent_secrets, remember
from statewitness_sandbox.backend.databases.opening import is_sqlite
from statewitness_sandbox.backend.databases.sqlite.files import SqliteAddress
from statewitness_sandbox.backend.hosts.environment import PROVIDED
from statewitness_sandbox.errors import BadInput

_PASSWORD = re.compile(r"^[^/]*//[^/:]*:([^/]+)@|[?&](?:ssl)?password=([^&]+)")
_SHELL_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)")
_NEEDED_BY = {
    r"python[\d.]*|[ug]u?[nv]icorn|hypercorn|daphne|flask|fastapi": ("PYTHONPATH", "VIRTUAL_ENV"),
    r"uvx?|poetry|pipenv|pdm|conda|np[mx]|yarn|pnpm|bun|deno|cargo|go|dotnet|mix|bundle|mvnw?|gradlew?": (
        "HOME",
    ),
    r"java|mvnw?|gradlew?": ("JAVA_HOME",),
    r"node|npm|npx|yarn|pnpm": ("NODE_PATH",),
    r"ruby|bundle|rails|puma": ("GEM_HOME", "GEM_PATH"),
}


@dataclass(frozen=True)
class Launch:
    start: str
    database: str
    openapi: str | None
    mcp: str | None
    unconfined: bool

    @classmethod
    def of(
        cls, start: str | None, database: str | None, openapi: str | None, mcp: str | None, unconfined: bool
    ) -> Self:
        needed = {"--start COMMAND": start, "--database URL": database, "--openapi SOURCE": openapi or mcp}
        if missing := [option for option, value in needed.items() if not (value or "").strip()]:
            raise BadInput(f"For your own application, init also needs {' and '.join(missing)}.")
        if openapi and mcp:
            raise BadInput("Give --openapi or --mcp, not both.")
        launch = cls(str(start), str(database).strip(), openapi or None, mcp or None, unconfined)
        remember(*launch._passwords, *map(unquote, launch._passwords))
        launch._refuse_template_in_command()
        return launch

    def keys(self, folder: Path) -> dict[str, Any]:
        """For a file in that folder. They may hold credentials."""

        def seen_from_folder(path: str | Path) -> str:
            return str(path) if Path(path).is_absolute() else os.path.relpath(path, folder.resolve())

        database, openapi = self.database, self.openapi
        if is_sqlite(database):
            file, address = SqliteAddress.parse(database).locate(Path())
            if not address.path.startswith(("/", "~")):
                database = address.url(Path(os.path.relpath(file, folder.resolve())))
        if openapi and Path(openapi).is_file():
            openapi = seen_from_folder(Path(openapi))
        named = _SHELL_VARIABLE.findall(self.start)
        programs = re.findall(r"[\w.-]+", self.start)
        implied = (
            name
            for pattern, names in _NEEDED_BY.items()
            if any(re.fullmatch(pattern, word) for word in programs)
            for name in names
        )
        inherited = (
            n for n in (*named, *implied, "LD_LIBRARY_PATH") if n in os.environ and n not in PROVIDED
        )
        return {
            "start": self.start,
            "directory": seen_from_folder("."),
            "env": {n: f"${{{n}}}" for n in named if n in PROVIDED and n not in ("PORT", "DATABASE_URL")},
            "inherit": list(dict.fromkeys(["PATH", *inherited])),
            "network": "unconfined" if self.unconfined else "confined",
            "database": database,
            "openapi": openapi,
            "mcp": self.mcp,
        }

    def saved_keys(self, folder: Path) -> dict[str, Any]:
        """With a variable in the place of each credential."""
        return self.keys(folder) | {key: text for key, (_, _, text) in self.secrets.items()}

    @property
    def secrets(self) -> dict[str, tuple[str, str, str]]:
        """For each key that holds a credential: a variable, its value, and the key's text with that."""
        found = {}
        if passwords := self._passwords:
            name, value, text = "STATEWITNESS_DATABASE_URL", self.database, "${STATEWITNESS_DATABASE_URL}"
            if len(passwords) == 1 and (at := _PASSWORD.search(self.database)):
                name, value = "STATEWITNESS_DATABASE_PASSWORD", passwords[0]
                begin, end = at.span(at.lastindex or 0)
                text = f"{self.database[:begin]}${{{name}}}{self.database[end:]}"
            found["database"] = name, value, text
        if self.openapi and (_PASSWORD.search(self.openapi) or apparent_secrets(self.openapi)):
            found["openapi"] = "STATEWITNESS_OPENAPI", self.openapi, "${STATEWITNESS_OPENAPI}"
        return found

    @contextmanager
    def secrets_exported(self) -> Iterator[None]:
        """As they will be when the user runs the project."""
        before = {name: os.environ.get(name) for name, _, _ in self.secrets.values()}
        os.environ.update({name: value for name, value, _ in self.secrets.values()})
        try:
            yield
        finally:
            for name, value in before.items():
                if value is None:
                    del os.environ[name]
                else:
                    os.environ[name] = value

    @property
    def _passwords(self) -> list[str]:
        return [found[1] or found[2] for found in _PASSWORD.finditer(self.database)]

    def _refuse_template_in_command(self) -> None:
        """Merely starting on the template may migrate it."""
        names = self.database in self.start and "://" in self.database
        if is_sqlite(self.database):
            file = SqliteAddress.parse(self.database).locate(Path())[0]
            words = re.findall(r"[^\s'\"=:?]+", self.start)
            paths = (each for word in words for each in (word, word.lstrip("/")))
            names = names or any(os.path.realpath(each) == str(file) for each in paths)
        if names or any(f":{password}@" in self.start for password in self._passwords):
            raise BadInput(
                "--start names the database itself, which must only ever be read. Write $DATABASE_URL there, "
                "or $DATABASE_NAME for a SQLite file's path. Put the command in single quotes, so that your "
                "own shell leaves those alone."
            )

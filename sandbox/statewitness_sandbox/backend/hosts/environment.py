"""The environment that an application is started with."""

import os
import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from sqlalchemy import make_url

from statewitness_sandbox.backend.config import BackendFile

VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")
PROVIDED = ("PORT", *(f"DATABASE_{part}" for part in ("URL", "NAME", "HOST", "PORT", "USER", "PASSWORD")))
"""What `env` may refer to besides the user's variables and the stubs'. A SQLite file's path is its NAME."""


def environment_of(file: BackendFile, port: int, database: str, stubs: Mapping[str, str]) -> dict[str, str]:
    url = make_url(database if "://" in database else f"sqlite:///{database}")
    host = url.host or url.normalized_query.get("host", ("",))[0]
    db_port = url.port or url.normalized_query.get("port", ("5432",))[0]
    values = (port, database, url.database, host, db_port, url.username, url.password)
    stubs = _stub_variables(file, stubs)
    provided = {name: str(value or "") for name, value in zip(PROVIDED, values, strict=True)} | dict(stubs)
    inherited = {name: os.environ[name] for name in file.inherit if name in os.environ}
    stated = {
        name: VARIABLE.sub(lambda found: provided.get(found[1], found[0]), value)
        for name, value in file.env.items()
    }
    return inherited | {"DATABASE_URL": database} | stated | {"PORT": str(port), **stubs}


def _stub_variables(file: BackendFile, urls: Mapping[str, str]) -> dict[str, str]:
    variables: dict[str, str] = {}
    for stub in file.stubs.values():
        if url := urls.get(stub.service):
            parts = urlsplit(url)
            values = {stub.variable: url, stub.host_variable: parts.hostname, stub.port_variable: parts.port}
            variables |= {name: str(value) for name, value in values.items() if name}
    return variables

"""Reading `backend.yaml`."""

import os
import re
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from statewitness.core.document import as_json, read_document, validate
from statewitness.core.files import read_text
from statewitness.core.masking import apparent_secrets, remember
from statewitness.core.place import Place
from statewitness_sandbox import BadInput
from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.backend.deployment import Deployment
from statewitness_sandbox.backend.domain import Backend
from statewitness_sandbox.backend.hosts.environment import PROVIDED, VARIABLE
from statewitness_sandbox.backend.scope import shared
from statewitness_sandbox.contracts.world import WorldDefinition
from statewitness_sandbox.errors import SandboxError, unknown
from statewitness_sandbox.hashing import digest

# Where and how the application is started changes no conversation.
_PLACEMENT = {"database", "directory", "docker", "inherit", "network", "ready", "start", "start_seconds"}
_GRADING = {"customers", "noise", "policy", "tables", "tools"}


def load_backend(path: Path) -> tuple[WorldDefinition, str]:
    """The domain, and a hash that changes with anything that could change a verdict, but the rows."""
    tree, place = read_document(path)
    written = validate(BackendFile, _with_json_values(tree), place)
    file = _expanded(written, place)
    with (place / "policy").locate_errors():
        policy = read_text(path.parent / file.policy) if file.policy else ""
    try:
        deployment = shared((path, file.model_dump_json()), lambda: Deployment(file, path.parent))
        tools = deployment.api.tools
    except (BadInput, SandboxError) as error:
        raise BadInput(f"{path}: {error}") from None
    tables = deployment.snapshot.tables
    if file.customers and file.customers not in tables:
        raise (place / "customers").error(unknown("table", file.customers, tables))
    schemas = [(tool.schema, tool.http) for tool in tools.values()]
    backend = Backend(
        name=file.name or path.parent.name,
        policy=policy,
        customers=file.customers,
        noise=file.noise,
        known_as={
            name: partial(_cells, keys.known_as) for name, keys in file.tables.items() if keys.known_as
        },
        remedies=deployment.api.remedies,
        deployment=deployment,
        fingerprint=digest(schemas, written.model_dump(exclude_defaults=True, exclude=_PLACEMENT | _GRADING)),
    )
    with (place / "noise").locate_errors():
        backend.validate()
    with (place / "tools").locate_errors():
        backend.validate_rows()
    return backend, digest(schemas, written.model_dump(exclude_defaults=True, exclude=_PLACEMENT))


def _cells(columns: list[str], _: object, row: Mapping[str, Any]) -> list[str]:
    return [str(row[name]) for name in columns if row[name] is not None]


def _with_json_values(tree: Any) -> Any:
    """YAML's scalars are read as text. In a body that we send, a bare number means a number."""
    if not isinstance(tree, dict):
        return tree
    stubs = tree.get("stubs")
    for stub in stubs.values() if isinstance(stubs, dict) else ():
        if isinstance(stub, dict) and "answer" in stub:
            stub["answer"] = as_json(stub["answer"])
    return tree


def _expanded(file: BackendFile, place: Place) -> BackendFile:
    """With `${NAME}` replaced by the user's variables, which are then hidden like any credential."""
    provided = (*PROVIDED, *(name for stub in file.stubs.values() for name in stub.variables))

    def expand(value: Any, here: Place, kept: Collection[str] = ()) -> Any:
        def lookup(found: re.Match[str]) -> str:
            if found[1] in kept:
                return found[0]
            if found[1] not in os.environ:
                raise here.error(f"the environment variable {found[1]} is not set.")
            return os.environ[found[1]]

        if isinstance(value, dict):
            return {key: expand(item, here / key, kept) for key, item in value.items()}
        if not isinstance(value, str):
            return value
        text = VARIABLE.sub(lookup, value)
        remember(*apparent_secrets(f"{here.steps[-1]}: {text}"))
        return text

    login = file.login.model_copy(
        update={
            "basic": expand(file.login.basic, place / "login" / "basic"),
            "arguments": expand(file.login.arguments, place / "login" / "with"),
            "headers": expand(file.login.headers, place / "login" / "headers"),
        }
    )
    docker = file.docker and file.docker.model_copy(
        update={"env": expand(file.docker.env, place / "docker" / "env", provided)}
    )
    return file.model_copy(
        update={
            "database": expand(file.database, place / "database"),
            "openapi": expand(file.openapi, place / "openapi"),
            "env": expand(file.env, place / "env", provided),
            "login": login,
            "docker": docker,
        }
    )

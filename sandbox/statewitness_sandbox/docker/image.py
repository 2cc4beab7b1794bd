"""The image that containers run: tagged by its content, and built on first use."""

import hashlib
import importlib.metadata
import importlib.util
import io
import re
import tarfile
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from docker import DockerClient
from docker.errors import APIError, BuildError
from filelock import FileLock

from statewitness_sandbox.docker.base import MAKE_BASE, image_id
from statewitness_sandbox.docker.engine import Unavailable, reason
from statewitness_sandbox.docker.frames import DOMAIN_FOLDER
from statewitness_sandbox.sources import data_files, source_files

REPOSITORY = "statewitness-sandbox"

# Not statewitness_scenarios: targets and solutions stay out of a tool's reach.
_PACKAGES = ("statewitness", "statewitness_domains", "statewitness_services", "statewitness_sandbox")
_DEPENDENCIES = ("sqlalchemy", "pydantic")
_BUILD_SECONDS = 600


@dataclass(frozen=True)
class Image:
    tag: str
    source: str
    """Where a container finds the domain, as `FILE_OR_MODULE:NAME`."""


def image_for(engine: DockerClient, base: str, source: str, notify: Callable[[str], None]) -> Image:
    """The image that holds this domain. The built-in domains share one."""
    place, _, name = source.rpartition(":")
    files = _project_files()
    if place.endswith(".py") or place.partition(".")[0] not in _PACKAGES:
        files |= {
            f"domain/{name}": path for name, path in (source_files(source) | data_files(source)).items()
        }
    if place.endswith(".py"):
        source = f"{DOMAIN_FOLDER}/{Path(place).resolve().name}:{name}"
    context, arguments = _archive(files), {"BASE": base, **_versions()}
    tag = f"{REPOSITORY}:{hashlib.sha256(repr(arguments).encode() + context).hexdigest()[:16]}"
    if not image_id(engine, tag):
        notify(f"Building the image {tag}. It is kept until the code changes.")
        with _build_lock():
            if not image_id(engine, tag):
                _build(engine, tag, context, arguments)
    return Image(tag, source)


def _project_files() -> dict[str, Path]:
    files = {"Dockerfile": Path(__file__).with_name("Dockerfile")}
    for package in _PACKAGES:
        spec = importlib.util.find_spec(package)
        assert spec and spec.origin
        folder = Path(spec.origin).parent
        for path in folder.rglob("*"):
            name = path.relative_to(folder.parent)
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
                files[f"code/{name.as_posix()}"] = path
    return files


def _versions() -> dict[str, str]:
    required = importlib.metadata.requires("statewitness") or []
    # Not the requirements of extras, which have a marker after a semicolon.
    allowed = [
        line for line in required if re.split(r"[^\w.-]", line)[0] in _DEPENDENCIES and ";" not in line
    ]
    host = [f"{name}=={importlib.metadata.version(name)}" for name in _DEPENDENCIES]
    return {"HOST_VERSIONS": " ".join(host), "ALLOWED_VERSIONS": " ".join(allowed)}


def _archive(files: Mapping[str, Path]) -> bytes:
    """A tar of names and contents alone, so that the same code gives the same bytes anywhere."""
    folders = {"domain", *(str(parent) for name in files for parent in PurePosixPath(name).parents[:-1])}
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name in sorted([*folders, *files]):
            entry, content = tarfile.TarInfo(name), b""
            if name in folders:
                entry.type, entry.mode = tarfile.DIRTYPE, 0o755
            else:
                content = files[name].read_bytes()
                entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def _build_lock() -> FileLock:
    # One build at a time, so that the second finds the first's layers. Users cannot share a lock file.
    user = hashlib.sha256(bytes(Path.home())).hexdigest()[:8]
    return FileLock(Path(tempfile.gettempdir(), f"statewitness-build-{user}.lock"))


def _build(engine: DockerClient, tag: str, context: bytes, arguments: dict[str, str]) -> None:
    try:
        engine.images.build(
            fileobj=io.BytesIO(context),
            custom_context=True,
            tag=tag,
            buildargs=arguments,
            rm=True,
            forcerm=True,
            timeout=_BUILD_SECONDS,
        )
    except BuildError as error:
        log = "".join(str(entry.get("stream", "")) for entry in error.build_log)
        raise _build_failed(f"{log[-1500:]}{error.msg}") from error
    except APIError as error:
        raise _build_failed(reason(error)) from error


def _build_failed(cause: str) -> Unavailable:
    return Unavailable(
        f"its image could not be built.\n{cause}",
        "The base image needs python3 (3.11 or later) and a pip that can install SQLAlchemy and pydantic. "
        f"Name such an image in STATEWITNESS_BASE_IMAGE, or make one with {MAKE_BASE}.",
    )

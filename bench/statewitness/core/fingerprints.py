"""Short hashes that tell whether data or code has changed."""

import hashlib

from statewitness_sandbox.sources import source_files


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def code_digest(source: str) -> str:
    """Of the code behind `FILE_OR_MODULE:NAME`, whatever its line endings."""
    return digest(*(path.read_bytes().splitlines() for _, path in sorted(source_files(source).items())))

"""An upload's checksum, which shows damage between its arrival and its import."""

import hashlib
from pathlib import Path

import xxhash

from branchrank.service.storage.checksums import Damaged


def file_checksum(path: Path) -> str:
    with path.open("rb") as opened:
        return hashlib.file_digest(opened, xxhash.xxh3_64).hexdigest()


def check_input(key: str, path: Path, expected: str | None) -> None:
    if not path.exists() or (expected and file_checksum(path) != expected):
        raise Damaged(key)

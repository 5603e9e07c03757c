"""Immutable blobs under slash-separated keys: the one seam between the service and its storage.

`put`, `put_file`, `copy`, `get`, `path`, `exists`, `names` and `delete` ask for nothing that an
object store lacks. Scratch space is always a local folder.
"""

import os
import secrets
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

# A folder's listing is reused while its time stamp stands. Stamps are coarse, so a fresh one
# proves nothing: 2 s covers the file systems that keep whole seconds only.
_FINE_STAMP_NS, _COARSE_STAMP_NS = 20_000_000, 2_000_000_000
_LISTING_WORTH_KEEPING = 500
_DRAFT = ".branchrank-draft"  # the sweep touches nothing else, whatever folder it is given


class Blobs:
    def __init__(self, root: Path) -> None:
        self._root = root.absolute()
        self._scratch = self._root / "scratch"
        self._scratch.mkdir(parents=True, exist_ok=True)
        self._listings: dict[str, tuple[int, Sequence[str]]] = {}

    def put(self, key: str, *parts: bytes | memoryview, durable: bool = True) -> bool:
        """Store the joined parts, whole or not at all. False if the key was taken."""
        draft = self._scratch_path()
        try:
            with draft.open("xb") as file:
                file.writelines(parts)
            return self.put_file(key, draft, durable=durable)
        finally:
            draft.unlink(missing_ok=True)

    def put_file(self, key: str, file: Path, *, durable: bool = True) -> bool:
        """Like `put`, for a finished file in scratch space."""
        target = self._root / key
        if durable and file.stat().st_size:
            _sync(file)
        try:
            _make_folder(target.parent)
            target.hardlink_to(file)  # unlike a rename, this never replaces
            if durable:
                _sync(target.parent)
        except FileExistsError:
            return False
        except FileNotFoundError:
            file.stat()  # if the file is there, its new folder was deleted, and the blob with it
        return True

    def copy(self, source: str, key: str) -> None:
        """Give a blob a second key, unless the blob is gone or the key is taken."""
        with suppress(FileNotFoundError):
            self.put_file(key, self._root / source)

    def get(self, key: str) -> bytes | None:
        try:
            return (self._root / key).read_bytes()
        except FileNotFoundError:
            return None

    def read(self, key: str, start: int, stop: int) -> bytes:
        """A range of a blob, cut short at its end. FileNotFoundError if there is none."""
        with (self._root / key).open("rb") as file:
            file.seek(start)
            return file.read(stop - start)

    def path(self, key: str) -> Path:
        """A local file that holds the blob, to be mapped or streamed."""
        return self._root / key

    def exists(self, key: str) -> bool:
        return (self._root / key).exists()

    def names(self, prefix: str) -> Sequence[str]:
        """What lies directly under `prefix`, sorted."""
        folder, now = self._root / prefix, time.time_ns()
        try:
            stamp = folder.stat().st_mtime_ns
            kept_stamp, names = self._listings.get(prefix, (None, ()))
            if stamp != kept_stamp:
                names = sorted(os.listdir(folder))  # noqa: PTH208 (five times as fast)
        except FileNotFoundError:
            return ()
        settled = now - stamp > (_FINE_STAMP_NS if stamp % 10**9 else _COARSE_STAMP_NS)
        if settled and len(names) >= _LISTING_WORTH_KEEPING:
            self._listings[prefix] = stamp, names
        return names

    def delete(self, prefix: str) -> None:
        """Remove a blob, or everything under a prefix."""
        self._listings.pop(prefix, None)
        _remove(self._root / prefix)

    @contextmanager
    def scratch(self, owner: str | None = None) -> Iterator[Path]:
        """An empty local folder, removed afterwards."""
        folder = self._scratch_path(owner)
        folder.mkdir(parents=True)
        try:
            yield folder
        finally:
            _remove(folder)

    def drop_scratch(self, owner: str) -> None:
        _remove(self._scratch_path(owner))

    def sweep_scratch(self, idle_seconds: float) -> None:
        """Remove what a killed process left half written."""
        for entry in self._scratch.glob(f"*{_DRAFT}"):
            with suppress(FileNotFoundError):
                touched = max(path.stat().st_mtime for path in (entry, *entry.rglob("*")))
                if time.time() - touched > idle_seconds:
                    _remove(entry)

    def _scratch_path(self, owner: str | None = None) -> Path:
        return self._scratch / f"{Path(owner or secrets.token_hex(12)).name}{_DRAFT}"


def _make_folder(folder: Path) -> None:
    if not folder.exists():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync(folder.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)

"""The durable truth about graphs and jobs.

Nothing is ever rewritten. Work is accepted once its submission is stored, and has ended once an
outcome is. Only the first outcome is kept, which settles a cancel against a finish, and any
double delivery. Index entries are written before the submission, so one can be stale but never
missing.
"""

import errno
import logging
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from importlib.util import find_spec
from typing import TypeVar

from pydantic import BaseModel, TypeAdapter

from branchrank.errors import Conflict, InvalidInput, Unavailable
from branchrank.service.settings import Settings
from branchrank.service.storage import keys
from branchrank.service.storage.blobs.base import Blobs
from branchrank.service.storage.blobs.local import LocalBlobs
from branchrank.service.storage.catalog import Catalog
from branchrank.service.storage.checksums import Damaged, checksum, sealed, unsealed
from branchrank.service.storage.ids import age_of, is_id, new_id
from branchrank.service.storage.records import (
    Idempotency,
    JobSubmission,
    Outcome,
    Submission,
    is_disk_full,
)

log = logging.getLogger(__name__)

FORMAT = 1
ABANDONED_SECONDS = 3600
ROOM_PATIENCE_SECONDS = 5
_Written = TypeVar("_Written")
_STEP_SECONDS = 30  # a marker of a step that takes moments is stale after this
_PROBE = bytes(64 << 10)


class Format(BaseModel):
    format: int
    id: str = ""


FORMAT_RECORD = TypeAdapter(Format)


class KeyTaken(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "idempotency_key_in_use", "Another request has this Idempotency-Key. Send it again."
        )


def open_blobs(settings: Settings, patient: bool = False) -> Blobs:
    """`patient` blobs wait for an object store that is unreachable, where others raise."""
    settings.data_dir.mkdir(parents=True, exist_ok=True)
    if settings.s3_url is None:
        return LocalBlobs(settings.data_dir)
    if find_spec("obstore") is None:
        raise Unavailable("missing_extra", "An object store needs: pip install 'branchrank[s3]'")
    from branchrank.service.storage.blobs.s3 import S3Blobs

    blobs = S3Blobs(settings, patient)
    blobs.require_conditional_puts()
    return blobs


def when_there_is_room(write: Callable[[], _Written]) -> _Written:
    """A disk is often full for moments only, as while an upload is being refused."""
    deadline = time.monotonic() + ROOM_PATIENCE_SECONDS
    while True:
        try:
            return write()
        except OSError as error:
            if not is_disk_full(error) or time.monotonic() > deadline:
                raise
        time.sleep(0.5)


class Store(Catalog):
    def __init__(self, blobs: Blobs) -> None:
        super().__init__(blobs)
        if not blobs.exists("format.json"):
            blobs.put("format.json", sealed(Format(format=FORMAT, id=secrets.token_hex(6))))
        try:
            found = unsealed(
                "format.json", record := blobs.get("format.json") or b"", FORMAT_RECORD
            )
        except Damaged as error:
            log.warning("%s", error)
            found = Format(format=FORMAT, id=checksum(record))
            with suppress(ValueError):  # a later format is never taken for damage
                found.format = max(FORMAT_RECORD.validate_json(record).format, FORMAT)
        found.id = found.id or checksum(record)
        if found.format != FORMAT:
            raise Conflict(
                "unknown_format",
                f"The data directory has format {found.format}, and this version of Branchrank "
                f"reads format {FORMAT}. Upgrade Branchrank, or name another directory.",
            )
        self.namespace = f"branchrank:{found.id}"
        """Starts every Redis key, so that stores which share a Redis never mix their work."""
        if not blobs.exists(keys.INDEX_COMPLETE):
            try:
                self.rebuild_derived()
            except OSError as error:  # whoever has a full disk needs the server, to delete things
                if not (is_disk_full(error) and blobs.exists("index/complete")):
                    raise

    def require_writable(self) -> None:
        if not self.blobs.exists("format.json"):
            raise Unavailable("store_unreachable", "The data directory is gone. Check its mount.")
        self.blobs.put(probe := f"{keys.TOMBSTONES}/probe-{new_id('a')}", _PROBE, durable=False)
        self.blobs.delete(probe)

    @contextmanager
    def accepting(self, work: Submission, request: bytes = b"") -> Iterator[None]:
        """Accept the work if the block, which stores what it needs, succeeds. Else keep nothing.

        Of requests that share an idempotency key, the first to store its receipt is accepted. The
        receipt is the submission itself, so after a crash a repeat can finish accepting it.
        """
        if isinstance(work, JobSubmission):
            work.request_checksum = checksum(request)
        record = (sealed(work), b"\n", request)
        try:
            for entry in keys.index_entries(work):
                self.blobs.put(entry)
            yield
            if work.idempotency is None:
                self.blobs.put(keys.submission(work.id), *record)
            elif self.blobs.put(receipt := keys.receipt(work.idempotency.key), *record):
                self.blobs.copy(receipt, keys.submission(work.id))
            else:
                raise KeyTaken
        except BaseException:
            self._remove(work.id, work)
            raise

    def accepted_before(self, idempotency: Idempotency | None) -> str | None:
        """The id of the work that an earlier request with this key made."""
        if idempotency is None:
            return None
        receipt = keys.receipt(idempotency.key)
        if (work := self.submission_at(receipt)) is None:
            return None
        if not self.is_wanted(work.id):  # never accepted, and swept up since
            self.blobs.delete(receipt)
            return None
        if work.idempotency != idempotency:
            raise InvalidInput(
                "idempotency_key_reused",
                f"This Idempotency-Key made {work.id} from a different request. Use a new key.",
            )
        self.blobs.copy(receipt, keys.submission(work.id))
        return work.id

    def start_attempt(self, work_id: str) -> str:
        """Count a start, and return the folder that it alone writes to."""
        folder = keys.new_attempt(work_id)
        try:
            self.blobs.put(f"{folder}/started")
        except OSError:
            self.blobs.delete(folder)
            raise
        return folder

    def withdraw_attempt(self, work_id: str, folder: str) -> None:
        """Uncount a start that was interrupted through no fault of the work."""
        if self.is_open(work_id):
            self.blobs.delete(folder)

    def accept_job(self, job: JobSubmission, request: bytes) -> None:
        """Either a deletion of its graph sees the job, or the job sees that deletion."""
        with self.accepting(job, request):
            while self._is_closing(job.graph_id):
                time.sleep(0.01)
            self.graph(job.graph_id)
        if not self.exists(job.graph_id):  # a cascade came just before the submission
            self.delete(job.id)
            self.graph(job.graph_id)

    @contextmanager
    def closing(self, graph_id: str) -> Iterator[list[str]]:
        """Hold new jobs off a graph, and give those that it has or is just getting."""
        marker = keys.tombstone(f"closing-{graph_id}-{new_id('a')}")
        self.blobs.copy(keys.submission(graph_id), marker)
        try:
            listed = self.blobs.names(keys.jobs_of(graph_id))
            yield [
                one
                for one in listed
                if (self.is_wanted if age_of(one) < _STEP_SECONDS else self.exists)(one)
            ]
        finally:
            self.blobs.delete(marker)

    def commit(self, work_id: str, outcome: Outcome) -> bool:
        """End the work. False if it had ended already."""
        key = keys.outcome(work_id)
        try:
            if outcome.status in ("failed", "cancelled") or not self.exists(work_id):
                return self.blobs.put(key, sealed(outcome))
            return when_there_is_room(lambda: self.blobs.put(key, sealed(outcome)))
        except OSError as error:
            if not is_disk_full(error) or not self.exists(work_id):
                raise
            # A second name for a spare outcome takes no room.
            was_open, status = (
                self.is_open(work_id),
                "cancelled" if outcome.status == "cancelled" else "failed",
            )
            self.blobs.copy(keys.spare_outcome(status), key)
            if not self.blobs.exists(key):
                raise
            return was_open

    def tidy(self, work_id: str) -> None:
        """Drop whatever ended or deleted work no longer needs. Not for work being accepted."""
        if not self.exists(work_id):
            self.submission(work_id)  # if that is only lost, the rest must stay
            self._erase(keys.belongings(work_id))
        elif outcome := self.outcome(work_id):
            kept = outcome.files.folder if outcome.files else None
            folders = [f"{keys.attempts(work_id)}/{name}" for name in self.attempts(work_id)]
            unused = [keys.input_folder(work_id), keys.checkpoints(work_id)]
            unused += [one for one in folders if one != kept]
            self._erase([*(unused if kept else [keys.files(work_id)]), keys.pending(work_id)])

    def delete(self, work_id: str) -> None:
        """A tombstone lets a sweep finish after a crash. It is a link, which a full disk allows."""
        tombstone, work = keys.tombstone(work_id), None
        self.blobs.copy(keys.submission(work_id), tombstone)
        with suppress(Damaged):
            work = self.submission_at(tombstone)
        self._remove(work_id, work)
        self.blobs.delete(tombstone)

    def sweep(self) -> None:
        """Finish interrupted deletions, and remove what was never accepted."""
        for work_id in self.ids(keys.TOMBSTONES):
            self.delete(work_id)
        for work_id in self.ids("files", "outcomes", keys.PENDING) - self.ids("graphs", "jobs"):
            with suppress(Damaged):
                if age_of(work_id) > ABANDONED_SECONDS:
                    self.tidy(work_id)
        for name in self.blobs.names(keys.TOMBSTONES):
            if is_id(made := name.rpartition("-")[2], "a") and age_of(made) > ABANDONED_SECONDS:
                self.blobs.delete(keys.tombstone(name))
        self.blobs.sweep_scratch(ABANDONED_SECONDS)

    def rebuild_derived(self) -> None:
        """The index, and what a full disk would have no room for."""
        self.blobs.put(keys.tombstone("keep"))
        for spare in (Outcome(status="cancelled"), Outcome.failure(OSError(errno.ENOSPC, ""))):
            spare.finished_at = datetime.fromtimestamp(0, UTC)
            self.blobs.put(keys.spare_outcome(spare.status), sealed(spare))
        for work_id in self.ids("graphs", "jobs"):
            with suppress(Damaged):
                for entry in keys.index_entries(work) if (work := self.submission(work_id)) else ():
                    is_wanted = entry != keys.pending(work_id) or self.is_open(work_id)
                    if is_wanted and not self.blobs.exists(entry):
                        self.blobs.put(entry)
        self.blobs.put(keys.INDEX_COMPLETE)

    def _is_closing(self, graph_id: str) -> bool:
        markers = (name.rpartition("-") for name in self.blobs.names(keys.TOMBSTONES))
        return any(
            of == f"closing-{graph_id}" and age_of(made) < _STEP_SECONDS for of, _, made in markers
        )

    def _remove(self, work_id: str, work: Submission | None) -> None:
        """The submission goes first: without it, nothing else shows. `work` is None if damaged."""
        for receipt in self._receipts_of(work_id, work):
            self.blobs.delete(receipt)
        self.blobs.delete(keys.submission(work_id))
        if is_id(work_id, "g"):
            for job_id in self.jobs_of(work_id):
                self.delete(job_id)
            self.blobs.delete(keys.jobs_of(work_id))
        self._erase(keys.belongings(work_id))
        if work:
            self._erase(keys.index_entries(work))
            return
        index = "index/named" if is_id(work_id, "g") else "index/jobs-of"
        self._erase([f"{index}/{folder}/{work_id}" for folder in self.blobs.names(index)])

    def _receipts_of(self, work_id: str, work: Submission | None) -> Iterator[str]:
        """A damaged submission cannot name its receipt, which as a link to it is damaged too."""
        own = [work.idempotency.key] if work and work.idempotency else []
        for receipt in map(keys.receipt, own if work else self.blobs.names("receipts")):
            try:
                if (holder := self.submission_at(receipt)) and holder.id == work_id:
                    yield receipt
            except Damaged:
                if self.blobs.get(receipt) == self.blobs.get(keys.tombstone(work_id)):
                    yield receipt

    def _erase(self, doomed: Sequence[str]) -> None:
        for key in doomed:
            self.blobs.delete(key)

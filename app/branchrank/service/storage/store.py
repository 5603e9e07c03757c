"""The durable truth about graphs and jobs.

Nothing is ever rewritten. Work is accepted once its submission is stored, and has ended once an
outcome is. Only the first outcome is kept, which settles a cancel against a finish, and any
double delivery. Index entries are written before the submission, so one can be stale but never
missing.
"""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from itertools import islice

from branchrank.errors import Conflict, InvalidInput, NotFound, Unavailable
from branchrank.service.settings import Settings
from branchrank.service.storage import keys
from branchrank.service.storage.blobs.base import Blobs
from branchrank.service.storage.blobs.local import LocalBlobs
from branchrank.service.storage.ids import age_of, is_id
from branchrank.service.storage.records import (
    SUBMISSION,
    GraphSubmission,
    Idempotency,
    JobSubmission,
    Outcome,
    Submission,
)

FORMAT = 1
ABANDONED_SECONDS = 3600
_FIRST_READ = 64 << 10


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


class Store:
    def __init__(self, blobs: Blobs) -> None:
        self.blobs = blobs
        self._seen_pending: set[str] = set()  # spares each sweep a request for each
        if not blobs.exists("format.json"):
            fresh = {"format": FORMAT, "id": secrets.token_hex(6)}
            blobs.put("format.json", json.dumps(fresh).encode())
        found = json.loads(blobs.read("format.json", 0, _FIRST_READ))
        if found["format"] != FORMAT:
            raise Conflict(
                "unknown_format",
                f"The data directory has format {found['format']}, and this version of Branchrank "
                f"reads format {FORMAT}. Upgrade Branchrank, or name another directory.",
            )
        self.namespace = f"branchrank:{found['id']}"
        """Starts every Redis key, so that stores which share a Redis never mix their work."""
        if not blobs.exists("index/complete"):
            blobs.put(f"{keys.TOMBSTONES}/keep")  # a full disk has no room for a new folder
            self._rebuild_index()

    # Reading

    def is_reachable(self) -> bool:
        return self.blobs.exists("format.json")

    def submission(self, work_id: str) -> Submission | None:
        return self._submission_at(keys.submission(work_id))

    def job(self, job_id: str) -> JobSubmission:
        found = self.submission(job_id) if is_id(job_id, "j") else None
        if not isinstance(found, JobSubmission):
            raise _no_job(job_id)
        return found

    def request(self, job_id: str) -> bytes:
        """As JSON. It can hold millions of seeds, so only those who need them parse it."""
        record = self.blobs.get(keys.submission(job_id))
        if record is None:
            raise _no_job(job_id)
        return record[record.index(b"\n") + 1 :]

    def graph(self, reference: str) -> GraphSubmission:
        """The graph with this id, or the newest ready one with this name."""
        by_id = is_id(reference, "g")
        for graph_id in [reference] if by_id else self.blobs.names(keys.named(reference))[::-1]:
            found = self.submission(graph_id)
            if isinstance(found, GraphSubmission) and (by_id or self._is_ready(graph_id)):
                return found
        raise NotFound(
            "graph_not_found",
            f"No graph has the id {reference!r}, and no ready graph has that name. "
            "GET /v1/graphs lists them.",
        )

    def outcome(self, work_id: str) -> Outcome | None:
        record = self.blobs.get(keys.outcome(work_id))
        return None if record is None else Outcome.model_validate_json(record)

    def exists(self, work_id: str) -> bool:
        return self.blobs.exists(keys.submission(work_id))

    def is_wanted(self, work_id: str) -> bool:
        """Whether the work is being accepted, or was accepted and has not been deleted."""
        return self.blobs.exists(keys.pending(work_id)) or self.exists(work_id)

    def is_open(self, work_id: str) -> bool:
        """Whether the work was accepted, and has neither ended nor been deleted."""
        return self.exists(work_id) and not self.blobs.exists(keys.outcome(work_id))

    def newest_graphs(self, offset: int, limit: int) -> tuple[list[str], int]:
        """A page of ids, newest first, and how many there are."""
        return self._page("graphs", offset, limit)

    def newest_jobs(
        self, offset: int, limit: int, graph_id: str | None = None
    ) -> tuple[list[str], int]:
        return self._page("jobs" if graph_id is None else keys.jobs_of(graph_id), offset, limit)

    def oldest_jobs(self) -> Iterator[str]:
        return (one for one in map(_id_in, self.blobs.names("jobs")) if is_id(one, "j"))

    def jobs_of(self, graph_id: str) -> list[str]:
        return list(filter(self.exists, self.blobs.names(keys.jobs_of(graph_id))))

    def pending(self, most: int | None = None) -> list[str]:
        """The ids of accepted work that may still be open: imports, then jobs, oldest first."""
        listed, seen = self.blobs.names(keys.PENDING), self._seen_pending
        accepted = list(islice((one for one in listed if one in seen or self.exists(one)), most))
        self._seen_pending = seen.intersection(listed).union(accepted)
        return accepted

    def backlog(self) -> int:
        """About `len(self.pending())`, without a look at each."""
        return len(self.blobs.names(keys.PENDING))

    def attempts(self, work_id: str) -> Sequence[str]:
        return self.blobs.names(keys.attempts(work_id))

    # Writing

    @contextmanager
    def accepting(self, work: Submission, request: bytes = b"") -> Iterator[None]:
        """Accept the work if the block, which stores what it needs, succeeds. Else keep nothing.

        Of requests that share an idempotency key, the first to store its receipt is accepted. The
        receipt is the submission itself, so after a crash a repeat can finish accepting it.
        """
        record = (work.model_dump_json().encode(), b"\n", request)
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
            self._remove(work)
            raise

    def accepted_before(self, idempotency: Idempotency | None) -> str | None:
        """The id of the work that an earlier request with this key made."""
        if idempotency is None:
            return None
        receipt = keys.receipt(idempotency.key)
        if (work := self._submission_at(receipt)) is None:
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
        self.blobs.put(f"{folder}/started")
        return folder

    def withdraw_attempt(self, work_id: str, folder: str) -> None:
        """Uncount a start that was interrupted through no fault of the work."""
        if self.is_open(work_id):
            self.blobs.delete(folder)

    def commit(self, work_id: str, outcome: Outcome) -> bool:
        """End the work. False if it had ended already."""
        return self.blobs.put(keys.outcome(work_id), outcome.model_dump_json().encode())

    def tidy(self, work_id: str) -> None:
        """Drop whatever ended or deleted work no longer needs. Not for work being accepted."""
        if not self.exists(work_id):
            self._erase(keys.belongings(work_id))
        elif outcome := self.outcome(work_id):
            kept = outcome.files.folder if outcome.files else None
            folders = [f"{keys.attempts(work_id)}/{name}" for name in self.attempts(work_id)]
            unused = [keys.input_folder(work_id), keys.checkpoints(work_id)]
            unused += [one for one in folders if one != kept]
            self._erase([*(unused if kept else [keys.files(work_id)]), keys.pending(work_id)])

    def delete(self, work: Submission) -> None:
        """A tombstone lets a sweep finish after a crash. It is a link, which a full disk allows."""
        tombstone = f"{keys.TOMBSTONES}/{work.id}"
        self.blobs.copy(keys.submission(work.id), tombstone)
        self._remove(work)
        self.blobs.delete(tombstone)

    def sweep(self) -> None:
        """Finish interrupted deletions, and remove what was never accepted."""
        for work_id in self._ids(keys.TOMBSTONES):
            if work := self._submission_at(f"{keys.TOMBSTONES}/{work_id}"):
                self.delete(work)
        for work_id in self._ids("files", "outcomes", keys.PENDING) - self._accepted():
            if age_of(work_id) > ABANDONED_SECONDS:
                self.tidy(work_id)
        self.blobs.sweep_scratch(ABANDONED_SECONDS)

    def _remove(self, work: Submission) -> None:
        if work.idempotency:
            receipt = keys.receipt(work.idempotency.key)
            if (holder := self._submission_at(receipt)) and holder.id == work.id:
                self.blobs.delete(receipt)
        if isinstance(work, GraphSubmission):
            self.blobs.delete(keys.submission(work.id))  # so that it gets no more jobs
            for job in filter(None, map(self.submission, self.jobs_of(work.id))):
                self.delete(job)
        self._erase(keys.everything(work))

    def _submission_at(self, place: str) -> Submission | None:
        """Without a job's request, which follows on the next line and can be long."""
        with suppress(FileNotFoundError):
            size = _FIRST_READ
            while b"\n" not in (start := self.blobs.read(place, 0, size)) and len(start) == size:
                size *= 16
            return SUBMISSION.validate_json(start.partition(b"\n")[0])
        return None

    def _is_ready(self, graph_id: str) -> bool:
        outcome = self.outcome(graph_id)
        return outcome is not None and outcome.status == "ready"

    def _page(self, prefix: str, offset: int, limit: int) -> tuple[list[str], int]:
        names = self.blobs.names(prefix)
        end = max(len(names) - offset, 0)
        return [_id_in(name) for name in reversed(names[max(end - limit, 0) : end])], len(names)

    def _ids(self, *prefixes: str) -> set[str]:
        stems = (_id_in(name) for prefix in prefixes for name in self.blobs.names(prefix))
        return {stem for stem in stems if is_id(stem, "g") or is_id(stem, "j")}

    def _accepted(self) -> set[str]:
        return self._ids("graphs", "jobs")

    def _erase(self, doomed: Sequence[str]) -> None:
        for key in doomed:
            self.blobs.delete(key)

    def _rebuild_index(self) -> None:
        for work in filter(None, map(self.submission, self._accepted())):
            for entry in keys.index_entries(work):
                if entry != keys.pending(work.id) or self.is_open(work.id):
                    self.blobs.put(entry)
        self.blobs.put("index/complete")


def _id_in(file_name: str) -> str:
    return file_name.partition(".")[0]


def _no_job(job_id: str) -> NotFound:
    return NotFound("job_not_found", f"There is no job {job_id!r}. GET /v1/jobs lists them.")

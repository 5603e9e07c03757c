"""The durable truth about graphs and jobs. docs/operations.md describes the files.

Nothing is ever rewritten. Work is accepted once its submission is stored, and has ended once an
outcome is. Only the first outcome is kept, which settles a cancel against a finish, and any
double delivery. Index entries are written before the submission, so one can be stale but never
missing.
"""

import hashlib
import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from branchrank.errors import Conflict, NotFound
from branchrank.service.blobs import Blobs
from branchrank.service.ids import age_of, is_id, new_id
from branchrank.service.records import GraphSubmission, JobSubmission, Outcome, Submission, Upload

FORMAT = 1
ABANDONED_SECONDS = 3600


class Store:
    def __init__(self, blobs: Blobs) -> None:
        self.blobs = blobs
        if not blobs.exists("format.json"):
            fresh = {"format": FORMAT, "id": secrets.token_hex(6)}
            blobs.put("format.json", json.dumps(fresh).encode())
        found = json.loads(blobs.path("format.json").read_bytes())
        if found["format"] != FORMAT:
            raise Conflict(
                "unknown_format",
                f"The data directory has format {found['format']}, and this version of Branchrank "
                f"reads format {FORMAT}. Upgrade Branchrank, or name another directory.",
            )
        self.namespace = f"branchrank:{found['id']}"
        """Starts every Redis key, so that stores which share a Redis never mix their work."""
        if not blobs.exists("index/complete"):
            self._rebuild_index()

    # Reading

    def is_reachable(self) -> bool:
        return self.blobs.exists("format.json")

    def submission(self, work_id: str) -> Submission | None:
        record = self.blobs.get(_submission_key(work_id))
        model = GraphSubmission if is_id(work_id, "g") else JobSubmission
        return None if record is None else model.model_validate_json(record)

    def job(self, job_id: str) -> JobSubmission:
        found = self.submission(job_id) if is_id(job_id, "j") else None
        if not isinstance(found, JobSubmission):
            raise _no_job(job_id)
        return found

    def require_job(self, job_id: str) -> None:
        """Raise as `job` does, without reading a request that may hold many seeds."""
        if not (is_id(job_id, "j") and self.exists(job_id)):
            raise _no_job(job_id)

    def graph(self, reference: str) -> GraphSubmission:
        """The graph with this id, or the newest ready one with this name."""
        by_id = is_id(reference, "g")
        for graph_id in [reference] if by_id else reversed(self.blobs.names(_named(reference))):
            found = self.submission(graph_id)
            if isinstance(found, GraphSubmission) and (by_id or self._is_ready(graph_id)):
                return found
        raise NotFound(
            "graph_not_found",
            f"No graph has the id {reference!r}, and no ready graph has that name. "
            "GET /v1/graphs lists them.",
        )

    def outcome(self, work_id: str) -> Outcome | None:
        record = self.blobs.get(_outcome_key(work_id))
        return None if record is None else Outcome.model_validate_json(record)

    def exists(self, work_id: str) -> bool:
        return self.blobs.exists(_submission_key(work_id))

    def is_wanted(self, work_id: str) -> bool:
        """Whether the work is being accepted, or was accepted and has not been deleted."""
        return self.blobs.exists(_pending_key(work_id)) or self.exists(work_id)

    def is_open(self, work_id: str) -> bool:
        """Whether the work was accepted, and has neither ended nor been deleted."""
        return self.exists(work_id) and not self.blobs.exists(_outcome_key(work_id))

    def newest_graphs(self, offset: int, limit: int) -> tuple[list[str], int]:
        """A page of ids, newest first, and how many there are."""
        return self._page("graphs", offset, limit)

    def newest_jobs(
        self, offset: int, limit: int, graph_id: str | None = None
    ) -> tuple[list[str], int]:
        return self._page("jobs" if graph_id is None else _jobs_of(graph_id), offset, limit)

    def jobs_of(self, graph_id: str) -> list[str]:
        return list(filter(self.exists, self.blobs.names(_jobs_of(graph_id))))

    def pending(self) -> list[str]:
        """The ids of all accepted work that may still be open."""
        return list(filter(self.exists, self.blobs.names("index/pending")))

    def attempts(self, work_id: str) -> Sequence[str]:
        return self.blobs.names(_attempts(work_id))

    # Writing

    @contextmanager
    def accepting(self, submission: Submission) -> Iterator[None]:
        """Accept the work if the block, which stores what it needs, succeeds. Else keep nothing."""
        try:
            for key in _index_keys(submission):
                self.blobs.put(key)
            yield
            record = submission.model_dump_json(exclude_unset=True)
            self.blobs.put(_submission_key(submission.id), record.encode())
        except BaseException:
            self._erase(_all_keys(submission))
            raise

    def start_attempt(self, work_id: str) -> str:
        """Count a start, and return the folder that it alone writes to."""
        folder = new_attempt(work_id)
        self.blobs.put(f"{folder}/started")
        return folder

    def withdraw_attempt(self, work_id: str, folder: str) -> None:
        """Uncount a start that was interrupted through no fault of the work."""
        if self.is_open(work_id):
            self.blobs.delete(folder)

    def commit(self, work_id: str, outcome: Outcome) -> None:
        """End the work, unless it has ended already."""
        self.blobs.put(_outcome_key(work_id), outcome.model_dump_json().encode())

    def tidy(self, work_id: str) -> None:
        """Drop whatever ended or deleted work no longer needs. Not for work being accepted."""
        if not self.exists(work_id):
            self._erase(_own_keys(work_id))
        elif outcome := self.outcome(work_id):
            kept = outcome.files.folder if outcome.files else None
            folders = [f"{_attempts(work_id)}/{attempt}" for attempt in self.attempts(work_id)]
            unused = [_input_folder(work_id), *(folder for folder in folders if folder != kept)]
            self._erase([*(unused if kept else [files_folder(work_id)]), _pending_key(work_id)])

    def delete(self, submission: Submission) -> None:
        """A tombstone lists what has to go, so that a sweep can finish after a crash."""
        keys = _all_keys(submission)
        if isinstance(submission, GraphSubmission):
            jobs = filter(None, map(self.submission, self.jobs_of(submission.id)))
            keys += [*(key for job in jobs for key in _all_keys(job)), _jobs_of(submission.id)]
        tombstone = f"tombstones/{submission.id}"
        self.blobs.put(tombstone, json.dumps(keys).encode())
        self._erase([*keys, tombstone])

    def sweep(self) -> None:
        """Finish interrupted deletions, and remove what was never accepted."""
        for name in self._ids("tombstones"):
            tombstone = f"tombstones/{name}"
            self._erase([*json.loads(self.blobs.get(tombstone) or "[]"), tombstone])
        for work_id in self._ids("files", "outcomes", "index/pending") - self._accepted():
            if age_of(work_id) > ABANDONED_SECONDS:
                self.tidy(work_id)
        self.blobs.sweep_scratch(ABANDONED_SECONDS)

    def _is_ready(self, graph_id: str) -> bool:
        outcome = self.outcome(graph_id)
        return outcome is not None and outcome.status == "ready"

    def _page(self, prefix: str, offset: int, limit: int) -> tuple[list[str], int]:
        names = self.blobs.names(prefix)
        end = max(len(names) - offset, 0)
        page = reversed(names[max(end - limit, 0) : end])
        return [name.removesuffix(".json") for name in page], len(names)

    def _ids(self, *prefixes: str) -> set[str]:
        stems = (name.removesuffix(".json") for at in prefixes for name in self.blobs.names(at))
        return {stem for stem in stems if is_id(stem, "g") or is_id(stem, "j")}

    def _accepted(self) -> set[str]:
        return self._ids("graphs", "jobs")

    def _erase(self, keys: Sequence[str]) -> None:
        for key in keys:
            self.blobs.delete(key)

    def _rebuild_index(self) -> None:
        for submission in filter(None, map(self.submission, self._accepted())):
            for key in _index_keys(submission):
                if key != _pending_key(submission.id) or self.is_open(submission.id):
                    self.blobs.put(key)
        self.blobs.put("index/complete")


def files_folder(work_id: str) -> str:
    return f"files/{work_id}"


def input_keys(graph_id: str, upload: Upload) -> list[tuple[str, str]]:
    """The key and the name of each uploaded file, with the nodes file last."""
    names = upload.files if upload.nodes is None else [*upload.files, upload.nodes]
    return [(f"{_input_folder(graph_id)}/{number}", name) for number, name in enumerate(names)]


def new_attempt(work_id: str) -> str:
    return f"{_attempts(work_id)}/{new_id('a')}"


def _no_job(job_id: str) -> NotFound:
    return NotFound("job_not_found", f"There is no job {job_id!r}. GET /v1/jobs lists them.")


def _input_folder(graph_id: str) -> str:
    return f"{files_folder(graph_id)}/input"


def _attempts(work_id: str) -> str:
    return f"{files_folder(work_id)}/attempts"


def _submission_key(work_id: str) -> str:
    return f"{'graphs' if is_id(work_id, 'g') else 'jobs'}/{work_id}.json"


def _outcome_key(work_id: str) -> str:
    return f"outcomes/{work_id}.json"


def _pending_key(work_id: str) -> str:
    return f"index/pending/{work_id}"


def _jobs_of(graph_id: str) -> str:
    return f"index/jobs-of/{graph_id}"


def _named(name: str) -> str:
    return f"index/named/{hashlib.sha256(name.encode()).hexdigest()[:32]}"


def _index_keys(submission: Submission) -> list[str]:
    keys = [_pending_key(submission.id)]
    if isinstance(submission, JobSubmission):
        keys.append(f"{_jobs_of(submission.request.graph_id)}/{submission.id}")
    elif submission.name is not None:
        keys.append(f"{_named(submission.name)}/{submission.id}")
    return keys


def _own_keys(work_id: str) -> list[str]:
    return [_outcome_key(work_id), files_folder(work_id), _pending_key(work_id)]


def _all_keys(submission: Submission) -> list[str]:
    """The submission comes first: without it, nothing else shows."""
    return [_submission_key(submission.id), *_own_keys(submission.id), *_index_keys(submission)]

"""Where each thing lies in the data directory. docs/operations.md describes the files."""

import hashlib

from branchrank.service.storage.ids import is_id, new_id
from branchrank.service.storage.records import JobSubmission, Submission

PENDING, ACCEPTED, TOMBSTONES = "index/pending", "index/accepted", "tombstones"
INDEX_COMPLETE = "index/complete-2"


def submission(work_id: str) -> str:
    return f"graphs/{work_id}.json" if is_id(work_id, "g") else f"jobs/{work_id}.jsonl"


def outcome(work_id: str) -> str:
    return f"outcomes/{work_id}.json"


def files(work_id: str) -> str:
    return f"files/{work_id}"


def input_folder(graph_id: str) -> str:
    return f"{files(graph_id)}/input"


def input_file(graph_id: str, number: int) -> str:
    return f"{input_folder(graph_id)}/{number}"


def checkpoints(job_id: str) -> str:
    return f"{files(job_id)}/checkpoints"


def attempts(work_id: str) -> str:
    return f"{files(work_id)}/attempts"


def new_attempt(work_id: str) -> str:
    return f"{attempts(work_id)}/{new_id('a')}"


def pending(work_id: str) -> str:
    return f"{PENDING}/{work_id}"


def accepted(work_id: str) -> str:
    return f"{ACCEPTED}/{work_id}"


def tombstone(work_id: str) -> str:
    return f"{TOMBSTONES}/{work_id}"


def spare_outcome(status: str) -> str:
    return f"outcomes/spare-{status}.json"


def jobs_of(graph_id: str) -> str:
    return f"index/jobs-of/{graph_id}"


def named(name: str) -> str:
    return f"index/named/{digest(name)}"


def receipt(key_digest: str) -> str:
    return f"receipts/{key_digest}"


def index_entries(work: Submission) -> list[str]:
    entries = [pending(work.id), accepted(work.id)]
    if isinstance(work, JobSubmission):
        entries.append(f"{jobs_of(work.graph_id)}/{work.id}")
    elif work.name is not None:
        entries.append(f"{named(work.name)}/{work.id}")
    return entries


def belongings(work_id: str) -> list[str]:
    """What can be found from the id alone."""
    return [accepted(work_id), outcome(work_id), files(work_id), pending(work_id)]


def digest(text: str) -> str:
    """Stands for a user's text, which never becomes a path."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]

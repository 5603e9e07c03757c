"""What the store keeps about a graph or a job: a submission first, and later one outcome."""

import errno
import logging
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from branchrank.analysis.rows import ScoreRow
from branchrank.engine import Summary
from branchrank.errors import BranchrankError, InvalidInput, TooLarge, Unavailable
from branchrank.formats import ImportOptions, ImportReport
from branchrank.service.bundles import Bundle
from branchrank.service.kinds import JobRequest

log = logging.getLogger(__name__)

MatrixSource = Literal["memory", "redis", "store", "built"]


class Record(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Problem(Record):
    """An error, as RFC 9457 describes it. Some codes bring further members."""

    model_config = ConfigDict(extra="allow")

    title: str
    status: int
    code: str
    """Stable, for programs."""
    detail: str
    """Names the field, row or node, and says what to do."""

    @classmethod
    def new(cls, status: int, code: str, detail: str, /, **extensions: object) -> Self:
        members = {"title": HTTPStatus(status).phrase, "status": status, "code": code}
        return cls.model_validate(extensions | members | {"detail": detail})

    @classmethod
    def of(cls, error: Exception) -> Self:
        known = error if isinstance(error, BranchrankError) else _explain(error)
        return cls.new(known.status, known.code, known.detail, **known.extensions)

    def as_error(self) -> BranchrankError:
        """The reverse of `of`, for a problem that has come from another process."""
        kinds = {kind.status: kind for kind in (InvalidInput, TooLarge, Unavailable)}
        kind = kinds.get(self.status, BranchrankError)
        return kind(self.code, self.detail, **(self.model_extra or {}))


def _explain(error: Exception) -> BranchrankError:
    if isinstance(error, MemoryError):
        return TooLarge("out_of_memory", "This needs more memory than the server has.")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Unavailable("disk_full", "The server's disk is full. Delete graphs or jobs.")
    log.error("Unexpected error", exc_info=error)
    return BranchrankError("internal_error", "Branchrank failed. The server's log has the cause.")


class Progress(Record):
    """What a worker is doing now."""

    phase: Literal["starting", "compiling", "reading", "loading", "solving", "storing"]
    message: str | None = None
    fraction: float | None = None
    """How much of an import's input has been read."""
    iteration: int | None = None
    change: float | None = None
    error_bound: float | None = None


class Seconds(Record):
    queue: float
    load: float
    solve: float
    """Includes proving the bound."""
    store: float


class JobResult(Summary):
    vectors: list[str]
    """The names of the vectors."""
    top: list[ScoreRow]
    """The best ten of the first vector."""
    seconds: Seconds
    matrix_source: MatrixSource | None
    """Where the worker found the transition matrix. Null if the job needs only the links."""


class GraphFacts(Record):
    nodes: int
    edges: int
    directed: bool
    weighted: bool
    report: ImportReport | None


class Upload(Record):
    """The file names that the client gave. The files themselves are stored by number."""

    files: list[str]
    nodes: str | None
    options: ImportOptions


class GraphSubmission(Record):
    id: str
    created_at: datetime
    name: str | None
    upload: Upload | None
    parent_id: str | None = None


class JobSubmission(Record):
    id: str
    created_at: datetime
    request: JobRequest


Submission = GraphSubmission | JobSubmission


def now() -> datetime:
    return datetime.now(UTC)


class Outcome(Record):
    status: Literal["ready", "succeeded", "unconverged", "failed", "cancelled"]
    finished_at: datetime = Field(default_factory=now)
    error: Problem | None = None
    files: Bundle | None = None
    graph: GraphFacts | None = None
    result: JobResult | None = None

    @classmethod
    def failure(cls, error: Exception) -> Self:
        return cls(status="failed", error=Problem.of(error))

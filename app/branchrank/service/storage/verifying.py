"""Checks every stored record and file, and repairs what can be."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from branchrank.advice import as_query
from branchrank.service.storage import keys
from branchrank.service.storage.array_files import FILE_SET, FileSet, open_checked
from branchrank.service.storage.blobs.base import Blobs
from branchrank.service.storage.catalog import Catalog
from branchrank.service.storage.checkpoints import MANIFEST
from branchrank.service.storage.checksums import Damaged, unsealed
from branchrank.service.storage.ids import is_id
from branchrank.service.storage.inputs import check_input
from branchrank.service.storage.records import OUTCOME, GraphSubmission, Outcome, Submission
from branchrank.service.storage.store import FORMAT_RECORD, Store

SET_ASIDE = "damaged"


class Fault(NamedTuple):
    key: str
    remedy: Literal["rebuild", "set aside"]
    scope: str
    """What the remedy applies to: a key or a folder, or the id of a graph or job."""


def find_faults(blobs: Blobs) -> Iterator[Fault]:
    """Writes nothing. Work that is deleted meanwhile is passed over."""
    catalog = Catalog(blobs)
    spares = dict.fromkeys(map(keys.spare_outcome, ("failed", "cancelled")), OUTCOME)
    has_index = blobs.exists(keys.INDEX_COMPLETE)
    for key, model in ({"format.json": FORMAT_RECORD} | (spares if has_index else {})).items():
        try:
            unsealed(key, blobs.get(key) or b"", model)  # type: ignore[misc]
        except Damaged:
            yield Fault(key, "rebuild", key)
    for work_id in sorted(catalog.ids("graphs", "jobs", keys.ACCEPTED)):
        try:
            if work := catalog.submission(work_id):
                faults = list(_faults_of(catalog, work, has_index))
                yield from faults if catalog.exists(work_id) else ()
        except Damaged as error:
            yield Fault(error.key, "set aside", work_id)
    for receipt in map(keys.receipt, blobs.names("receipts")):
        try:
            catalog.submission_at(receipt)
        except Damaged:
            yield Fault(receipt, "rebuild", receipt)


def _faults_of(catalog: Catalog, work: Submission, has_index: bool) -> Iterator[Fault]:
    blobs = catalog.blobs
    if is_id(work.id, "j"):
        catalog.request(work.id)
    outcome = catalog.outcome(work.id)
    for entry in keys.index_entries(work)[1:] if has_index else ():
        if not blobs.exists(entry):
            yield Fault(entry, "rebuild", entry)
    if work.idempotency and not blobs.exists(receipt := keys.receipt(work.idempotency.key)):
        yield Fault(receipt, "rebuild", receipt)
    if outcome and outcome.files:
        yield from (Fault(key, "set aside", work.id) for key in _damaged(blobs, outcome.files))
    elif not outcome and isinstance(work, GraphSubmission) and work.upload:
        for number, expected in enumerate(work.upload.checksums):
            try:
                check_input(key := keys.input_file(work.id, number), blobs.path(key), expected)
            except Damaged:
                if catalog.is_open(work.id):
                    raise
    own, saved = keys.files(work.id), keys.checkpoints(work.id)
    folders = [
        f"{own}/{name}" for name in blobs.names(own) if outcome and name.startswith("layout-")
    ]
    for folder in [*folders, *(f"{saved}/{name}" for name in blobs.names(saved))]:
        key, is_layout = f"{folder}/manifest.json", folder in folders
        try:
            if (record := blobs.get(key)) is None and not is_layout:
                continue  # it is being saved
            files = (
                unsealed(key, record or b"", FILE_SET)
                if is_layout
                else unsealed(key, record or b"", MANIFEST).files
            )
            damaged = list(_damaged(blobs, files))
        except Damaged:
            damaged = [key]
        yield from (Fault(one, "rebuild", folder) for one in damaged if blobs.names(folder))


def _damaged(blobs: Blobs, files: FileSet) -> Iterator[str]:
    for file in files.checksums:
        try:
            open_checked(blobs, files, file).close()
        except Damaged as error:
            yield error.key


def repair(blobs: Blobs, faults: list[Fault]) -> None:
    """Nothing is lost: whatever is replaced or taken out of service moves under `SET_ASIDE`."""
    for scope in dict.fromkeys(fault.scope for fault in faults if fault.remedy == "rebuild"):
        _keep(blobs, scope)
        blobs.delete(scope)
    store = Store(blobs)
    for work_id in dict.fromkeys(fault.scope for fault in faults if fault.remedy == "set aside"):
        for one in [work_id, *store.jobs_of(work_id)]:  # a job cannot be read without its graph
            for key in (keys.submission(one), keys.outcome(one), keys.files(one)):
                _keep(blobs, key)
        work = None
        with suppress(Damaged):
            work = store.submission(work_id)
        store.delete(work_id)
        if isinstance(work, GraphSubmission) and work.name and store.newest_named(work.name):
            with store.accepting(work):  # as failed, so that the name does not mean an older graph
                store.commit(work_id, Outcome.failure(Damaged(keys.files(work_id)), as_query))
    store.rebuild_derived()
    for work_id in store.ids("graphs", "jobs"):
        with suppress(Damaged):
            if (work := store.submission(work_id)) and work.idempotency:
                blobs.copy(keys.submission(work_id), keys.receipt(work.idempotency.key))


def _keep(blobs: Blobs, key: str) -> None:
    if names := blobs.names(key):
        for name in names:
            _keep(blobs, f"{key}/{name}")
    elif (content := blobs.path(key)).is_file():
        copies = (f"{SET_ASIDE}/{key}{f'.{n}' if n else ''}" for n in itertools.count())
        blobs.put_file(next(copy for copy in copies if not blobs.exists(copy)), content)

"""Where every new graph and job comes in."""

import hashlib
from asyncio import to_thread
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field

import xxhash

from branchrank.formats import ImportOptions, InputFile
from branchrank.service import memory, places
from branchrank.service.bundles import checksum
from branchrank.service.documents import FolderFiles
from branchrank.service.gates import Gate
from branchrank.service.import_folder import ImportFolder, stamp
from branchrank.service.orders import Order, Orders
from branchrank.service.queue import Queue
from branchrank.service.records import GraphSubmission, Idempotency, Upload

LARGEST_READ_IN_PROCESS = 4 << 20
_LARGEST_WITHOUT_GATE = 64 << 10


@dataclass(frozen=True)
class Intake:
    orders: Orders
    queue: Queue
    _gate: Gate = field(default_factory=lambda: Gate("edits and large bodies", 2))

    async def accept(self, order: Order, body: bytes) -> str:
        is_heavy = order.makes == "edit" or len(body) > _LARGEST_WITHOUT_GATE
        async with self._gate if is_heavy else nullcontext():
            if len(body) > LARGEST_READ_IN_PROCESS:
                work_id = await self.orders.accept_apart(order, body)
            else:
                work_id = await to_thread(self.orders.accept, order, body)
        if order.makes == "job":
            await self.queue.add(work_id)
        return work_id

    async def accept_files(
        self,
        files: Sequence[InputFile],
        nodes: Sequence[InputFile],
        options: ImportOptions,
        name: str | None,
        key: str | None,
    ) -> str:
        """Take files from scratch space, for a worker to read."""
        store, received = self.orders.store, [*files, *nodes]
        upload = Upload(
            files=[file.name for file in files],
            nodes=[file.name for file in nodes],
            options=options,
        )

        def fingerprint() -> str:
            return checksum(f"{name!r}{upload.model_dump_json()}".encode(), *map(_sum, received))

        def make(idempotency: Idempotency | None) -> str:
            needed = memory.for_import(received)
            new = GraphSubmission(
                name=name, upload=upload, memory_bytes=needed, idempotency=idempotency
            )
            with store.accepting(new):
                for number, file in enumerate(received):
                    store.blobs.put_file(places.input_file(new.id, number), file.path)
            return new.id

        return await self._queued(key, fingerprint, make)

    async def accept_in_place(
        self, wanted: FolderFiles, options: ImportOptions, name: str | None, key: str | None
    ) -> str:
        """Note which files of the import folder a worker is to read."""
        settings, store = self.orders.settings, self.orders.store

        def fingerprint() -> str:
            request = f"{name!r}{wanted.model_dump_json()}{options.model_dump_json()}"
            return checksum(request.encode())

        def make(idempotency: Idempotency | None) -> str:
            self.orders.require_room_in_queue()
            folder = ImportFolder(settings.import_dir)
            nodes = folder.find(wanted.nodes, settings.limits.files)
            files = folder.find(wanted.files, settings.limits.files, besides=set(nodes))
            with folder.opened([*files, *nodes]) as found:
                needed, stamps = memory.for_import(found), list(map(stamp, found))
            upload = Upload(files=files, nodes=nodes, options=options, stamps=stamps)
            new = GraphSubmission(
                name=name, upload=upload, memory_bytes=needed, idempotency=idempotency
            )
            with store.accepting(new):
                return new.id

        async with self._gate:
            return await self._queued(key, fingerprint, make)

    async def _queued(
        self,
        key: str | None,
        fingerprint: Callable[[], str],
        make: Callable[[Idempotency | None], str],
    ) -> str:
        graph_id = await to_thread(self.orders.once, key, fingerprint, make)
        await self.queue.add(graph_id)
        return graph_id


def _sum(file: InputFile) -> bytes:
    with file.path.open("rb") as opened:
        return hashlib.file_digest(opened, xxhash.xxh3_64).digest()

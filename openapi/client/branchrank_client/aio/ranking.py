"""One vector of a finished job."""

import io
import os
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self

from branchrank_client.aio.session import Answer, AsyncSession
from branchrank_client.errors import InvalidInput, NotFound
from branchrank_client.generated import models
from branchrank_client.inputs import label_of

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    import polars as pl

_SUFFIXES = (".csv", ".parquet", ".npy")


@dataclass(frozen=True)
class AsyncRanking:
    _session: AsyncSession = field(repr=False)
    id: str
    """The job's."""
    graph_id: str
    result: models.JobResult = field(repr=False)
    name: str
    """Which of `vectors` this is."""
    _objects: Mapping[str, Hashable] = field(repr=False)
    _fetched: dict[str, Any] = field(default_factory=dict, repr=False)
    """The labels and the vectors, which all rankings of the job share."""

    @property
    def error_bound(self) -> float | None:
        return self.result.error_bound

    @property
    def vectors(self) -> list[str]:
        """The names of the job's vectors."""
        return self.result.vectors

    @property
    def _path(self) -> str:
        return f"/v1/jobs/{self.id}"

    def vector(self, name: str) -> Self:
        """The ranking by another of the job's vectors."""
        if name not in self.vectors:
            detail = f"The job has no vector {name!r}. `vectors` lists those that it has."
            raise NotFound.new("vector_not_found", detail)
        return replace(self, name=name)

    async def top(self, count: int = 10) -> list[models.ScoreRow]:
        if self.name == self.vectors[0] and 0 <= count <= len(self.result.top):
            return self.result.top[:count]
        rows = await self._session.every(f"{self._path}/scores", count, vector=self.name)
        return [models.ScoreRow.from_dict(row) for row in rows]

    async def scores(self, **query: Any) -> models.ScorePage:
        """A page of rows, by the filters of GET /v1/jobs/{id}/scores."""
        return await self._ask(models.ScorePage, "scores", **query)

    async def score(self, node: Hashable) -> float:
        page = await self.scores(node=label_of(node))
        return page.items[0].score

    async def explain(self, node: Hashable, **query: Any) -> models.Explanation:
        """Where a PageRank score comes from, link by link."""
        return await self._ask(models.Explanation, "explain", node=label_of(node), **query)

    async def groups(self, **query: Any) -> models.GroupPage:
        """Totals `by` "host", "domain" or "folder" (to a `depth`)."""
        return await self._ask(models.GroupPage, "groups", **query)

    async def losses(self, **query: Any) -> models.Losses:
        """The rank that a crawled site loses to error pages, nofollow and outbound links."""
        return await self._ask(models.Losses, "losses", **query)

    async def compare(self, after: Self, **query: Any) -> models.Comparison:
        """What rose and fell from this ranking to `after`, by label."""
        route = f"compare/{after.id}"
        return await self._ask(models.Comparison, route, other_vector=after.name, **query)

    async def classes(self, **query: Any) -> models.ClassPage:
        """A chain's closed classes, the heaviest first."""
        return await self._session.get(models.ClassPage, f"{self._path}/classes", **query)

    async def class_states(self, index: int, **query: Any) -> models.ClassStatePage:
        """One closed class's own distribution, largest first."""
        path = f"{self._path}/classes/{index:d}"
        return await self._session.get(models.ClassStatePage, path, **query)

    async def to_dict(self) -> dict[Any, float]:
        """By label or, for a NetworkX graph, by its own nodes."""
        labels, scores = await self._labels(), await self._scores()
        nodes = map(self._objects.get, labels, labels) if self._objects else labels
        return dict(zip(nodes, scores, strict=True))

    async def to_array(self) -> "np.ndarray[tuple[int], np.dtype[np.float64]]":
        """In the order of the graph's `nodes()`."""
        import numpy as np

        return np.array(await self._scores())

    async def to_polars(self) -> "pl.DataFrame":
        """Best first."""
        import polars as pl

        return pl.read_parquet(await self._download(".parquet"))

    async def to_pandas(self) -> "pd.DataFrame":
        """Best first."""
        import numpy as np
        import pandas as pd

        # pandas alone reads no Parquet. CSV alters labels that a spreadsheet would run, so those
        # and the scores are taken from the exact routes.
        frame = pd.read_csv(await self._download(".csv"), dtype={"node": str})
        labels, scores = np.array(await self._labels(), dtype=object), await self.to_array()
        order = np.argsort(-scores, kind="stable")
        return frame.assign(node=labels[order], score=scores[order])

    async def save(self, path: str | os.PathLike[str]) -> None:
        """Stream the ranking to a .csv or .parquet file, or all the job's vectors to .npy."""
        path = Path(path)
        if (suffix := path.suffix.lower()) not in _SUFFIXES:
            detail = f"{path.name} must end in {', '.join(_SUFFIXES[:-1])} or {_SUFFIXES[-1]}."
            raise InvalidInput.new("unknown_format", detail)
        partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
        try:
            with partial.open("wb") as file:
                await self._fetch(suffix, file)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    async def _ask(self, model: type[Answer], route: str, /, **query: Any) -> Answer:
        return await self._session.get(model, f"{self._path}/{route}", vector=self.name, **query)

    async def _labels(self) -> list[str]:
        if "labels" not in self._fetched:
            self._fetched["labels"] = await self._session.labels(self.graph_id)
        return list(self._fetched["labels"])

    async def _scores(self) -> "memoryview[float]":
        if "vectors" not in self._fetched:
            file = await self._download(".npy")
            npy = file.getbuffer()
            start = 10 + int.from_bytes(npy[8:10], "little")  # past the header, by its length
            self._fetched["vectors"] = npy[start:].cast("d")
        vectors: memoryview[float] = self._fetched["vectors"]
        length = len(vectors) // len(self.vectors)
        return vectors[self.vectors.index(self.name) * length :][:length]

    async def _download(self, suffix: str) -> io.BytesIO:
        file = io.BytesIO()
        await self._fetch(suffix, file)
        file.seek(0)
        return file

    async def _fetch(self, suffix: str, file: IO[bytes]) -> None:
        query = {} if suffix == ".npy" else {"vector": self.name}
        await self._session.send("GET", f"{self._path}/scores{suffix}", query=query, into=file)

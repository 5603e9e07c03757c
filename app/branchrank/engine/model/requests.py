"""What can be asked of the engine: one model per job kind, for every interface alike."""

from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)

from branchrank.engine.model.rounding import tolerance_floor
from branchrank.errors import name_some

MAX_ITERATIONS = 1_000_000
MAX_VECTORS = 2_000
MAX_BIRTHS = 10**10
STORED = "stored"
"""The context for reading a request that was accepted. In format 1, its seeds may repeat."""
_EACH_ONCE = "a list names nodes, each once. Give weights as {label: weight}"


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


def _integer_as_text(value: Any) -> Any:
    return str(value) if hasattr(value, "__index__") and not isinstance(value, bool) else value


def _has_mass(weights: Any) -> Any:
    if not (any(weights.values()) if isinstance(weights, dict) else weights):
        raise ValueError("give at least one node, with a weight above 0")
    return weights


def _refuse_vector(labels: Any) -> Any:
    if isinstance(labels, list) and float in map(type, labels):
        raise ValueError(_EACH_ONCE)
    return labels


def _refuse_repeats(labels: Any, info: ValidationInfo) -> Any:
    """A repeat may be a slip or a weight, and [1, 0, 0] may be a vector."""
    if isinstance(labels, dict) or len(set(labels)) == len(labels) or info.context == STORED:
        return labels
    repeated = Counter(labels).most_common(1)[0][0]
    raise ValueError(f"{repeated[:200]!r} is repeated, and {_EACH_ONCE}")


def check_floor(tolerance: float, generations: float, circumstance: str = "") -> None:
    """Refuse a tolerance that the rounding of this many generations would swamp."""
    if tolerance < (floor := tolerance_floor(generations)):
        raise ValueError(
            f"a tolerance of {tolerance:g} cannot be proven in float64{circumstance}. "
            f"The smallest is {floor:g}"
        )


def _refuse_damping_one(damping: Any) -> Any:
    if damping == 1:
        raise ValueError(
            "PageRank needs a damping below 1. For the undamped chain, use the kind 'stationary'"
        )
    return damping


Label = Annotated[
    str,
    BeforeValidator(_integer_as_text),
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "integer"}]}),
]
_Key = Annotated[str, BeforeValidator(_integer_as_text)]
Distribution = Annotated[
    dict[_Key, Annotated[float, Field(ge=0)]] | list[Label],
    BeforeValidator(_refuse_vector),
    AfterValidator(_refuse_repeats),
    AfterValidator(_has_mass),
]
Damping = Annotated[float, Field(ge=0, lt=1), BeforeValidator(_refuse_damping_one)]
Tolerance = Annotated[float, Field(gt=0, le=1)]
Distributions = Annotated[list[Distribution], Field(min_length=1, max_length=MAX_VECTORS)]
StepCount = Annotated[int, Field(ge=0, le=MAX_ITERATIONS)]
Alpha = Annotated[float, Field(ge=0, le=1)]


class Schedule(Model):
    """Which mutation each generation uses."""

    type: Literal["adaptive", "constant", "alternating"] = "adaptive"
    rate: Annotated[float, Field(gt=0, le=1)] | None = None
    """λ, for `alternating`: the weight of the plain law in even generations. 0.5 by default."""
    vary: Literal["generation", "branching", "immigration", "both"] | None = None
    """What even generations change. Only `generation`, the default, keeps the fixed point."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.type == "alternating":
            self.rate, self.vary = self.rate or 0.5, self.vary or "generation"
        elif self.rate or self.vary:
            raise ValueError('rate and vary belong to the schedule "type": "alternating"')
        return self

    @property
    def moves_fixed_point(self) -> bool:
        return self.vary not in (None, "generation")

    @property
    def varies_immigration(self) -> bool:
        return self.vary in ("immigration", "both")


class ForestSchedule(Schedule):
    type: Literal["adaptive", "constant", "alternating"] = "constant"
    immigration: Distributions | None = None
    """J, the immigrants' law in even generations: one, or one per row. Uniform by default."""

    @model_validator(mode="after")
    def _check_immigration(self) -> Self:
        if self.immigration and not self.varies_immigration:
            raise ValueError('a schedule\'s immigration needs "vary": "immigration" or "both"')
        return self


class Seeded(Model):
    """A request that names nodes."""

    unknown_seeds: Literal["refuse", "ignore"] = "refuse"
    """With "ignore", labels that the graph lacks are dropped and listed in `ignored_seeds`."""


class Iterative(Seeded):
    tolerance: Tolerance = 1e-9
    """The largest L1 distance from the exact answer that will do."""
    max_iterations: Annotated[int, Field(ge=1, le=MAX_ITERATIONS)] | None = None
    """Passes over the links. The default follows from the request and the graph."""
    schedule: Schedule = Schedule()

    def _check_one_stable_state(self) -> None:
        if self.schedule.moves_fixed_point:
            raise ValueError(
                f'"vary": "{self.schedule.vary}" moves the fixed point. Use the kind \'forest\' to '
                'see its two stable states, or "vary": "generation"'
            )

    def _check_steps(self, steps: int) -> None:
        if steps > (self.max_iterations or steps):
            raise ValueError("steps is above max_iterations. Leave max_iterations out")

    def _check_plain(self, field: str) -> None:
        if self.schedule.type == "alternating":
            raise ValueError(
                f"{field} takes plain generations. To alternate, use the kind 'forest'"
            )


class BatchItem(Model):
    """One vector of a batch. What it leaves out is taken from the job."""

    name: Annotated[str, Field(min_length=1, max_length=200)]
    personalization: Distribution | None = None
    damping: Damping | None = None


class PageRankRequest(Iterative):
    kind: Literal["pagerank"] = "pagerank"
    damping: Damping = 0.85
    """The chance of following a link rather than restarting."""
    personalization: Distribution | None = None
    """Where restarts land: `{label: weight}` or a list of labels. Uniform by default."""
    dangling: Literal["personalization", "uniform"] | Distribution = "personalization"
    """Where the mass of a node without out-links goes."""
    reverse: bool = False
    """Follow links backwards."""
    steps: StepCount | None = None
    """Take exactly this many plain generations from the uniform vector."""
    batch: Annotated[list[BatchItem], Field(min_length=1, max_length=MAX_VECTORS)] | None = None
    """Many seed sets or dampings, which share each pass over the links."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        damping = max(map(self.damping_of, self.batch or []), default=self.damping)
        check_floor(self.tolerance, 1 / (1 - damping), f" at damping {damping}")
        self._check_one_stable_state()
        if self.steps is not None:
            self._check_steps(self.steps)
            self._check_plain("steps")
        names = Counter(item.name for item in self.batch or [])
        if repeated := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"batch names must differ, but {name_some(repeated)} is repeated")
        return self

    def damping_of(self, item: BatchItem) -> float:
        return self.damping if item.damping is None else item.damping


class StationaryRequest(Iterative):
    kind: Literal["stationary"] = "stationary"
    start: Distribution | None = None
    """Where the chain starts. It matters if there are transient states or several classes."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_floor(self.tolerance, 1)
        self._check_one_stable_state()
        return self


class DiffusionRequest(Iterative):
    kind: Literal["diffusion"] = "diffusion"
    start: Distribution | None = None
    """The mass at first. Uniform by default."""
    steps: StepCount | None = None
    """The mass after this many steps."""
    time: Annotated[float, Field(ge=0, le=MAX_ITERATIONS * 0.9)] | None = None
    """The heat kernel: the mass after this time, when steps come at random at rate 1."""
    fixed: Annotated[dict[_Key, float], Field(min_length=1)] | None = None
    """Values that are held while every other node settles on the mean of its out-neighbours."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        given = [name for name in ("steps", "time", "fixed") if getattr(self, name) is not None]
        if len(given) > 1:
            raise ValueError(
                f"give at most one of steps, time and fixed, not {' and '.join(given)}"
            )
        self._check_one_stable_state()
        if self.steps is not None:
            self._check_steps(self.steps)
            self._check_plain("steps")
        elif self.time is not None:
            self._check_plain("time")
            check_floor(self.tolerance, 1.25 * self.time + 4, f" at time {self.time:g}")
        elif self.fixed is not None:
            if self.start is not None:
                raise ValueError("fixed values do not depend on a start. Leave start out")
            largest = max(map(abs, self.fixed.values()))
            if largest > 1e12:
                raise ValueError(
                    f"fixed values may be up to 1e12, not {largest:g}. Scale them down"
                )
            check_floor(self.tolerance, largest / 4, f" for values as large as {largest:g}")
        else:
            check_floor(self.tolerance, 1)
        return self


class ForestRequest(Iterative):
    kind: Literal["forest"] = "forest"
    tolerance: Tolerance = 1e-8
    """Stop when the spectral norm of the matrix's change is below this."""
    schedule: ForestSchedule = ForestSchedule()
    alpha: Alpha = 1.0
    """The share of offspring in each generation. The rest are immigrants."""
    start: Distributions | None = None
    """The rows of F₀. By default every row of the graph's own transition matrix."""
    immigration: Distributions | None = None
    """Y, the immigrants' law: one distribution, or one per row. Uniform by default."""
    steps: StepCount | None = None
    """Take exactly this many generations."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.alpha == 1 and (self.immigration or self.schedule.varies_immigration):
            raise ValueError("at alpha 1 there are no immigrants. Send an alpha below 1")
        if self.steps is not None:
            self._check_steps(self.steps)
            if self.schedule.type == "adaptive":
                raise ValueError(
                    "the adaptive schedule has no generations to count. Leave steps out"
                )
        check_floor(
            self.tolerance, 1 / (1 - self.alpha) if self.alpha < 1 else 1, f" at alpha {self.alpha}"
        )
        return self


class SimulationRequest(Seeded):
    kind: Literal["simulation"] = "simulation"
    particles: Annotated[int, Field(ge=1, le=100_000_000)] = 100_000
    """The trees in the forest."""
    generations: StepCount = 50
    alpha: Alpha = 1.0
    """The chance that a particle is its parent's offspring, not an immigrant."""
    start: Distribution | None = None
    """The law of the ancestors' types. Uniform by default."""
    immigration: Distribution | None = None
    """The law of the immigrants' types. Uniform by default."""
    seed: Annotated[int, Field(ge=0, le=2**53)] = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.alpha == 1 and self.immigration:
            raise ValueError("at alpha 1 there are no immigrants. Send an alpha below 1")
        if self.particles * self.generations > MAX_BIRTHS:
            raise ValueError(f"particles × generations may be at most {MAX_BIRTHS:,}")
        return self


Request = PageRankRequest | DiffusionRequest | StationaryRequest | ForestRequest | SimulationRequest

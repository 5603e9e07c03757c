"""What can be asked of the engine: one model per job kind, for every interface alike."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
    model_validator,
)

from branchrank.engine.rounding import tolerance_floor

MAX_ITERATIONS = 1_000_000


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


def _integer_as_text(value: Any) -> Any:
    return str(value) if hasattr(value, "__index__") and not isinstance(value, bool) else value


def _has_mass(weights: Any) -> Any:
    if not (any(weights.values()) if isinstance(weights, dict) else weights):
        raise ValueError("give at least one node, with a weight above 0")
    return weights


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
    dict[_Key, Annotated[float, Field(ge=0)]] | list[Label], AfterValidator(_has_mass)
]
Damping = Annotated[float, Field(ge=0, lt=1), BeforeValidator(_refuse_damping_one)]
Tolerance = Annotated[float, Field(gt=0, le=1)]


class Schedule(Model):
    """Which mutation each generation uses."""

    type: Literal["adaptive", "constant", "alternating"] = "adaptive"
    rate: float | None = None


class Seeded(Model):
    """A request that names nodes."""

    unknown_seeds: Literal["refuse", "ignore"] = "refuse"
    """With "ignore", labels that the graph lacks are dropped and listed in `ignored_seeds`."""


class Iterative(Seeded):
    tolerance: Tolerance = 1e-9
    """The largest L1 distance from the exact answer that will do."""
    max_iterations: Annotated[int, Field(ge=1, le=MAX_ITERATIONS)] | None = None
    """Passes over the links. By default, enough to reach the tolerance."""
    schedule: Schedule = Schedule()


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
    steps: Annotated[int, Field(ge=0, le=MAX_ITERATIONS)] | None = None
    """Take exactly this many plain generations from the uniform vector."""

    @model_validator(mode="after")
    def _check_tolerance(self) -> Self:
        if self.tolerance < (floor := tolerance_floor(self.damping)):
            raise ValueError(
                f"a tolerance of {self.tolerance:g} cannot be proven in float64 at damping "
                f"{self.damping}. The smallest is {floor:g}"
            )
        return self


Request = PageRankRequest

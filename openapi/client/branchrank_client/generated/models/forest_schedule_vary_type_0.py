from typing import Literal

ForestScheduleVaryType0 = Literal["both", "branching", "generation", "immigration"]

FOREST_SCHEDULE_VARY_TYPE_0_VALUES: set[ForestScheduleVaryType0] = {
    "both",
    "branching",
    "generation",
    "immigration",
}


def check_forest_schedule_vary_type_0(value: str) -> ForestScheduleVaryType0:
    if value in FOREST_SCHEDULE_VARY_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {FOREST_SCHEDULE_VARY_TYPE_0_VALUES!r}"
    )

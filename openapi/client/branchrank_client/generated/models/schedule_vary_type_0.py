from typing import Literal

ScheduleVaryType0 = Literal["both", "branching", "generation", "immigration"]

SCHEDULE_VARY_TYPE_0_VALUES: set[ScheduleVaryType0] = {
    "both",
    "branching",
    "generation",
    "immigration",
}


def check_schedule_vary_type_0(value: str) -> ScheduleVaryType0:
    if value in SCHEDULE_VARY_TYPE_0_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {SCHEDULE_VARY_TYPE_0_VALUES!r}")

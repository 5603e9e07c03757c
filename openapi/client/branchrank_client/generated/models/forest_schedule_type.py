from typing import Literal

ForestScheduleType = Literal["adaptive", "alternating", "constant"]

FOREST_SCHEDULE_TYPE_VALUES: set[ForestScheduleType] = {
    "adaptive",
    "alternating",
    "constant",
}


def check_forest_schedule_type(value: str) -> ForestScheduleType:
    if value in FOREST_SCHEDULE_TYPE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {FOREST_SCHEDULE_TYPE_VALUES!r}")

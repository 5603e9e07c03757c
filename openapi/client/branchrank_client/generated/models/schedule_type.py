from typing import Literal

ScheduleType = Literal["adaptive", "alternating", "constant"]

SCHEDULE_TYPE_VALUES: set[ScheduleType] = {
    "adaptive",
    "alternating",
    "constant",
}


def check_schedule_type(value: str) -> ScheduleType:
    if value in SCHEDULE_TYPE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {SCHEDULE_TYPE_VALUES!r}")

from typing import Literal

ProgressPhase = Literal["compiling", "loading", "reading", "solving", "starting", "storing"]

PROGRESS_PHASE_VALUES: set[ProgressPhase] = {
    "compiling",
    "loading",
    "reading",
    "solving",
    "starting",
    "storing",
}


def check_progress_phase(value: str) -> ProgressPhase:
    if value in PROGRESS_PHASE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {PROGRESS_PHASE_VALUES!r}")

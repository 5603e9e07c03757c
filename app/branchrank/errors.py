"""Every error that Branchrank raises on purpose.

    BranchrankError
      InvalidInput   the request or the file is wrong
      NotFound       no such graph, job, vector or node
      Conflict       right in itself, but not in the present state
      TooLarge       past a stated limit
      Unavailable    the service cannot do it now

`code` is stable, for programs. `detail` names the field, row or node and says what to do.
"""

from collections.abc import Sequence
from typing import Any, ClassVar

NAMES_SHOWN = 5


class BranchrankError(Exception):
    status: ClassVar[int] = 500

    def __init__(self, code: str, detail: str, **extensions: Any) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail
        self.extensions = extensions

    def __str__(self) -> str:
        return self.detail


class InvalidInput(BranchrankError, ValueError):
    status = 422


class NotFound(BranchrankError, LookupError):
    status = 404


class Conflict(BranchrankError):
    status = 409


class TooLarge(BranchrankError):
    status = 413


class Unavailable(BranchrankError):
    status = 503


def name_some(names: Sequence[object]) -> str:
    """The first few of `names`, quoted, for a message: "'a', 'b' and 7 more"."""
    shown = ", ".join(repr(name) for name in names[:NAMES_SHOWN])
    return shown if len(names) <= NAMES_SHOWN else f"{shown} and {len(names) - NAMES_SHOWN} more"

"""Which work the express process takes, while long work holds all the ordinary ones.

How long work will take is not known beforehand. So the newest small work gets a short turn, and
work that outlasts its turn goes back to wait in the queue, where it has kept its place.
"""

from collections import Counter
from contextlib import suppress

from branchrank.service.storage.checksums import Damaged
from branchrank.service.storage.records import Submission
from branchrank.service.storage.store import Store
from branchrank.space import PROCESS

TURN_SECONDS, LONGEST_TURN_SECONDS = 1.0, 20.0
"""Past the first, work gives way to any that has had fewer turns."""
_MOST_TURNS = 2
_LARGEST = PROCESS + (1 << 30)
_NEWEST_LOOKED_AT = 50


class Express:
    def __init__(self, store: Store) -> None:
        self._store, self.turns = store, Counter[str]()

    def next_work(self, room: int, most_turns: int = _MOST_TURNS) -> Submission | None:
        """The newest of the waiting work that has had the fewest turns, and fits in `room`."""
        pending = sorted(self._store.pending(), key=lambda work_id: work_id[2:], reverse=True)
        self.turns = Counter({one: self.turns[one] for one in pending if one in self.turns})
        for work_id in sorted(pending[:_NEWEST_LOOKED_AT], key=self.turns.__getitem__):
            if self.turns[work_id] < most_turns and not self._store.attempts(work_id):
                with suppress(Damaged):
                    work = self._store.submission(work_id)
                    if work and work.memory_bytes > _LARGEST:
                        self.give_up(work_id)
                    elif work and work.memory_bytes <= room and self._store.is_open(work_id):
                        return work
        return None

    def give_up(self, work_id: str) -> None:
        self.turns[work_id] = _MOST_TURNS

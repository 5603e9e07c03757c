import asyncio

import pytest

from branchrank.service.admission import limits
from branchrank.service.admission.limits import Busy, Limiter, MemoryBudget


def test_a_gate_admits_a_few_lets_a_line_wait_and_refuses_the_rest(monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_LINE", 3)
    limiter, inside = Limiter("queries", 2), []

    async def visit(number):
        async with limiter:
            inside.append(number)
            await asyncio.sleep(0.01)
            crowd = len(inside)
            inside.remove(number)
            return crowd

    async def rush():
        return await asyncio.gather(*map(visit, range(7)), return_exceptions=True)

    answers = asyncio.run(rush())
    assert max(answers[:5]) == 2
    assert [(error.status, error.extensions) for error in answers[5:]] == [
        (429, {"retry_after": 1})
    ] * 2


def test_nobody_waits_long_at_a_gate(monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE_SECONDS", 0.01)

    async def enter_twice(limiter):
        async with limiter, limiter:
            pass

    with pytest.raises(Busy, match="too many queries"):
        asyncio.run(enter_twice(Limiter("queries", 1)))


def test_room_is_given_in_turn_and_what_is_too_large_runs_alone():
    room, events = MemoryBudget(10), []

    async def work(name, size):
        async with room.reserved(size, lambda: True):
            events.append(f"+{name}")
            await asyncio.sleep(0.01)
            events.append("-")

    async def arrive():
        await asyncio.gather(work("a", 4), work("b", 4), work("huge", 99), work("c", 1))

    asyncio.run(arrive())
    assert events == ["+a", "+b", "-", "-", "+huge", "-", "+c", "-"]

"""Spreads work on a large class over several processes, a few chunks at a time."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from grader.errors import InputError
from grader.processes import cores, process_pool
from grader.store.record import Record

Item = TypeVar("Item")
Result = TypeVar("Result")
# Called with how many are done, and how many there are.
Progress = Callable[[int, int], None]

# With fewer chunks than this, starting processes costs more than it saves.
_LEAST_CHUNKS = 4


def map_chunks(
    work: Callable[[Record, list[Item]], Result],
    record: Record,
    items: Iterable[Item],
    size: int,
    jobs: int,
) -> Generator[Result, None, None]:
    """`work` on each `size` items, in order. `jobs` counts processes; 0 is one per core."""
    source = iter(items)
    rest = iter(lambda: list(islice(source, size)), [])
    first = list(islice(rest, _LEAST_CHUNKS))
    chunks = chain(first, rest)
    jobs = jobs or cores()
    # Another process cannot open a copy of the record.
    if jobs == 1 or len(first) < _LEAST_CHUNKS or record.db.is_copy:
        yield from (work(record, chunk) for chunk in chunks)
        return

    from concurrent.futures import BrokenExecutor

    pool = process_pool(jobs)
    try:
        sent = (pool.submit(_run, work, record.folder, record.quiz.id, chunk) for chunk in chunks)
        waiting = deque(islice(sent, 3 * jobs))
        while waiting:
            result = waiting.popleft().result()
            waiting.extend(islice(sent, 1))
            yield result
    except BrokenExecutor:
        reason = "A worker process died, perhaps for lack of memory."
        raise InputError(f"{reason} Run the command again, with --jobs 1.") from None
    finally:
        pool.shutdown(cancel_futures=True)


_open_record = cache(Record)


def _run(
    work: Callable[[Record, list[Item]], Result], folder: Path, quiz: str, chunk: list[Item]
) -> Result:
    return work(_open_record(folder, quiz), chunk)

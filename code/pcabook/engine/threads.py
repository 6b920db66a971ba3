"""One block to a core, for work that BLAS cannot share out by itself.

Kernel work is mostly `exp`, which NumPy runs on one core. So the threads that BLAS may
use each take whole blocks instead.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from .progress import progress

Result = TypeVar("Result")
MIN_BLOCKS = 8
MAX_THREADS = 4  # each holds a block in memory
_in_use = Lock()  # the limit on BLAS is global, so only one caller may change it


def each_block(
    work: Callable[[slice], Result],
    slices: Sequence[slice],
    label: str,
    take: Callable[[Iterator[Result]], Any] = list,
) -> Any:
    """`take` the results of `work` on the slices, in order, showing progress."""
    if len(slices) >= MIN_BLOCKS and _in_use.acquire(blocking=False):
        try:
            allowed = (library["num_threads"] for library in _blas().info())
            if (count := min(MAX_THREADS, min(allowed, default=1))) > 1:
                with _blas().limit(limits=1), ThreadPoolExecutor(count) as pool:
                    return take(_in_order(pool, work, progress(slices, label), count))
        finally:
            _in_use.release()
    return take(map(work, progress(slices, label)))


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _in_order(
    pool: ThreadPoolExecutor, work: Callable, slices: Iterator[slice], count: int
) -> Iterator[Any]:
    """As `pool.map`, which would run ahead and pile up results in memory."""
    pending: deque[Future] = deque()
    for rows in slices:
        pending.append(pool.submit(copy_context().run, work, rows))  # keeps np.errstate
        if len(pending) > count:
            yield pending.popleft().result()
    yield from (future.result() for future in pending)

"""How models are run: loaded once a process, and spread over the cores that we may use."""

import os
import re
import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")
Item = TypeVar("Item", bound=Hashable)


def once(load: Callable[P, T]) -> Callable[P, T]:
    """Like `functools.cache`, but threads that arrive together share one load."""
    lock, cached = threading.RLock(), cast(Callable[P, T], cache(load))

    @wraps(load)
    def locked(*args: P.args, **kwargs: P.kwargs) -> T:
        with lock:
            return cached(*args, **kwargs)

    return locked


def threads() -> int:
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked) > 0:
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


def spread(run: Callable[[Item], T], items: Sequence[Item]) -> list[T]:
    """`run` on each distinct item, one item to a core.

    An 8-bit model scales its activations over the whole batch, so in a batch a text's result
    would depend on its neighbours. On a CPU this is also the faster way, as nothing is padded.
    """
    distinct = list(dict.fromkeys(items))
    if (workers := min(threads(), len(distinct))) <= 1:
        results = {item: run(item) for item in distinct}
    else:
        pool = ThreadPoolExecutor(workers)
        try:
            results = dict(zip(distinct, pool.map(run, distinct), strict=True))
        finally:
            pool.shutdown(cancel_futures=True)
    return [results[item] for item in items]


def encodable(text: str) -> str:
    """`text` without the lone surrogates that damaged files leave and tokenizers refuse."""
    return re.sub("[\ud800-\udfff]", " ", text)

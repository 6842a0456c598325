"""How models are run: loaded once a process, and spread over the cores that we may use."""

import os
import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar, cast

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


def onnx_session(model: str | bytes) -> Any:
    """A session that keeps to the calling thread, so none spins while it waits."""
    # ONNX Runtime reports to its maker unless this is set before it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


@cache
def device() -> str:
    """Where torch models run."""
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def quiet_transformers() -> None:
    """Keep its progress bars and load reports out of a lawyer's terminal."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    from transformers.utils import logging

    logging.disable_progress_bar()  # type: ignore[no-untyped-call]

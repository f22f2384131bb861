"""When an API process looks for garbage. It answers nobody meanwhile, so it should seldom look."""

import gc
from collections.abc import Mapping

# A search comes once so many more objects are held.
LEAST_GROWTH, MOST_GROWTH = 40_000, 640_000


def collect_seldom() -> None:
    gc.freeze()  # What is loaded by now stays for good.
    gc.set_threshold(LEAST_GROWTH, 50)
    gc.callbacks.append(_adjust)


def _adjust(phase: str, info: Mapping[str, int]) -> None:
    """Growth that was not garbage was players arriving, and more of them are likely to."""
    if phase == "stop":
        growth, _, _ = gc.get_threshold()
        was_garbage = info["collected"] > LEAST_GROWTH // 2
        gc.set_threshold(LEAST_GROWTH if was_garbage else min(4 * growth, MOST_GROWTH))

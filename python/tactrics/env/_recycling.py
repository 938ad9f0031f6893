"""Large arrays that look new, in memory that is not.

The system takes back a large array's pages when it is freed, and fetching them again for the next
step costs as much as the step itself.
"""

from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LARGE_BYTES = 1 << 16


class _Lease:
    """The owner of an array's memory. It dies with the last view of that array."""

    def __init__(self, memory: NDArray[Any], free: deque[NDArray[Any]]) -> None:
        self._memory, self._free = memory, free
        self.__array_interface__ = memory.__array_interface__

    def __del__(self) -> None:
        self._free.append(self._memory)


class Recycler:
    """Makes uninitialised arrays of one shape and type."""

    def __init__(self, shape: tuple[int, ...], kind: np.dtype[Any]) -> None:
        self._shape, self._kind, self._free = shape, kind, deque[NDArray[Any]](maxlen=2)

    def __call__(self) -> NDArray[Any]:
        memory = self._free.pop() if self._free else np.empty(self._shape, self._kind)
        return memory if memory.nbytes < _LARGE_BYTES else np.asarray(_Lease(memory, self._free))

"""Bare copies of memory, the limits that delivery is measured against. On the CPU the host is the device."""

import ctypes
import mmap
from typing import Any

from . import DEVICE, seconds


def address_of(memory: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


class HostMemory:
    def __init__(self) -> None:
        self._blocks: list[mmap.mmap] = []

    def allocate(self, size: int) -> int:
        self._blocks.append(mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE))
        return address_of(self._blocks[-1])

    def allocate_pinned(self, size: int) -> int:
        return self.allocate(size)

    def copy(self, to: int, source: int, size: int) -> None:
        ctypes.memmove(to, source, size)


class CardMemory:
    """Through the driver's own interface, in the context that Kinema has made current."""

    def __init__(self) -> None:
        self._driver = ctypes.CDLL("libcuda.so.1")

    def _call(self, name: str, *arguments: Any) -> None:
        if status := getattr(self._driver, name)(*arguments):
            raise RuntimeError(f"{name} failed with CUDA error {status}.")

    def _allocate(self, name: str, size: int) -> int:
        address = ctypes.c_uint64()
        self._call(name, ctypes.byref(address), ctypes.c_size_t(size))
        return address.value

    def allocate(self, size: int) -> int:
        return self._allocate("cuMemAlloc_v2", size)

    def allocate_pinned(self, size: int) -> int:
        return self._allocate("cuMemAllocHost_v2", size)

    def copy(self, to: int, source: int, size: int) -> None:
        self._call("cuMemcpy", ctypes.c_uint64(to), ctypes.c_uint64(source), ctypes.c_size_t(size))
        self._call("cuCtxSynchronize")


def device_memory() -> HostMemory | CardMemory:
    """What it allocates lasts until the process ends."""
    return CardMemory() if DEVICE == "CUDA" else HostMemory()


def download_seconds(size: int) -> float:
    """Into pinned memory."""
    memory = device_memory()
    on_device, pinned = memory.allocate(size), memory.allocate_pinned(size)
    memory.copy(on_device, pinned, size)
    return min(seconds(lambda: memory.copy(pinned, on_device, size)) for _ in range(5))

"""Two process settings that together make a small model about a quarter faster on a CPU."""

import ctypes
import platform

import torch

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


def tune() -> None:
    """Call before torch starts its threads, which inherit the first setting."""
    # A sharp softmax is full of numbers so near zero that the processor handles them in microcode.
    torch.set_flush_denormal(True)
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each large tensor goes back to the kernel when freed, and is faulted in again page by page.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        mallopt(_M_MMAP_MAX, 0)

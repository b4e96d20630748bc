"""Slow work leaves the processor to a tap that wants it."""

import ctypes
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

_LINUX_NICENESS = 15
_WINDOWS_BELOW_NORMAL = -1
_MACOS_UTILITY = 0x11  # a class of service


def background_threads(count: int, name: str) -> ThreadPoolExecutor:
    """They are threads of their own because Linux never lets one have its priority back."""
    return ThreadPoolExecutor(count, name, initializer=give_way)


def give_way() -> None:
    """Lowers this thread's priority."""
    with suppress(OSError, AttributeError):  # the work is only less polite without it
        if sys.platform == "linux":
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _LINUX_NICENESS)
        elif sys.platform == "win32":
            this_thread = ctypes.c_void_p(-2)  # what GetCurrentThread always returns
            ctypes.windll.kernel32.SetThreadPriority(this_thread, _WINDOWS_BELOW_NORMAL)
        elif sys.platform == "darwin":
            ctypes.CDLL(None).pthread_set_qos_class_self_np(_MACOS_UTILITY, 0)

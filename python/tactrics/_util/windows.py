"""What Windows does in its own way. Only code that runs there imports this."""

import ctypes
import locale
import subprocess
import sys
from ctypes import wintypes
from typing import Any

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = wintypes.HANDLE
_SUSPENDED, _KILL_ON_CLOSE, _EXTENDED_LIMITS = 0x4, 0x2000, 9


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (
        ("times", ctypes.c_byte * 16),
        ("flags", wintypes.DWORD),
        ("rest", ctypes.c_byte * 124),
    )


class Job:
    """A program with all its children. They end with `close`, or else with this process."""

    def __init__(self, words: list[str], **options: Any) -> None:
        # It starts suspended, so that it can have no child before it is in the job. A group of its
        # own keeps Ctrl-C from it.
        flags = _SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
        self.child = subprocess.Popen(words, creationflags=flags, **options)
        self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
        process = wintypes.HANDLE(self.child._handle)  # type: ignore[attr-defined]
        limits = _Limits(flags=_KILL_ON_CLOSE)
        size = ctypes.sizeof(limits)
        if not (
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, ctypes.byref(limits), size)
            and _kernel.AssignProcessToJobObject(self._job, process)
        ):
            error = ctypes.WinError(ctypes.get_last_error())
            self.child.kill()
            self.close()
            raise error
        ctypes.WinDLL("ntdll").NtResumeProcess(process)

    def close(self) -> None:
        _kernel.TerminateJobObject(self._job, 1)
        _kernel.CloseHandle(self._job)


def language() -> str:
    """That of the system's menus, as in `de_DE`."""
    return locale.windows_locale.get(_kernel.GetUserDefaultUILanguage(), "")


def lower_priority() -> None:
    this_process = wintypes.HANDLE(-1)
    _kernel.SetPriorityClass(this_process, subprocess.BELOW_NORMAL_PRIORITY_CLASS)

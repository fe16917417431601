"""Starts a program that can write under one folder only: confine.py FOLDER PROGRAM [ARGUMENT ...]

It runs as a plain script, so it imports nothing from the package. It is a launcher because Landlock binds only the
thread that asks and what that starts, and Blender has started threads before it runs any Python. Where the system
refuses to confine, the program runs all the same: the worker tries a write, and says what it found.
"""

import ctypes
import glob
import os
import struct
import sys

# linux/landlock.h. The three calls have the same numbers on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION, _PATH_BENEATH, _NO_NEW_PRIVILEGES = 1, 1, 38
_WRITE_FILE, _REMOVE_OR_MAKE, _REFER, _TRUNCATE = 1 << 1, 0b1_1111_1111 << 4, 1 << 13, 1 << 14
_TCP, _UDP, _SIGNALS = 0b0011, 0b1100, 0b10
# Drawing opens these for writing.
_DEVICES = ("/dev/null", "/dev/zero", "/dev/dri", "/dev/nvidia*", "/dev/kfd", "/dev/dxg")
_SHARED_MEMORY = "/dev/shm"  # Every lock of `multiprocessing` is a file there, and add-ons make them as they import.

_SANDBOX_EXEC = "/usr/bin/sandbox-exec"
_SANDBOX_PROFILE = """
(version 1)
(allow default)
(deny file-write*)
(allow file-write* (subpath (param "FOLDER")) (literal "/dev/null") (literal "/dev/dtracehelper"))
(allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/C/"))
(deny network-outbound (remote ip))
(deny network-bind network-inbound (local ip))
"""  # The second `allow` is the system's own cache, where Metal compiles its shaders.


def _landlock(folder: str) -> None:
    libc = ctypes.CDLL(None)

    def call(*arguments: int | bytes | None) -> int:
        return int(libc.syscall(*(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)))

    version = call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    if version < 2:  # The first forbids moving a file between folders, which installing an extension does.
        return

    def known(*rights_since: tuple[int, int]) -> int:
        return sum(rights for rights, since in rights_since if version >= since)

    writing = known((_WRITE_FILE | _REMOVE_OR_MAKE | _REFER, 2), (_TRUNCATE, 3))
    refused = struct.pack("QQQ", writing, known((_TCP, 4), (_UDP, 10)), known((_SIGNALS, 6)))
    ruleset = call(_CREATE_RULESET, refused, len(refused), 0)
    devices = [path for pattern in _DEVICES for path in glob.glob(pattern)]
    for path, rights in (
        dict.fromkeys(devices, _WRITE_FILE) | dict.fromkeys([folder, *glob.glob(_SHARED_MEMORY)], writing)
    ).items():
        call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, os.open(path, os.O_PATH)), 0)
    libc.prctl(*map(ctypes.c_ulong, (_NO_NEW_PRIVILEGES, 1, 0, 0, 0)))
    call(_RESTRICT_SELF, ruleset, 0)


if sys.platform == "win32":
    import subprocess
    from ctypes import byref, wintypes

    class _MandatoryLabel(ctypes.Structure):
        _fields_ = (("sid", wintypes.LPVOID), ("attributes", wintypes.DWORD))

    _LOW_AND_INHERITED, _LOW_SID = "S:(ML;OICI;NW;;;LW)", "S-1-16-4096"
    _FILE_OBJECT, _LABEL_INFORMATION, _GROUP_INTEGRITY = 1, 0x10, 0x20
    _THIS_PROCESS, _ADJUST_DEFAULT_AND_QUERY, _TOKEN_INTEGRITY_LEVEL = wintypes.HANDLE(-1), 0x88, 25

    def _label_as_low(folder: str) -> bool:
        """A process of low integrity can write only where this label is. What the folder holds inherits it."""
        api, descriptor, label, flag = ctypes.WinDLL("advapi32"), wintypes.LPVOID(), wintypes.LPVOID(), wintypes.BOOL()
        return bool(
            api.ConvertStringSecurityDescriptorToSecurityDescriptorW(_LOW_AND_INHERITED, 1, byref(descriptor), None)
            and api.GetSecurityDescriptorSacl(descriptor, byref(flag), byref(label), byref(flag))
            and not api.SetNamedSecurityInfoW(folder, _FILE_OBJECT, _LABEL_INFORMATION, None, None, None, label)
        )

    def _lower_own_integrity() -> None:
        api, token, sid = ctypes.WinDLL("advapi32"), wintypes.HANDLE(), wintypes.LPVOID()
        api.OpenProcessToken(_THIS_PROCESS, _ADJUST_DEFAULT_AND_QUERY, byref(token))
        api.ConvertStringSidToSidW(_LOW_SID, byref(sid))
        label = _MandatoryLabel(sid, _GROUP_INTEGRITY)
        size = ctypes.sizeof(label) + api.GetLengthSid(sid)
        api.SetTokenInformation(token, _TOKEN_INTEGRITY_LEVEL, byref(label), size)

    def start(folder: str, command: list[str]) -> None:
        if _label_as_low(folder):
            _lower_own_integrity()
        code = subprocess.call(command, stdin=sys.stdin, stdout=sys.stdout, stderr=sys.stderr)
        ctypes.WinDLL("kernel32").ExitProcess(wintypes.UINT(code))  # The code of a crash is too large for sys.exit.

else:

    def start(folder: str, command: list[str]) -> None:
        if sys.platform == "linux":
            _landlock(folder)
        elif os.path.exists(_SANDBOX_EXEC):
            command = [_SANDBOX_EXEC, "-D", f"FOLDER={folder}", "-p", _SANDBOX_PROFILE, *command]
        os.execv(command[0], command)


if __name__ == "__main__":
    try:
        start(sys.argv[1], sys.argv[2:])
    except OSError as error:
        sys.exit(f"witness: {error.strerror}")

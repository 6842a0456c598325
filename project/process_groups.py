"""A process that is stopped together with all that it started, and that Ctrl-C does not reach."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

OWN_GROUP: dict[str, Any]
"""Options for `Popen`."""
if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    OWN_GROUP = {"start_new_session": True}


def kill_group(process: "subprocess.Popen[Any]") -> None:
    """It may have ended already, for which macOS answers "not permitted"."""
    with suppress(OSError):
        if sys.platform == "win32":
            # By its full path, since Windows would look in the current folder first.
            program = rf"{os.environ.get('SYSTEMROOT', 'C:/Windows')}\System32\taskkill.exe"
            subprocess.run([program, "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    with suppress(OSError):
        process.kill()

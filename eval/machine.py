"""What the benchmarks run on, and what whole processes cost there."""

import contextlib
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path


def describe() -> str:
    info = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    name = match[1] if (match := re.search(r"model name\s*: (.+)", info)) else platform.machine()
    features = [flag for flag in ("avx2", "avx512_vnni", "avx512_bf16", "amx_int8") if f" {flag}" in info]
    return f"{os.cpu_count()} cores of {name} ({', '.join(features)})"


def llmdeid(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "llmdeid", *map(str, arguments)]


def run(commands: Sequence[Sequence[str]], inputs: Sequence[Path] = (), **environment: str) -> dict[str, float]:
    """Run commands side by side, each perhaps reading one of `inputs`. Memory is the sum of their peaks."""
    environment = {**os.environ, "LLMDEID_KEY": "a key for the benchmarks alone", **environment}
    with contextlib.ExitStack() as stack:
        log = stack.enter_context(tempfile.TemporaryFile())
        sources = [stack.enter_context(path.open()) for path in inputs] or [None] * len(commands)
        began = time.monotonic()
        processes = [
            subprocess.Popen(command, stdin=source, stdout=log, stderr=log, env=environment)
            for command, source in zip(commands, sources, strict=True)
        ]
        ends = [os.wait4(process.pid, 0) for process in processes]
        wall = time.monotonic() - began
        for process, (_, status, _) in zip(processes, ends, strict=True):
            process.returncode = os.waitstatus_to_exitcode(status)
        if any(process.returncode for process in processes):
            log.seek(0)
            sys.exit(f"{commands[0]} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    return {
        "seconds": round(wall, 2),
        "cpu_seconds": round(sum(usage.ru_utime + usage.ru_stime for _, _, usage in ends), 2),
        "peak_mib": round(sum(usage.ru_maxrss for _, _, usage in ends) / 2 ** (20 if sys.platform == "darwin" else 10)),
    }

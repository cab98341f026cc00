"""The ways to run and time one side of a job: as a whole process, or one request at a time over a pipe."""
import contextlib
import os
import re
import shutil
import signal
import subprocess
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from harness import OBJLENS, SCRATCH

LIMIT_SECONDS = 120
ENVIRONMENT = {**os.environ, "DEBUGINFOD_URLS": "", "OBJLENS_CACHE": str(SCRATCH / "empty"), "OBJLENS_JAVA_OPTS": ""}


class Failure(Exception):
    """A program is missing, failed or hung."""


@dataclass
class Sample:
    seconds: float
    peak_bytes: int | None = None
    allocated_bytes: float | None = None


@dataclass
class Process:
    """A whole process, whose output goes to /dev/null while it is timed."""
    command: list
    stdin: Path | str = os.devnull
    env: dict = field(default_factory=dict)
    summary: str | None = None  # Replaces the job's, for a program that words its answer differently.
    product: Path | None = None  # The file that it writes, which is removed before each run.
    items: int = 1  # The time is divided by this.

    repeats = True

    @contextlib.contextmanager
    def started(self, **streams):
        if not shutil.which(self.command[0]):
            raise Failure("is not installed")
        if self.product:
            self.product.unlink(missing_ok=True)
        # A child's own figure would include this process's memory, which it inherits until it calls exec.
        command = ["/usr/bin/time", "-f", "%M", "-o", SCRATCH / "memory", *self.command]
        with open(self.stdin) as source, open(SCRATCH / "errors", "w") as errors:
            self.start = time.perf_counter()
            child = subprocess.Popen(command, **{"stdin": source, **streams}, stderr=errors, bufsize=0,
                                     env={**ENVIRONMENT, **self.env}, process_group=0)
        watchdog = threading.Timer(LIMIT_SECONDS, os.killpg, [child.pid, signal.SIGKILL])
        watchdog.start()
        try:
            yield child
            child.wait()
            self.end = time.perf_counter()
        finally:
            watchdog.cancel()
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)
        if child.returncode == -signal.SIGKILL:
            raise Failure(f"was stopped after {LIMIT_SECONDS} s")
        if child.returncode:
            lines = (SCRATCH / "errors").read_text(errors="replace").splitlines() or [""]
            raise Failure(f"failed with status {child.returncode} {re.sub(r'/[^ ]*/', '', lines[0])[:80]}".strip())

    def peak_bytes(self):
        return int((SCRATCH / "memory").read_text()) * 1024

    def sample(self):
        with self.started(stdout=subprocess.DEVNULL):
            pass
        return Sample((self.end - self.start) / self.items, self.peak_bytes())

    def answer(self, summary):
        """Runs once, untimed, and returns what a shell command makes of the output."""
        with self.started(stdout=subprocess.PIPE) as child, child.stdout:
            done = subprocess.run(self.summary or summary, shell=True, stdin=child.stdout, capture_output=True, text=True,
                                  env={**os.environ, "LC_ALL": "C", "PRODUCT": str(self.product)})
        return done.stdout.strip()


@dataclass(kw_only=True)
class RoundTrips(Process):
    """Sends the lines of stdin one at a time, each after the reply to the last. The first waits for the start, and is left out."""
    reply_end: bytes  # A regular expression.
    marker: bytes = b""  # Sent after each request, where only its reply shows that the frames have ended.
    statistic: callable

    def sample(self):
        times, complete = [], re.compile(self.reply_end + rb"\Z").search
        with self.started(stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child, child.stdin:
            for line in self.stdin.read_bytes().splitlines(keepends=True):
                request, reply = line + self.marker, b""
                start = time.perf_counter()
                with contextlib.suppress(BrokenPipeError):
                    child.stdin.write(request)
                while not complete(reply[-160:]):
                    if not (more := child.stdout.read(1 << 16)):
                        raise Failure("ended before its last reply")
                    reply += more
                times.append(time.perf_counter() - start)
        child.stdout.close()
        return Sample(self.statistic(times[1:]), self.peak_bytes())


def objlens(*arguments, **options):
    return Process([OBJLENS, *arguments], **options)

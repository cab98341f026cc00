#!/usr/bin/env python3
"""Times `objlens profile` beside perf, on recordings of Debian's python3.11d and of a JVM that compiles Java.

usage: recordings.py [--prepare] [JOB...]

The jobs are gnu, rust, million, deep and memory; all run by default. gnu and rust give perf GNU's addr2line and the
Rust one ($OBJLENS_WORK/bin/gimli-addr2line). --prepare only records, which takes about a minute.
"""
import argparse
import os
import subprocess
import sys
from pathlib import Path

from harness import OBJLENS, ROOT, WORK, header, measure, race

FOLDER = WORK / "profile"
PERF = ["perf", "--buildid-dir", FOLDER / "cache"]
OURS = [OBJLENS, "profile", "--buildid-dir", FOLDER / "cache"]
JOBS = ["gnu", "rust", "million", "deep", "memory"]


def record(name, frequency, command):
    """Returns a recording, which is made once, and its number of samples."""
    data = FOLDER / f"{name}.data"
    if not data.exists():
        (FOLDER / "cache").mkdir(parents=True, exist_ok=True)
        subprocess.run([*PERF, "record", "-q", "-e", "cpu-clock", "-g", "-F", str(frequency), "-o", data, "--", *command],
                       check=True)
    statistics = subprocess.run([*PERF, "report", "--stats", "-i", data], capture_output=True, text=True, check=True)
    return data, int(statistics.stdout.split("SAMPLE events:")[1].split()[0])


def python(name, frequency, seconds):
    return record(name, frequency, ["python3.11d", ROOT / "testdata/profile/live/work.py", str(seconds)])


def javac():
    sources = [path for path in (ROOT / "common/src/main/java").glob("dev/objlens/common/demangle/*.java")]
    libraries = ":".join(map(str, (ROOT / "target/run").glob("*/lib/*.jar")))
    flags = ["-J-XX:+PreserveFramePointer", "-J-XX:+UnlockDiagnosticVMOptions", "-J-XX:+DumpPerfMapAtExit"]
    java = Path((ROOT / "target/run/current").read_text().split("\n")[1])
    return record("deep", 20_000, [java.with_name("javac"), *flags, "-cp", libraries, "-d", FOLDER / "classes", *sources])


def with_lines(job, data, samples):
    path = os.environ["PATH"]
    if job == "rust":
        (FOLDER / "rust").mkdir(exist_ok=True)
        (FOLDER / "rust/addr2line").unlink(missing_ok=True)
        (FOLDER / "rust/addr2line").symlink_to(WORK / "bin/gimli-addr2line")
        path = f"{FOLDER / 'rust'}:{path}"
    peer = [*PERF, "script", "--inline", "-F", "+srcline", "-i", data]
    race(f"`script --lines`, {samples:,} samples", [*OURS, "-f", "script", "--lines", data],
         {f"perf with {job} addr2line": peer}, runs=1 if job == "gnu" else 5, env={"PATH": path})


def symbols_only(data, samples):
    script = {"perf script": [*PERF, "script", "--no-inline", "-i", data]}
    race(f"`script --symbols-only`, {samples:,} samples", [*OURS, "-f", "script", "--symbols-only", data], script)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--prepare", action="store_true")
    parser.add_argument("jobs", nargs="*", default=JOBS)
    options = parser.parse_args()
    if not set(options.jobs) <= set(JOBS):
        sys.exit(f"the jobs are {', '.join(JOBS)}")
    header()
    small, million, deep = python("small", 10_000, 2), python("million", 80_000, 13), javac()
    for job in [] if options.prepare else options.jobs:
        if job in ("gnu", "rust"):
            with_lines(job, *small)
        elif job == "memory":
            for data, samples in (million, deep):
                for form in ("top", "folded", "pprof", "flamegraph"):
                    seconds, memory = measure([*OURS, "-f", form, data])
                    print(f"| `{form}` with inlined calls, {samples:,} samples | {seconds:.3f} s, {memory} MiB | | |")
        else:
            symbols_only(*(million if job == "million" else deep))


if __name__ == "__main__":
    main()

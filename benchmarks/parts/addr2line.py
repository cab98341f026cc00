"""`addr2line` with no index, as a whole process and over a pipe."""
import statistics
from pathlib import Path

from harness import GIMLI, LLVM, OBJLENS, output
from inputs import addresses, corpus, counted
from programs import Process, RoundTrips, objlens
from race import Job

FRAMES_WITH_LINES = "grep -c '^[^ ]*:[1-9]'"
FLAGS = ["-a", "-f", "-i", "-C"]
TOOLS = {"gimli": GIMLI, "llvm-addr2line": LLVM / "llvm-addr2line", "GNU addr2line": "addr2line",
         "eu-addr2line": "eu-addr2line"}
ALL = (1, 1000, 100_000)
BATCHES = {
    "libc.debug": ALL, "python.plain": ALL[1:], "libjvm.plain": ALL, "libjvm.debug": ALL, "vmlinux.plain": ALL,
    "clang.debug": ALL, "rust.debug": ALL[1:], "go.debug": ALL[1:], "arm64.plain": ALL[1:], "ceph.debug": ALL[:2],
    "huge.plain": ALL[::2], "rbd.plain": ALL[2:], "rbd.debug": ALL[2:], "pyarm.debug": ALL[2:],
}


def contenders(file, count):
    """The others take several times as long as gimli, up to minutes."""
    size = file.path.stat().st_size
    if count == 1 and file.name not in ("ceph", "huge"):
        return list(TOOLS)
    if file.name == "libc":
        return ["gimli", "llvm-addr2line", "GNU addr2line"]
    return ["gimli", "llvm-addr2line"] if count == 1 or count == 1000 and size < 1e8 or file.name == "huge" else ["gimli"]


def peers(file, count):
    return {name: Process([TOOLS[name], *FLAGS, "-e", file.path], addresses(file.path, count))
            for name in contenders(file, count)}


def batch(file, count, **options):
    return objlens("addr2line", *FLAGS, "-e", file.path, stdin=addresses(file.path, count), **options)


def stripped_go():
    file = corpus("go.bin")
    requests = addresses(file.path, 100_000)
    peer = Process([Path(output("go", "env", "GOTOOLDIR").strip(), "addr2line"), file.path], requests)
    return Job(file, "100,000 addresses, no inlined calls", objlens("addr2line", "-f", "-e", file.path, stdin=requests),
               {"go tool addr2line": peer}, FRAMES_WITH_LINES)


def as_perf_asks(tool, file, statistic):
    """The marker is not 0, where some peers find the functions that the linker discarded."""
    return RoundTrips([*tool, "-a", "-f", "-i", "-e", file.path], addresses(file.path, 10_000), marker=b"7fffffff0000\n",
                      reply_end=rb"7fffffff0000\n.*\n\?\?:.\n", statistic=statistic)


def peers_over_a_pipe(file, statistic):
    return {name: as_perf_asks([TOOLS[name]], file, statistic) for name in ("gimli", "llvm-addr2line", "GNU addr2line")}


def jobs():
    for name, counts in BATCHES.items():
        file = corpus(name)
        for count in counts:
            yield Job(file, counted(count, "address", "es"), batch(file, count), peers(file, count), FRAMES_WITH_LINES)
    yield stripped_go()
    for file in corpus("python.plain"), corpus("clang.plain"):
        for statistic in statistics.median, statistics.mean:
            yield Job(file, f"Round trip, {statistic.__name__}", as_perf_asks([OBJLENS, "addr2line"], file, statistic),
                      peers_over_a_pipe(file, statistic), FRAMES_WITH_LINES)

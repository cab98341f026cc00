#!/usr/bin/env python3
"""symbolizer.py [JOB...]: times objlens symbolizer beside its peers. The jobs are:

  libjvm, vmlinux   100,000 requests in LLVM and in JSON style
  pipe              one request at a time, through both front ends
  layouts           100,000 requests for split DWARF, a dSYM, a debug map and Rust's standard library
  generate          only build the programs for layouts

RUNS sets how often each command is timed.
"""
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

from harness import CORPUS, LLVM, OBJLENS, WORK, code_addresses, header, race

SCRATCH = WORK / "symbolizer"
PEER = LLVM / "llvm-symbolizer"
RUNS = int(os.environ.get("RUNS", 3))
REQUESTS = 100_000
UNITS, FUNCTIONS = 24, 250


def batch(job, path, addresses, flags=(), peer_path=None):
    requests = SCRATCH / "requests.txt"
    requests.write_text(addresses)
    race(job, [OBJLENS, "symbolizer", *flags, f"--obj={path}"],
         {"llvm-symbolizer": [PEER, *flags, f"--obj={peer_path or path}"]}, requests, RUNS)


def styles(name):
    path = CORPUS / f"{name}.plain"
    addresses = code_addresses(path, REQUESTS)
    for style in "LLVM", "JSON":
        batch(f"{name}, {style} style", path, addresses, [f"--output-style={style}"])


def round_trips(command, requests, ending):
    """Returns the median and mean in microseconds, leaving out the first request, which waits for the start."""
    times = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
                          env={**os.environ, "DEBUGINFOD_URLS": "", "OBJLENS_CACHE": str(SCRATCH)}) as child:
        for request in requests:
            start = time.perf_counter()
            child.stdin.write(request)
            reply = b""
            while not reply.endswith(ending):
                reply += child.stdout.read(1 << 16) or sys.exit(f"{command[0]} ended early")
            times.append((time.perf_counter() - start) * 1e6)
        child.stdin.close()
    return statistics.median(times[1:]), statistics.mean(times[1:])


def pipe():
    path = CORPUS / "python.plain"
    addresses = code_addresses(path, 10_000).split()
    as_perf = ["-afi", "-e", path], [f"{address}\n0\n".encode() for address in addresses], b"0\n??\n??:0\n"
    as_asan = [], [f'CODE "{path}" {address}\n'.encode() for address in addresses], b"\n\n"
    for name, peers, (flags, requests, ending) in (
            ("addr2line", ["addr2line", LLVM / "llvm-addr2line"], as_perf), ("symbolizer", [PEER], as_asan)):
        ours = round_trips([OBJLENS, name, *flags], requests, ending)
        theirs = {Path(peer).name: round_trips([peer, *flags], requests, ending) for peer in peers}
        for index, figure in enumerate(("median", "mean")):
            best = min(theirs, key=lambda peer: theirs[peer][index])
            print(f"| {name} round trip, {figure} | {ours[index]:.0f} µs | {best} {theirs[best][index]:.0f} µs "
                  f"| {theirs[best][index] / ours[index]:.2f}x |", flush=True)


def source(unit):
    """C in which each function inlines a tree of calls, three deep."""
    rng = random.Random(unit)
    lines = ["extern volatile int cell;" if unit else "volatile int cell;"]
    for level in range(3):
        for index in range(20):
            calls = [f"h{level - 1}_{rng.randrange(20)}(x)" for _ in range(2)] if level else ["cell", str(index)]
            lines.append(f"static inline __attribute__((always_inline)) int h{level}_{index}(int x) {{\n"
                         f"  x += {calls[0]};\n  return x ^ {calls[1]};\n}}")
    for index in range(FUNCTIONS):
        body = "".join(f"  x = h2_{rng.randrange(20)}(x);\n" for _ in range(2))
        lines.append(f"int f{unit}_{index}(int x) {{\n{body}  return x;\n}}")
    return "\n".join(lines) + "\n"


def generate():
    def run(tool, *arguments):
        subprocess.run([LLVM / tool, *arguments], cwd=SCRATCH, check=True)

    if (SCRATCH / "bundled.dSYM").exists():
        return
    for unit in range(UNITS):
        (SCRATCH / f"u{unit}.c").write_text(source(unit))
        run("clang", "-g", "-O1", "-c", "-gsplit-dwarf", f"u{unit}.c", "-o", f"e{unit}.o")
        run("clang", "-g", "-O1", "-c", "--target=arm64-apple-macos11", f"u{unit}.c", "-o", f"m{unit}.o")
    run("ld.lld", "-e", "f0_0", "-o", "split", *(f"e{unit}.o" for unit in range(UNITS)))
    for name in "mapped", "bundled":
        run("ld64.lld", "-arch", "arm64", "-platform_version", "macos", "11", "11", "-e", "_f0_0", "-o", name,
            *(f"m{unit}.o" for unit in range(UNITS)))
    run("dsymutil", "bundled")


def layouts():
    generate()
    batch("split DWARF", SCRATCH / "split", code_addresses(SCRATCH / "split", REQUESTS))
    # Mach-O symbols have no sizes.
    table = subprocess.check_output([LLVM / "llvm-nm", SCRATCH / "bundled"], text=True)
    starts = [int(line.split()[0], 16) for line in table.splitlines() if " _f" in line]
    addresses = "".join(f"{address:#x}\n" for address in random.choices(range(min(starts), max(starts), 4), k=REQUESTS))
    batch("Mach-O, dSYM", SCRATCH / "bundled", addresses)
    batch("Mach-O, debug map (peer: dSYM)", SCRATCH / "mapped", addresses, peer_path=SCRATCH / "bundled")
    root = Path(subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip())
    library = next(root.rglob("libstd-*.so"))
    batch("Rust's libstd", library, code_addresses(library, REQUESTS))


SCRATCH.mkdir(parents=True, exist_ok=True)
jobs = sys.argv[1:] or ["libjvm", "vmlinux", "pipe", "layouts"]
if jobs != ["generate"]:
    header()
for name in jobs:
    {"pipe": pipe, "layouts": layouts, "generate": generate}.get(name, lambda: styles(name))()

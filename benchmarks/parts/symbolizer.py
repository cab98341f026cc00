"""`symbolizer` on batches of requests, in each layout of debug data, and over a pipe."""
import random
import statistics

from harness import GIMLI, LLVM, OBJLENS, call, prepared
from inputs import Input, addresses, corpus, counted
from parts.addr2line import FRAMES_WITH_LINES
from programs import Process, RoundTrips, objlens
from race import Job

PEER = LLVM / "llvm-symbolizer"
UNITS, FUNCTIONS = 24, 250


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


def build_layouts(folder):
    def run(tool, *arguments):
        call(LLVM / tool, *arguments, cwd=folder)

    for unit in range(UNITS):
        (folder / f"u{unit}.c").write_text(source(unit))
        run("clang", "-g", "-O1", "-c", "-gsplit-dwarf", f"u{unit}.c", "-o", f"e{unit}.o")
        run("clang", "-g", "-O1", "-c", "--target=arm64-apple-macos11", f"u{unit}.c", "-o", f"m{unit}.o")
    run("ld.lld", "-e", "f0_0", "-o", "split", *(f"e{unit}.o" for unit in range(UNITS)))
    for name in "mapped", "bundled":
        run("ld64.lld", "-arch", "arm64", "-platform_version", "macos", "11", "11", "-e", "_f0_0", "-o", name,
            *(f"m{unit}.o" for unit in range(UNITS)))
    run("dsymutil", "bundled")


def batch(file, count, style="LLVM", peer_path=None, with_gimli=True):
    requests, flag = addresses(file.path, count), f"--output-style={style}"
    peers = {"llvm-symbolizer": Process([PEER, flag, f"--obj={peer_path or file.path}"], requests)}
    if with_gimli and style == "LLVM":
        peers["gimli"] = Process([GIMLI, "--llvm", "-f", "-i", "-C", "-e", file.path], requests)
    summary = FRAMES_WITH_LINES if style == "LLVM" else """grep -o '"Line":[1-9]' | wc -l"""
    return Job(file, f"{counted(count, 'request')}, {style} style",
               objlens("symbolizer", flag, f"--obj={file.path}", stdin=requests), peers, summary)


def round_trips(file, statistic):
    def ask(*tool):
        return RoundTrips([*tool, f"--obj={file.path}"], addresses(file.path, 10_000), reply_end=b"\n\n", statistic=statistic)

    return Job(file, f"Round trip, {statistic.__name__}", ask(OBJLENS, "symbolizer"), {"llvm-symbolizer": ask(PEER)},
               FRAMES_WITH_LINES)


def jobs():
    yield batch(corpus("libjvm.plain"), 100_000)
    yield batch(corpus("vmlinux.plain"), 100_000, "JSON")
    folder = prepared("symbolizer", build_layouts)
    for label, name, peer_name in (("Generated C, split DWARF", "split", "split"), ("Generated C, dSYM", "bundled", "bundled"),
                                   ("Generated C, debug map (the peer reads the dSYM)", "mapped", "bundled")):
        yield batch(Input("layouts", label, [folder / name]), 100_000, peer_path=folder / peer_name, with_gimli=False)
    yield batch(corpus("clang.debug"), 1)
    yield batch(corpus("clang.debug"), 100_000)
    yield batch(corpus("rust.debug"), 100_000, "JSON")
    yield batch(corpus("arm64.debug"), 1000)
    for file in corpus("python.plain"), corpus("rust.plain"):
        yield round_trips(file, statistics.median)
        yield round_trips(file, statistics.mean)

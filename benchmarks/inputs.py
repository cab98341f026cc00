"""The inputs that several parts share, and the record of which inputs objlens was tuned on."""
import functools
import os
import random
import re
from dataclasses import dataclass

from harness import LLVM, ROOT, WORK, call, output, prepared_text

# Whoever profiles a command on another input, and changes the code for it, adds that input here.
TUNED_ON = {
    "libc", "python", "libjvm", "vmlinux", "libclang-cpp", "libLLVM", "layouts", "python recording", "javac recording",
    "x86-64 stack maps", "linked blobs", "generated overflows", "generated types", "libstdc++ types", "python312",
    "asan report", "server log", "python3 stacks", "python3-large stacks", "g++ stacks",
    "clang recording", "go recording", "googletest heap", "llvm heap",
}
# These were tuned on for some parts only.
LOOKUPS = {"addr2line", "symbolizer", "index", "java-api"}
TUNED_ON_FOR = {"arm64": LOOKUPS, "clang": LOOKUPS, "ceph": LOOKUPS | {"readobj"}, "rust": LOOKUPS,
                "go": {"addr2line", "build-id"}}


@dataclass
class Input:
    """What a job reads: its name in TUNED_ON, its words in the table, and its files."""
    name: str
    label: str
    paths: list

    @property
    def path(self):
        return self.paths[0]

    def is_tuned_on(self, part):
        return self.name in TUNED_ON or part in TUNED_ON_FOR.get(self.name, ())


def sized(name, label, *paths):
    size = sum(path.stat().st_size for path in paths)
    unit, scale = next(step for step in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3), ("B", 1)) if size >= step[1])
    return Input(name, f"{label}, {size / scale:.{1 if size < 10 * scale else 0}f} {unit}", list(paths))


@functools.cache
def corpus(file):
    """Returns a file of get-corpus, such as libc.debug."""
    name = file.partition(".")[0]
    call(ROOT / "benchmarks/get-corpus", name)
    return sized(name, file, WORK / "corpus" / file)


@functools.cache
def functions(path):
    """Returns the sorted starts and sizes. A Mach-O symbol has no size, and reaches to the next."""
    rows = [line.split() for line in output(LLVM / "llvm-nm", "-S", "--defined-only", path).splitlines()]
    found = sorted({(int(row[0], 16), int(row[1], 16)) for row in rows if len(row) == 4 and row[2] in "tTW"})
    if any(size for _, size in found):
        return found
    return [(start, end - start) for (start, _), (end, _) in zip(found[1:], found[2:])]


def addresses(path, count):
    """Returns a file of random addresses, spread evenly over the bytes of a binary's functions.

    The cost of a single address depends on where it lies, so that one is the median of many.
    """
    if path.parent == WORK / "corpus":
        path = path.with_suffix(".plain")

    def choose():
        rng = random.Random(count)
        chosen = rng.choices(functions(path), weights=[size for _, size in functions(path)], k=max(count, 1000))
        found = [start + rng.randrange(size) for start, size in chosen]
        return "".join(f"{address:#x}\n" for address in (sorted(found)[500:501] if count == 1 else found[:count]))

    return prepared_text(f"addresses/{path.name}-{count}", choose)


def mangled_names(binary):
    """Returns a file of the mangled names among a binary's symbols and in its .debug_str, each once, shuffled."""

    def extract():
        text = output("nm", "-j", binary) + output("nm", "-jD", binary)
        if ".debug_str" in output("readelf", "-SW", binary):
            text += output(LLVM / "llvm-objcopy", "--only-section=.debug_str", "--dump-section=.debug_str=/dev/stdout",
                           binary, os.devnull)
        names = sorted(set(re.findall(r"^_[ZR][\w$.]+", text.replace("\0", "\n"), re.MULTILINE | re.ASCII)))
        random.Random(1).shuffle(names)
        return "".join(f"{name}\n" for name in names)

    return prepared_text(f"names/{binary.name}", extract)


def count_lines(path):
    return path.read_bytes().count(b"\n")


def counted(count, noun, plural="s"):
    return f"{count:,} {noun}{plural * (count != 1)}"

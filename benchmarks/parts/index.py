"""Making an index and answering from it, beside LLVM's GSYM files and the tools that read DWARF."""
from harness import LLVM, SCRATCH, call, prepared, prepared_text
from inputs import addresses, corpus, counted
from parts import addr2line
from programs import Process, objlens
from race import Job

GSYMUTIL = LLVM / "llvm-gsymutil"


def convert(file, gsym):
    return [GSYMUTIL, "--quiet", "--convert", file.path, "-o", gsym]


def making(file):
    index, gsym = SCRATCH / "made.objlens", SCRATCH / "made.gsym"
    return Job(file, "Making it", objlens("index", "-o", index, file.path, product=index),
               {"llvm-gsymutil": Process(convert(file, gsym), product=gsym)})


def lookups(file, count):
    gsym = prepared(f"gsym/{file.path.name}", lambda folder: call(*convert(file, folder / "gsym"), capture_output=True)) / "gsym"
    # llvm-gsymutil wants the file's name on every line.
    requests = prepared_text(f"gsym/{file.path.name}-{count}",
                             lambda: addresses(file.path, count).read_text().replace("\n", f" {gsym}\n"))
    peers = {"llvm-gsymutil": Process([GSYMUTIL, "--addresses-from-stdin"], requests, summary="grep -c ' @ .*:[1-9]'")}
    cache = {"OBJLENS_CACHE": str(SCRATCH / "indexes")}
    return Job(file, counted(count, "address", "es"), addr2line.batch(file, count, env=cache), peers,
               addr2line.FRAMES_WITH_LINES, setup=objlens("index", file.path, env=cache))


def jobs():
    for name, counts in (("libjvm.debug", (1, 100_000)), ("vmlinux.plain", (100_000,)), ("clang.debug", (100_000,)),
                         ("arm64.debug", (1000, 100_000))):
        yield making(corpus(name))
        for count in counts:
            yield lookups(corpus(name), count)

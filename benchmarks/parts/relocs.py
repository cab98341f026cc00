"""`relocs` beside a shell pipeline that only counts a log's errors, and tools that only list a file's relocations."""
import subprocess

from harness import LLVM, ROOT, call, output, prepared
from inputs import sized
from programs import Process, objlens
from race import Job

# Counts by source section and type. Without back-references and in the C locale, sed is at its fastest.
PIPELINE = r"""grep -F 'out of range' "$0" |
    sed -e 's/ out of range.*//' -e 's/^[^ ]* error: [^:]*:(//' -e 's/^function .*: \././' -e 's/\._Z[^ ]*//' \
        -e 's/+0x[^ ]*//' | sort | uniq -c"""
TOTAL = "awk '/relocation overflows in/ {print $1}' | tr -d ,"


def generate(folder):
    call(ROOT / "testdata/overflows/generate.py", folder, "--count", "95000")
    (folder / "x86_64/lld-x10.log").write_bytes((folder / "x86_64/lld.log").read_bytes() * 10)


def link_far_apart(folder):
    """Links all of libstdc++ with its data out of the code's reach, which must fail."""
    with open(folder / "lld.log", "w") as log:
        subprocess.run([LLVM / "ld.lld", "--error-limit=0", "--unresolved-symbols=ignore-all", "--defsym=__dso_handle=0",
                        "-Ttext=0x400000", "--section-start=.rodata=0x200000000", "-Tdata=0x300000000", "--whole-archive",
                        output("g++", "-print-file-name=libstdc++.a").strip()], cwd=folder, stderr=log)


def generated_log(name="lld.log", count=95_000):
    return sized("generated overflows", f"Log of {count:,} generated errors", prepared("overflows", generate) / "x86_64" / name)


def pipeline(log):
    return {"grep, sed, sort, uniq": Process(["sh", "-c", PIPELINE, log.path], env={"LC_ALL": "C"},
                                             summary="awk '{total += $1} END {print total}'")}


def from_log(log, title="Grouping", *flags):
    return Job(log, title, objlens("relocs", *flags, log.path), pipeline(log), TOTAL)


def from_file(file, peers):
    return Job(file, "Recomputing; the peer only lists", objlens("relocs", file.path),
               {name: Process([tool, "-r", file.path]) for name, tool in peers.items()})


def jobs():
    log = generated_log()
    yield from_log(log)
    yield from_log(log, "With `--map`", "--map", log.path.with_suffix(".map"))
    yield from_log(generated_log("lld-x10.log", 950_000))
    yield from_log(sized("libstdc++ link", "Log of linking libstdc++", prepared("far-link", link_far_apart) / "lld.log"))
    listers = {"llvm-readelf -r": LLVM / "llvm-readelf", "eu-readelf -r": "eu-readelf"}
    yield from_file(sized("generated overflows", "The generated link's output", log.path.with_name("relocs.elf")), listers)

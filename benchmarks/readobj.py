#!/usr/bin/env python3
"""Times readobj beside llvm-readobj, GNU readelf and eu-readelf on the corpus.

Usage: benchmarks/readobj.py [JOB...]
"""
import sys

from harness import CORPUS, LLVM, OBJLENS, header, race

VMLINUX = CORPUS / "vmlinux.bin"
LIBJVM = CORPUS / "libjvm.plain"
LIBCLANG = LLVM.parent / "lib/libclang-cpp.so.22.1"


def against_llvm(title, *arguments, runs=3):
    return lambda: race(title, [OBJLENS, "readobj", *arguments],
                        {"llvm-readobj": [LLVM / "llvm-readobj", *arguments]}, runs=runs)


def against(peer, flags):
    return lambda: race("vmlinux, `-r`", [OBJLENS, "readobj", "-r", VMLINUX], {peer: [peer, flags, VMLINUX]})


JOBS = {
    "relocations": against_llvm("vmlinux, `-s -r`", "-s", "-r", VMLINUX),
    "readelf": against("readelf", "-rW"),
    "eu-readelf": against("eu-readelf", "-r"),
    "json": against_llvm("vmlinux, `-r` as JSON", "-r", "--elf-output-style=JSON", VMLINUX),
    "hex": against_llvm("vmlinux, `-x .text`", "-x", ".text", VMLINUX),
    "strings": against_llvm("libjvm, `-p .debug_str`", "-p", ".debug_str", LIBJVM),
    "symbols": against_llvm("vmlinux, `-s`", "-s", VMLINUX, runs=5),
    "demangle": against_llvm("libclang-cpp, `-C --dyn-symbols -r`", "-C", "--dyn-symbols", "-r", LIBCLANG),
    "small": against_llvm("libc, `-h --needed-libs`", "-h", "--needed-libs", CORPUS / "libc.bin", runs=9),
}

header()
for job in sys.argv[1:] or JOBS:
    JOBS[job]()

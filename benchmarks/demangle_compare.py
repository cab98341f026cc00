#!/usr/bin/env python3
"""Counts the names that `objlens demangle` spells otherwise than c++filt and llvm-cxxfilt.

Usage: benchmarks/demangle_compare.py [BINARY...]
"""
import sys
from pathlib import Path

from harness import LLVM, OBJLENS, output
from inputs import corpus, mangled_names
from parts.demangle import PEERS


def demangled(names, *command):
    return output(*command, input=names.read_text()).splitlines()


def default_binaries():
    rust = Path(output("rustc", "--print", "sysroot").strip(), "lib")
    return [corpus("libjvm.plain").path, Path(output("g++", "-print-file-name=libstdc++.a").strip()),
            Path("/usr/lib/x86_64-linux-gnu/libLLVM.so.22.1"), LLVM / "../lib/libclang-cpp.so.22.1",
            *rust.glob("libLLVM.so.*"), *rust.glob("librustc_driver-*.so")]


def agreement(binaries):
    print("| Names from | Names | c++filt reads | Differ | llvm-cxxfilt reads | Differ | objlens reads |")
    print("|---" * 7 + "|")
    for binary in binaries:
        path = mangled_names(binary)
        names = path.read_text().splitlines()
        cells = [len(names)]
        for peer, flag in ((PEERS["c++filt"], "-i"), (PEERS["llvm-cxxfilt"], "--spelling=llvm")):
            theirs = demangled(path, *peer)
            ours = demangled(path, OBJLENS, "demangle", flag)
            read = [(t, o) for name, t, o in zip(names, theirs, ours, strict=True) if t != name]
            cells += [len(read), sum(t != o for t, o in read)]
            if flag == "-i":
                ours_read = sum(name != o for name, o in zip(names, ours))
        print(f"| {binary.name} | " + " | ".join(f"{cell:,}" for cell in [*cells, ours_read]) + " |", flush=True)


agreement([Path(argument) for argument in sys.argv[1:]] or default_binaries())

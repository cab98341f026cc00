#!/usr/bin/env python3
"""Compares `objlens demangle` with c++filt and llvm-cxxfilt.

  demangle.py agreement [BINARY...]   how many names come out identical
  demangle.py speed [BINARY...]       time and memory as a filter

The names are a binary's symbols and the strings of its .debug_str. They are kept in $OBJLENS_WORK/names.
"""
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import CORPUS, LLVM, OBJLENS, WORK, header, race

# Without -r, c++filt skips names of more than 1,024 characters.
GNU = ["c++filt", "-r"]
CXXFILT = [LLVM / "llvm-cxxfilt"]


def output(*command, stdin=os.devnull):
    with open(stdin) as source:
        return subprocess.run(command, stdin=source, capture_output=True, check=True).stdout


def default_binaries():
    rust = Path(output("rustc", "--print", "sysroot").decode().strip(), "lib")
    return [CORPUS / "libjvm.plain", Path(output("g++", "-print-file-name=libstdc++.a").decode().strip()),
            Path("/usr/lib/x86_64-linux-gnu/libLLVM.so.22.1"), LLVM / "../lib/libclang-cpp.so.22.1",
            *rust.glob("libLLVM.so.*"), *rust.glob("librustc_driver-*.so")]


def names_of(binary):
    """Returns a file of the binary's mangled names, each once, shuffled."""
    path = WORK / "names" / f"{binary.name}.txt"
    if not path.exists():
        text = output("nm", "-j", binary) + output("nm", "-jD", binary)
        if b".debug_str" in output("readelf", "-SW", binary):
            text += output(LLVM / "llvm-objcopy", "--dump-section=.debug_str=/dev/stdout", binary, os.devnull)
        names = sorted(set(re.findall(rb"^_[ZR][\w$.]+", text.replace(b"\0", b"\n"), re.MULTILINE)))
        random.Random(1).shuffle(names)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"".join(name + b"\n" for name in names))
    return path


def agreement(binaries):
    print("| Names from | Names | c++filt reads | Differ | llvm-cxxfilt reads | Differ | objlens reads |")
    print("|---" * 7 + "|")
    for binary in binaries:
        path = names_of(binary)
        names = path.read_bytes().splitlines()
        cells = [len(names)]
        # With -i, c++filt leaves out Rust's hashes, as objlens always does.
        for peer, flag in ((GNU + ["-i"], "-i"), (CXXFILT, "--spelling=llvm")):
            theirs = output(*peer, stdin=path).splitlines()
            ours = output(OBJLENS, "demangle", flag, stdin=path).splitlines()
            read = [(t, o) for name, t, o in zip(names, theirs, ours, strict=True) if t != name]
            cells += [len(read), sum(t != o for t, o in read)]
            if flag == "-i":
                ours_read = sum(name != o for name, o in zip(names, ours))
        print(f"| {binary.name} | " + " | ".join(f"{cell:,}" for cell in [*cells, ours_read]) + " |", flush=True)


def speed(binaries):
    header()
    ours, peers = [OBJLENS, "demangle", "-i"], {"c++filt": GNU + ["-i"], "llvm-cxxfilt": CXXFILT}
    race("1 name", [*ours, "_Z1fv"], {name: [*command, "_Z1fv"] for name, command in peers.items()})
    for binary in binaries:
        path = names_of(binary)
        race(f"{binary.name}, {len(path.read_bytes().splitlines()):,} names", ours, peers, stdin=path)
    with tempfile.NamedTemporaryFile() as joined:
        text = b"".join(names_of(binary).read_bytes() for binary in binaries)
        Path(joined.name).write_bytes(text)
        race(f"All of these, {len(text.splitlines()):,} names", ours, peers, stdin=joined.name)


if __name__ == "__main__":
    job = {"agreement": agreement, "speed": speed}.get(sys.argv[1] if len(sys.argv) > 1 else "")
    if not job:
        sys.exit(__doc__)
    job([Path(argument) for argument in sys.argv[2:]] or default_binaries())

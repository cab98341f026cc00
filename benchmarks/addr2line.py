#!/usr/bin/env python3
"""addr2line.py lookups|index [FILE...]: times `addr2line -a -f -i -C` as a whole process, beside its peers.

  lookups   1, 1,000 and 100,000 fresh addresses, with no index
  index     making an index and using it, beside llvm-gsymutil as well

Files are named as in the corpus (benchmarks/get-corpus); the Rust addr2line comes from benchmarks/build-gimli.
"""
import os
import subprocess
import sys
import tempfile

from harness import CORPUS, LLVM, OBJLENS, WORK, code_addresses, header, race

FILES = {"lookups": ["libc.debug", "python.plain", "libjvm.plain", "libjvm.debug", "vmlinux.plain"],
         "index": ["libjvm.plain", "libjvm.debug", "vmlinux.plain"]}


def peers(path, count):
    """GNU and elfutils take minutes on large batches, so they run only where they can win."""
    found = {"gimli": WORK / "bin/gimli-addr2line", "llvm": LLVM / "llvm-addr2line"}
    if count == 1 or path.stat().st_size < 20 << 20:
        found["GNU"] = "addr2line"
    if count == 1:
        found["elfutils"] = "eu-addr2line"
    return {name: [tool, "-a", "-f", "-i", "-C", "-e", path] for name, tool in found.items()}


def lookups(path, count, scratch, env=None):
    with open(f"{scratch}/addresses", "w") as out:
        out.write(code_addresses(path, count))
    ours = [OBJLENS, "addr2line", "-a", "-f", "-i", "-C", "-e", path]
    race(f"{path.name}, {count:,}", ours, peers(path, count), f"{scratch}/addresses", env=env)
    return ours


def index(path, scratch):
    env = {"OBJLENS_CACHE": scratch}
    gsym, gsymutil = f"{scratch}/gsym", LLVM / "llvm-gsymutil"
    race(f"{path.name}, making it", [OBJLENS, "index", path],
         {"gsymutil": [gsymutil, "--quiet", "--convert", path, "-o", gsym]}, env=env)
    lookups(path, 1, scratch, env)
    ours = lookups(path, 100_000, scratch, env)
    # llvm-gsymutil wants the file's name on every line, and addr2line ignores what follows an address.
    with open(f"{scratch}/addresses", "w") as out:
        out.write(code_addresses(path, 100_000).replace("\n", f" {gsym}\n"))
    race(f"{path.name}, 100,000", ours, {"gsymutil": [gsymutil, "--addresses-from-stdin"]}, f"{scratch}/addresses", env=env)
    size = sum(entry.stat().st_size for entry in os.scandir(f"{scratch}/index"))
    print(f"| {path.name}, size | {size / 1e6:.1f} MB | gsymutil {os.path.getsize(gsym) / 1e6:.1f} MB | |")


if len(sys.argv) < 2 or sys.argv[1] not in FILES:
    sys.exit(__doc__)
header()
for name in sys.argv[2:] or FILES[sys.argv[1]]:
    subprocess.run(["cat", CORPUS / name], stdout=subprocess.DEVNULL, check=True)
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1] == "index":
            index(CORPUS / name, folder)
        else:
            for addresses in (1, 1000, 100_000):
                lookups(CORPUS / name, addresses, folder)

#!/usr/bin/env python3
"""Times `objlens readobj --stackmap` and `objlens stackmap` beside llvm-readobj.

usage: stackmap.py [--records N] [--prepare]

The input is one table of N records (a million by default). llc compiles 2,000 of them, which are then repeated, each
copy with functions and symbols of its own. --prepare only builds the input.
"""
import argparse
import struct
import subprocess

from harness import LLVM, OBJLENS, ROOT, WORK, header, race

COMPILED = 2000


def build(folder, records):
    folder.mkdir(parents=True, exist_ok=True)

    def run(*command):
        subprocess.run(command, cwd=folder, check=True)

    run(ROOT / "testdata/stackmaps/generate", ".", "--target=x86_64-elf", f"--records={COMPILED}")
    run(LLVM / "llvm-objcopy", "--dump-section", ".llvm_stackmaps=table", "x86_64-elf/a.o")
    table = (folder / "table").read_bytes()
    functions, constants = struct.unpack_from("<II", table, 4)
    pool = 16 + 24 * functions
    copies = max(records // COMPILED, 1)
    entries = list(struct.iter_unpack("<qqq", table[16:pool])) * copies
    with open(folder / "big.s", "w") as out:
        for i in range(len(entries)):
            out.write(f".globl f{i}\n.type f{i},@function\nf{i}: ret\n")
        # Room for the last function's instruction offsets.
        out.write('.skip 4096\n.section .llvm_stackmaps,"a"\n.p2align 3\n')
        out.write(f".long 3, {len(entries)}, {constants}, {COMPILED * copies}\n")
        for i, (_, frame, count) in enumerate(entries):
            out.write(f".quad f{i}, {frame}, {count}\n")
        out.write(f'.incbin "table", {pool}, {8 * constants}\n')
        out.write(f'.incbin "table", {pool + 8 * constants}\n' * copies)
    run(LLVM / "llvm-mc", "-triple=x86_64-linux-gnu", "-filetype=obj", "big.s", "-o", "big.o")
    (folder / "big.s").unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--prepare", action="store_true")
    options = parser.parse_args()
    folder = WORK / f"stackmap-{options.records}"
    big = folder / "big.o"
    if not big.exists():
        build(folder, options.records)
    if options.prepare:
        return
    header()
    for job, file in ((f"{options.records:,} records", big), ("8 records", ROOT / "testdata/stackmaps/generated/x86_64-elf/a.o")):
        peers = {"llvm-readobj": [LLVM / "llvm-readobj", "--stackmap", file]}
        for command in ("readobj --stackmap", "stackmap --statepoints"):
            race(f"`{command}`, {job}", [OBJLENS, *command.split(), file], peers)


if __name__ == "__main__":
    main()

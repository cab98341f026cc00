"""`readobj --stackmap` and `stackmap --statepoints`."""
import struct

from harness import LLVM, ROOT, call, prepared
from inputs import sized
from programs import Process, objlens
from race import Job

COMPILED = 2000


def build(folder, machine, records, seed):
    """Repeats the records that llc compiles, each copy with functions and symbols of its own."""

    def run(*command):
        call(*command, cwd=folder)

    run(ROOT / "testdata/stackmaps/generate", ".", f"--target={machine}-elf", f"--records={COMPILED}", f"--seed={seed}")
    run(LLVM / "llvm-objcopy", "--dump-section", ".llvm_stackmaps=table", f"{machine}-elf/a.o")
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
    run(LLVM / "llvm-mc", f"-triple={machine}-linux-gnu", "-filetype=obj", "big.s", "-o", "big.o")
    (folder / "big.s").unlink()


def table(name, machine, records, seed):
    folder = prepared(f"stackmap-{records}", lambda folder: build(folder, machine, records, seed))
    return sized(f"{name} stack maps", f"{records:,} generated records, {name}", folder / "big.o")


def jobs():
    small = sized("x86-64 stack maps", "8 generated records, x86-64", ROOT / "testdata/stackmaps/generated/x86_64-elf/a.o")
    for file in small, table("x86-64", "x86_64", 1_000_000, 1), table("AArch64", "aarch64", 400_000, 2):
        peers = {"llvm-readobj": Process([LLVM / "llvm-readobj", "--stackmap", file.path])}
        yield Job(file, "`readobj --stackmap`", objlens("readobj", "--stackmap", file.path), peers, "cksum")
        ours = objlens("stackmap", "--statepoints", file.path, summary="grep -c '^  0x.* id '")
        yield Job(file, "`stackmap --statepoints`", ours, peers, "grep -c 'Record ID'")

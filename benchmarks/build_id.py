#!/usr/bin/env python3
"""Times `objlens build-id verify` beside tools that only hash the same file.

usage: build_id.py [--prepare] [CASE...]     cases: sha1 fast blake3 sha256 bfd small huge

The files are linked on first use, under $OBJLENS_WORK/build-id: 1 GiB for each case and 5 GiB for `huge`.
--prepare only links them. Needs lld-14, lld-22, mold, binutils, openssl, xxhash and b3sum.
"""
import random
import subprocess
import sys

from harness import LLVM, OBJLENS, ROOT, WORK, header, race

FOLDER = WORK / "build-id"
SHA1_PEERS = [["openssl", "sha1"], ["sha1sum"]]
# Case: (title, linker, style, size in GiB, peers)
CASES = {
    "sha1": ("1 GiB, SHA-1 tree (lld 14)", "ld.lld-14", "sha1", 1, SHA1_PEERS),
    "fast": ("1 GiB, XXH3 tree (lld 22)", LLVM / "ld.lld", "fast", 1, [["xxhsum", "-H3"]]),
    "blake3": ("1 GiB, BLAKE3 tree (lld 22)", LLVM / "ld.lld", "sha1", 1, [["b3sum"]]),
    "sha256": ("1 GiB, SHA-256 tree (mold 1.10)", "mold", "sha256", 1, [["openssl", "sha256"]]),
    "bfd": ("1 GiB, flat SHA-1 (GNU ld)", "ld.bfd", "sha1", 1, SHA1_PEERS[:1]),
    "small": ("1 MiB, BLAKE3 tree (lld 22)", LLVM / "ld.lld", "sha1", 0, [["b3sum"]]),
    "huge": ("5 GiB, BLAKE3 tree (lld 22), 128 MiB heap", LLVM / "ld.lld", "sha1", 5, [["b3sum"]]),
}


def linked(case):
    """Returns the case's file, whose bulk is one object of 64 MiB given to the linker many times."""
    _, linker, style, gibibytes, _ = CASES[case]
    if not (FOLDER / case).exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        (FOLDER / "blob").write_bytes(random.Random(1).randbytes((64 if gibibytes else 1) << 20))
        subprocess.run(["as", "-o", "blob.o"], input=b'.section .bulk\n.incbin "blob"\n', cwd=FOLDER, check=True)
        subprocess.run(["as", "-o", "start.o", ROOT / "testdata/buildid/start.s"], cwd=FOLDER, check=True)
        inputs = ["start.o"] + ["blob.o"] * max(1, 16 * gibibytes)
        subprocess.run([linker, f"--build-id={style}", *inputs, "-o", case], cwd=FOLDER, check=True)
    return FOLDER / case


def main():
    files = {case: linked(case) for case in [word for word in sys.argv[1:] if word != "--prepare"] or CASES}
    if "--prepare" in sys.argv:
        return
    header()
    for case, file in files.items():
        title, *_, peers = CASES[case]
        heap = {"OBJLENS_JAVA_OPTS": "-Xmx128m"} if case == "huge" else None
        for peer in peers:
            ours = [OBJLENS, "build-id", "verify", "--strict", file]
            race(title, ours, {" ".join(peer): [*peer, file]}, runs=3 if heap else 5, env=heap)


if __name__ == "__main__":
    main()

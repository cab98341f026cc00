"""`build-id verify` beside tools that only hash the file with the same function, and `build-id show`."""
import random

from harness import LLVM, ROOT, call, prepared
from inputs import corpus, sized
from programs import Process, objlens
from race import Job

SHA1 = ["openssl sha1", "sha1sum"]
# The recipe, its linker and style, and the peers.
RECIPES = [
    ("lld-sha1", "ld.lld-14", "sha1", SHA1),
    ("lld-xxh3", LLVM / "ld.lld", "fast", ["xxhsum -H3"]),
    ("lld-blake3", LLVM / "ld.lld", "sha1", ["b3sum"]),
    ("mold-sha256", "mold", "sha256", ["openssl sha256"]),
    ("bfd-sha1", "ld.bfd", "sha1", SHA1),
]


def linked(recipe, linker, style):
    """Returns a file of 1 GiB, whose bulk is one object given to the linker many times."""

    def build(folder):
        (folder / "blob").write_bytes(random.Random(1).randbytes(64 << 20))
        call("as", "-o", "blob.o", input=b'.section .bulk\n.incbin "blob"\n', cwd=folder)
        call("as", "-o", "start.o", ROOT / "testdata/buildid/start.s", cwd=folder)
        call(linker, f"--build-id={style}", "start.o", *["blob.o"] * 16, "-o", "linked", cwd=folder)
        for blob in folder.glob("blob*"):
            blob.unlink()

    return sized("linked blobs", "Random data", prepared(f"build-id/{recipe}", build) / "linked")


def hashers(file, peers):
    return {peer: Process([*peer.split(), file.path]) for peer in peers}


def verify(file, recipe, peers):
    # With --strict, the status says that the id was reproduced.
    return Job(file, f"`verify`, {recipe}", objlens("build-id", "verify", "--strict", file.path), hashers(file, peers))


def jobs():
    for recipe, linker, style, peers in RECIPES:
        yield verify(linked(recipe, linker, style), recipe, peers)
    yield verify(corpus("clang.plain"), "lld-blake3", ["b3sum"])
    yield verify(corpus("go.debug"), "Go's SHA-256", ["openssl sha256"])
    yield verify(corpus("huge.plain"), "lld-blake3", ["b3sum"])
    file = corpus("arm64.bin")
    yield Job(file, "`show`", objlens("build-id", "show", file.path),
              {peer: Process([peer, "-n", file.path]) for peer in ("readelf", "eu-readelf")}, "grep -oE '[0-9a-f]{40}'")

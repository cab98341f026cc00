"""`backtrace` on crash reports and long logs."""
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import LLVM, ROOT, SCRATCH, call, output, prepared, prepared_text
from inputs import Input, addresses, corpus, sized
from programs import Process, objlens
from race import Job

FIXTURES = ROOT / "testdata/backtrace"
FRAMES_PER_STACK = 25
# asan_symbolize prints a frame's address again for every inlined call, so addresses are counted once.
NAMED_FRAMES = r"grep -E '#[0-9]+ 0x[0-9a-f]+ in [^?]' | awk '{print $2}' | sort -u | wc -l"


def unpacked(name: str, package: str, pattern: str) -> Path:
    """Returns the one file of a Debian package that matches a pattern."""
    def fetch(folder: Path) -> None:
        call("apt-get", "-qq", "-o", "APT::Sandbox::User=root", "download", package, cwd=folder)
        call(f"dpkg-deb --fsys-tarfile *.deb | tar -xO --wildcards '{pattern}' >file && rm *.deb", shell=True,
             cwd=folder)

    return prepared(f"backtrace/{name}", fetch) / "file"


def asan_symbolize(log: Path) -> Process:
    script = unpacked("asan_symbolize", "clang-tools-22", "*/llvm-22/bin/asan_symbolize")
    # The script never waits for its llvm-symbolizer, so the memory that is measured is only the script's own.
    return Process([sys.executable, script, "--demangle"], log, {"LLVM_SYMBOLIZER_PATH": str(LLVM / "llvm-symbolizer")})


def decode_stacktrace(vmlinux: Path, oops: Path) -> Process:
    def extract(folder: Path) -> None:
        source = unpacked("linux-source", "linux-source-6.1", "*/linux-source-6.1.tar.xz")
        call("tar", "-xJf", source, "--strip-components=2", "--wildcards", "*/scripts/decode_stacktrace.sh", cwd=folder)

    script = prepared("backtrace/decode_stacktrace", extract) / "decode_stacktrace.sh"
    return Process(["bash", script, vmlinux], oops)


def sanitizer_log(name: str, count: int) -> Input:
    """Stacks of random places in a binary's functions, as AddressSanitizer prints them."""
    binary = corpus(f"{name}.plain").path

    def write() -> str:
        build_id = re.findall(r"Build ID: (\w+)", output("readelf", "-n", binary))[0]
        offsets = [int(line, 16) for line in addresses(binary, count).read_text().split()]
        return "".join(
            "\nDirect leak of 64 byte(s) in 1 object(s) allocated from:\n" * (index % FRAMES_PER_STACK == 0)
            + f"    #{index % FRAMES_PER_STACK} {0x7f0000000000 + offset:#x}  ({binary}+{offset:#x})"
            + f" (BuildId: {build_id})\n"
            for index, offset in enumerate(offsets))

    return Input(name, corpus(f"{name}.plain").label, [prepared_text(f"backtrace/{name}-{count}", write), binary])


def oops(vmlinux: Path) -> Path:
    """The kernel's frames of the stored oops, with the sizes that they have in the corpus's build."""
    def write() -> str:
        rows = [row.split() for row in output("nm", "-n", vmlinux).splitlines() if not row.startswith(" ")]
        starts = sorted({int(row[0], 16) for row in rows})
        following = dict(zip(starts, starts[1:]))
        sizes = {row[2]: following.get(int(row[0], 16), 0) - int(row[0], 16) for row in rows}
        text = (FIXTURES / "kernel/oops.txt").read_text().partition("BUG: ")[2]
        frames = [(prefix, name, int(offset, 16)) for prefix, name, offset
                  in re.findall(r"^(.* )(\w+)\+(0x\w+)/0x\w+$", text, re.MULTILINE) if name in sizes]
        return "Call Trace:\n" + "".join(f"{prefix}{name}+{min(offset, sizes[name] - 1):#x}/{sizes[name]:#x}\n"
                                         for prefix, name, offset in frames)

    return prepared_text("backtrace/oops", write)


def long_log() -> Input:
    """A server's log, in which one line in twenty has a hex number, with a report in every 100 MB."""
    def write(folder: Path) -> None:
        rng = random.Random(1)
        messages = ["GET /api/v1/orders/{}?expand=items HTTP/1.1 200 OK, user-agent=\"Mozilla/5.0 (X11; Linux)\"",
                    "[pool-3-thread-{}] Committed transaction; flushing write-ahead log to /var/lib/shop/wal",
                    "cache miss for key=cart:{}, fetching from upstream (attempt #1 of 3)"] * 6
        messages += ["{{\"event\":\"checkout\",\"order\":{},\"customer\":\"a@example.com\"}}",
                     "closed connection {:#x}"]
        block = "".join(f"2027-01-02T07:{line // 6000 % 60:02}:{line // 100 % 60:02}.{rng.randrange(1000):03}Z INFO "
                        f"shop[4312]: {rng.choice(messages).format(rng.randrange(1 << 32))}\n"
                        for line in range(80_000))
        with open(folder / "log", "w") as log:
            for _ in range(10):
                log.write(block * (100_000_000 // len(block) + 1) + (FIXTURES / "asan.log").read_text())

    return sized("server log", "Server log", prepared("backtrace/long", write) / "log")


def jobs() -> Iterator[Job]:
    # It names this checkout, so it is not kept for another.
    report = SCRATCH / "asan.log"
    report.write_text((FIXTURES / "asan.log").read_text().replace("(shop+", f"({FIXTURES / 'shop'}+"))
    yield Job(Input("asan report", "AddressSanitizer's report", [report]), "13 frames", objlens("backtrace", report),
              {"asan_symbolize": asan_symbolize(report)}, NAMED_FRAMES)
    for log in (sanitizer_log(name, 10_000) for name in ("python", "libjvm", "clang")):
        yield Job(log, "10,000 frames", objlens("backtrace", log.path), {"asan_symbolize": asan_symbolize(log.path)},
                  NAMED_FRAMES)
    vmlinux = corpus("vmlinux.plain")
    yield Job(vmlinux, "An oops", objlens("backtrace", "--vmlinux", vmlinux.path, oops(vmlinux.path)),
              {"decode_stacktrace.sh": decode_stacktrace(vmlinux.path, oops(vmlinux.path))},
              r"grep -cE '^\[.*\.[chS]:[1-9]'")
    log = long_log()
    yield Job(log, "130 frames", objlens("backtrace", "-e", FIXTURES / "shop", log.path), {}, "grep -c shop::Cart")

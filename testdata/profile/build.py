#!/usr/bin/env python3
"""Builds app.c in several layouts, and writes NAME.txt with what llvm-symbolizer says of each instruction.

Its lines are "id BUILD_ID", "map LINK_ADDRESS SIZE FILE_OFFSET" for each mapping that a loader makes of the code, and
"at LINK_ADDRESS FUNCTION:LINE...", innermost first.
"""
import json
import os
import random
import re
import struct
import subprocess
from pathlib import Path

os.chdir(Path(__file__).resolve().parent)
LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
FLAGS = ["-g", "-O1", "-fno-toplevel-reorder", "-fno-asynchronous-unwind-tables", f"-ffile-prefix-map={os.getcwd()}=/src"]
LINK = ["-nostdlib", "-Wl,--build-id", f"-B{LLVM}"]
FAR = "-Wl,--section-start=.far=0x480000"
LAYOUTS = {
    "pie": ["-static-pie"],
    "other-build": ["-static-pie", "-O0"],
    "lld": ["-static-pie", "-fuse-ld=lld", "-gz"],
    "two-segments": ["-static", "-no-pie", FAR],
    "lld-two-segments": ["-static-pie", "-fuse-ld=lld", FAR],
    "vmlinux": ["-static", "-no-pie", "-fno-pie", "-mcmodel=kernel", "-fuse-ld=lld", "-Wl,-Ttext=0xffffffff81000000",
                "-Wl,--image-base=0xffffffff80fff000", "-Wl,--defsym=_text=ADDR(.text)"],
}


def run(*command):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


for name, layout in LAYOUTS.items():
    run("gcc", *FLAGS, *LINK, *layout, "app.c", "-o", name)
    run("objcopy", "--remove-section=.comment", name)
    run("objcopy", "--only-keep-debug", name, f"{name}.debug")
    lines = ["id " + re.search(r"Build ID: (\w+)", run("readelf", "-n", name))[1]]
    for row in re.findall(r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", run("readelf", "-lW", name)):
        offset, address, size = (int(field, 16) for field in row)
        lines.append(f"map {address & -4096:x} {(address % 4096 + size + 4095) & -4096:x} {offset & -4096:x}")
    addresses = re.findall(r"^ *(\w+):\t(?!int3|nop)", run("objdump", "-d", "--no-show-raw-insn", name), re.M)
    for answer in json.loads(run(LLVM / "llvm-symbolizer", "--output-style=JSON", "-e", name, *("0x" + a for a in addresses))):
        frames = " ".join(f"{frame['FunctionName']}:{frame['Line']}" for frame in answer["Symbol"])
        lines.append(f"at {answer['Address'][2:]} {frames}")
    Path(f"{name}.txt").write_text("\n".join(lines) + "\n")

for unused in ("other-build.debug", "vmlinux.debug"):
    os.remove(unused)
run("objcopy", "--strip-all", "pie", "pie.stripped")
run("gcc", *FLAGS, "-c", "-fno-pie", "-mcmodel=kernel", "app.c", "-o", "module.o")
run("ld", "-r", "--build-id", "module.o", "-o", "my-module.ko")
os.remove("module.o")
Path("kallsyms").write_text(run("nm", "-n", "vmlinux"))


def record(kind, misc, layout, *fields):
    return struct.pack("<IHH" + layout, kind, misc, 8 + struct.calcsize("<" + layout), *fields)


def instructions(name, base):
    return [base + int(address, 16) for address in re.findall(r"^at (\w+)", Path(f"{name}.txt").read_text(), re.M)]


# What the start-up cache is trained on: a recording in file form, and the same stacks as text.
BASE, KERNEL = 0x555500000000, 0xffffffff81000000
OTHERS = [*instructions("lld", 0x10000), 0x20010, 0x30010, 0x40010, 0x50010]
user, kernel, rng = [*range(BASE + 0x1000, BASE + 0x1060), *OTHERS], instructions("vmlinux", 0), random.Random(1)
stacks = [rng.choices(user, k=rng.randint(1, 4)) for _ in range(300)]
data = record(1, 1, "iiQQQ24s16x", -1, 0, KERNEL, 4096, KERNEL, b"[kernel.kallsyms]_text")
data += record(3, 2, "ii8s16x", 7, 7, b"pie")
for start, offset, inode, path in ((BASE + 4096, 4096, 0, b"/app/pie"), (0x11000, 0, 0, b"/app/lld"), (0x20000, 0, 0, b"[vdso]"),
                                   (0x30000, 0, 0, b"//anon"), (0x40000, 0, 1, b"/bin/sh")):
    data += record(10, 2, "iiQQQ8xQ16x16s16x", 7, 7, start, 4096, offset, inode, path)
data += record(7, 0, "iiii24x", 8, 7, 8, 7) + record(4, 0, "iiii24x", 8, 7, 8, 7)
for number, stack in enumerate(stacks):
    chain = [2**64 - 128, rng.choice(kernel)] * (number % 4 == 0) + [2**64 - 512, *stack]
    data += record(9, 2, f"QiiQQQ{len(chain)}Q", chain[1], 7, 7, 1000 * number + 1, 1000, len(chain), *chain)
    data += record(68, 0, "") * (number % 100 == 99)
attribute = struct.pack("<IIQQQQQ32x", 1, 64, 0, 1000, 0x127, 0, 1 << 18)
build_id = record(0, 2, "i24s16s", -1, bytes.fromhex(Path("pie.txt").read_text().split()[1]), b"/app/pie")
build_id += record(0, 2, "i24s16s", -1, bytes(range(20)), b"[vdso]")
header = struct.pack("<8s6Q16xQ24x", b"PERFILE2", 104, 80, 104, 80, 184, len(data), 1 << 2)
features = struct.pack("<QQ", 184 + len(data) + 16, len(build_id)) + build_id
Path("training.data").write_bytes(header + attribute + data + features)
Path("training.maps").write_text(f"{BASE + 4096:x}-{BASE + 8192:x} r-xp 00001000 00:00 0 /app/pie\n")
Path("training.folded").write_text("main;sum<int>(int) 2\nmain;sum<char>(char) 1\n")
Path("training.txt").write_text("".join(" ".join(map(hex, stack)) + "\n" for stack in stacks[:20]))

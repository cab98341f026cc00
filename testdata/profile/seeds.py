#!/usr/bin/env python3
"""Writes seeds/: small recordings that between them have every record and field that objlens reads, for the fuzzer."""
import os
import struct
from pathlib import Path

os.chdir(Path(__file__).resolve().parent)
Path("seeds").mkdir(exist_ok=True)
BASE, KERNEL, MODULE = 0x555500001000, 0xffffffff81000000, 0xffffffffc0000000
IN_KERNEL, IN_USER = 2**64 - 128, 2**64 - 512
IDS = {name: bytes.fromhex(Path(f"{name}.txt").read_text().split()[1]) for name in ("pie", "vmlinux")}


def perf(order):
    """Returns a recording in file form and in pipe form."""
    def pack(layout, *fields):
        return struct.pack(order + layout, *fields)

    def record(kind, misc, body):
        return pack("IHH", kind, misc, 8 + len(body)) + body

    def change(kind, misc, time, layout, *fields):
        return record(kind, misc, pack(layout + "8xQ8xQ", *fields, time, 11))

    def sample(event, misc, time, pid, chain, before=b"", after=b""):
        return record(9, misc, pack("QQiiQQQ", event, chain[1], pid, pid, time, 0, 100) + before
                      + pack(f"Q{len(chain)}Q", len(chain), *chain) + after)

    def attribute(config, sample_type, read_format, flags):
        bits = sum(1 << (bit if order == "<" else 63 - bit) for bit in flags)
        return pack("IIQQQQQ32xQ8x", 1, 96, config, 100, 0x101a7 | sample_type, read_format, bits, 1 << 8)

    def string(text):
        return pack("I16s", 16, text)

    # A plain event; one that reads its group; one with raw data, registers and a copy of the stack.
    events = [(attribute(0, 0, 0, [18]), 11), (attribute(1, 0x10, 0xd, [18]), 12), (attribute(2, 0x3400, 0, [18, 22]), 13)]
    records = b"".join([
        change(1, 1, 0, "iiQQQ24s", -1, 0, KERNEL, 4096, KERNEL, b"[kernel.kallsyms]_text"),
        change(1, 1, 0, "iiQQQ16s", -1, 0, MODULE, 4096, 0, b"/my-module.ko"),
        change(17, 0, 1, "QIHH8s", MODULE + 8192, 64, 1, 0, b"bpf"),
        change(3, 2 | 1 << 13, 2, "ii8s", 7, 7, b"pie"),
        change(10, 2, 3, "iiQQQ8xQQ8x16s", 7, 7, BASE, 4096, 4096, 5, 6, b"/app/pie"),
        change(10, 2 | 1 << 14, 3, "iiQQQB3x20s8x16s", 7, 7, 0x11000, 4096, 4096, 20, IDS["pie"], b"/pie.debug"),
        change(1, 2, 3, "iiQQQ8s", 7, 7, 0x20000, 4096, 0, b"//anon"),
        change(1, 2, 3, "iiQQQ8s", 7, 7, 0x30000, 4096, 0, b"[vdso]"),
        change(7, 0, 4, "iiiiQ", 8, 7, 8, 7, 4),
        sample(11, 1, 6, 8, [IN_KERNEL, KERNEL + 3, MODULE + 16, MODULE + 8200, IN_USER, BASE + 3, 0x20010]),
        record(68, 0, b""),
        sample(12, 2, 5, 7, [IN_USER, BASE + 14, 0x11020, 0x30010], before=pack("6Q", 2, 9, 50, 12, 60, 11)),
        sample(13, 1, 7, 7, [IN_KERNEL, KERNEL + 20], after=pack("I4xQQQ", 4, 2, BASE + 40, 0)),
        change(4, 0, 8, "iiiiQ", 8, 7, 8, 7, 8),
        change(2, 0, 9, "QQ", 11, 3),
        record(71, 0, pack("Q32x", 8)) + bytes(8),
    ])
    ids = [record(67, 2, pack("i24s16s", -1, IDS["pie"], b"/app/pie")),
           record(67, 1, pack("i24s24s", -1, IDS["vmlinux"], b"[kernel.kallsyms]"))]
    names = pack("II", 1, 96) + events[0][0] + pack("I", 1) + string(b"cpu-clock:u") + pack("Q", 11)
    features = {2: b"".join(ids), 4: string(b"6.1.0"), 6: string(b"x86_64"), 12: names}

    entries = b"".join(event + pack("QQ", 104 + 8 * i, 8) for i, (event, _) in enumerate(events))
    data_at = 128 + len(entries)
    at, table = data_at + len(records) + 16 * len(features), b""
    for content in features.values():
        table, at = table + pack("QQ", at, len(content)), at + len(content)
    magic = pack("Q", 0x32454c4946524550)
    header = magic + pack("6Q16xQ24x3Q", 104, 112, 128, len(entries), data_at, len(records), sum(1 << f for f in features), 11, 12, 13)
    pipe = b"".join([magic, pack("Q", 16), *(record(64, 0, event + pack("Q", number)) for event, number in events), *ids,
                     *(record(80, 0, pack("Q", feature) + features[feature] + bytes(4)) for feature in (4, 6, 12)),
                     record(78, 0, pack("QQ8s", 2, 12, b"renamed")), record(66, 0, pack("I4x", 8)), bytes(8), records])
    return header + entries + records + table + b"".join(features.values()), pipe


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    """Takes field numbers and values in turn."""
    return b"".join(varint(number << 3) + varint(value) if isinstance(value, int)
                    else varint(number << 3 | 2) + varint(len(value)) + value
                    for number, value in zip(fields[::2], fields[1::2]))


def pprof():
    strings = ["", "samples", "count", "cpu", "nanoseconds", "/app/pie", IDS["pie"].hex(), "_Z1fv", "f.cpp", "comm",
               "[kernel.kallsyms]_text", "/my-module.ko", "/tmp/perf-7.map"]
    ranges = [(BASE, 4096, 5, 6), (KERNEL, KERNEL, 10, 0), (MODULE, 0, 11, 0), (0x20000, 0, 12, 0)]
    return b"".join([
        message(1, message(1, 1, 2, 2), 1, message(1, 3, 2, 4), 14, 3),
        message(2, message(1, bytes([1, 2, 3, 4, 5, 6]), 2, bytes([2, 20]), 3, message(1, 9, 2, 3))),
        message(2, message(1, 6, 1, 1, 2, 1, 2, 10)),
        *(message(3, message(1, i, 2, start, 3, start + 4096, 4, offset, 5, name, 6, build), 4, message(1, i, 2, i, 3, start + 16))
          for i, (start, offset, name, build) in enumerate(ranges, 1)),
        message(4, message(1, 5, 2, 1, 3, BASE + 14, 4, message(1, 1))),
        message(4, message(1, 6, 4, message(1, 1, 2, 7, 3, 2), 4, message(1, 1, 2, 9))),
        message(5, message(1, 1, 2, 7, 3, 7, 4, 8)),
        *(message(6, text.encode()) for text in strings),
    ])


for name, order in (("little", "<"), ("big", ">")):
    for form, content in zip(("file", "pipe"), perf(order)):
        Path(f"seeds/{name}-{form}.data").write_bytes(content)
Path("seeds/profile.pb").write_bytes(pprof())

#!/usr/bin/env python3
"""Times `objlens relocs` on a link with 95,000 overflows, beside a shell pipeline that only counts them.

usage: relocs.py [--prepare]

The link is generated on first use, under $OBJLENS_WORK/overflows; --prepare does only that.
"""
import subprocess
import sys

from harness import LLVM, OBJLENS, ROOT, WORK, header, race

FOLDER = WORK / "overflows/x86_64"
LOG, LONG_LOG = FOLDER / "lld.log", FOLDER / "lld-x10.log"
# Counts by source section and type. Without back-references and in the C locale, sed is at its fastest.
PIPELINE = r"""grep -F 'out of range' "$0" |
    sed -e 's/ out of range.*//' -e 's/^[^ ]* error: [^:]*:(//' -e 's/^function .*: \././' -e 's/\._Z[^ ]*//' \
        -e 's/+0x[^ ]*//' | sort | uniq -c"""


def pipeline(log):
    return {"grep, sed, sort, uniq": ["env", "LC_ALL=C", "sh", "-c", PIPELINE, log]}


def main():
    if not LONG_LOG.exists():
        subprocess.run([ROOT / "testdata/overflows/generate.py", FOLDER.parent, "--count", "95000"], check=True)
        LONG_LOG.write_bytes(LOG.read_bytes() * 10)
    if "--prepare" in sys.argv:
        return
    relocs = [OBJLENS, "relocs"]
    small_heap = {"OBJLENS_JAVA_OPTS": "-Xmx32m"}
    header()
    race(f"95,000 errors, {LOG.stat().st_size >> 20} MiB", [*relocs, LOG], pipeline(LOG))
    race("The same with --map", [*relocs, "--map", FOLDER / "lld.map", LOG], pipeline(LOG))
    race("The same from stdin, 32 MiB heap", relocs, pipeline("-"), stdin=LOG, env=small_heap)
    race("Ten times that log, 32 MiB heap", [*relocs, LONG_LOG], pipeline(LONG_LOG), runs=1, env=small_heap)
    elf = FOLDER / "relocs.elf"
    race("The linked file", [*relocs, elf], {"llvm-readelf -r": [LLVM / "llvm-readelf", "-r", elf]})


if __name__ == "__main__":
    main()

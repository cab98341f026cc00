#!/usr/bin/env python3
"""Compares readobj's text with llvm-readobj's on every ELF, Mach-O and archive file below the given paths.

Usage: benchmarks/readobj_compare.py [--flags='FLAG...'] [--largest MIB] PATH...
"""
import argparse
import filecmp
import itertools
import os
import subprocess
import tempfile

import harness

FLAGS = "-h -S -l -d -r -s -n --dyn-symbols --dyn-relocations --needed-libs --macho-segment -x 1 -p .comment -p .dynstr"
MAGICS = (b"\x7fELF", b"!<arch>", b"!<thin>", b"\xce\xfa\xed\xfe", b"\xcf\xfa\xed\xfe", b"\xfe\xed\xfa",
          b"\xca\xfe\xba\xbe\0\0\0\x01", b"\xca\xfe\xba\xbe\0\0\0\x02", b"\xca\xfe\xba\xbe\0\0\0\x03", b"\xca\xfe\xba\xbf")
BATCH = 250


def object_files(roots, largest):
    """Yields each file once, however many links it has."""
    seen = set()
    for root in roots:
        below = (os.path.join(folder, name) for folder, _, names in os.walk(root) for name in names)
        for path in sorted(below) if os.path.isdir(root) else [root]:
            if os.path.isfile(path) and (status := os.stat(path)).st_ino not in seen and status.st_size <= largest:
                seen.add(status.st_ino)
                with open(path, "rb") as file:
                    if file.read(8).startswith(MAGICS):
                        yield path


def dump(command, files, output):
    with open(output, "wb") as out:
        return subprocess.run([*command, *files], stdout=out, stderr=subprocess.PIPE)


def by_file(output, files):
    """Returns each file's part of an output, which for a container has several summaries."""
    parts = dict.fromkeys(files, b"")
    with open(output, "rb") as text:
        for part in text.read().split(b"\nFile: ")[1:]:
            name = os.fsdecode(part[:part.index(b"\n")])
            parts[name if name in parts else name[:name.rindex("(")]] += part
    return parts


def differences(flags, files, scratch):
    """Yields the first differing line of each file that differs."""
    ours, theirs = f"{scratch}/ours", f"{scratch}/theirs"
    # llvm-readobj stops at the first file that it refuses.
    if dump([harness.LLVM / "llvm-readobj", *flags], files, theirs).returncode:
        if len(files) == 1:
            yield f"{files[0]}: llvm-readobj refuses it"
            return
        yield from differences(flags, files[:len(files) // 2], scratch)
        yield from differences(flags, files[len(files) // 2:], scratch)
        return
    run = dump([harness.OBJLENS, "readobj", *flags], files, ours)
    if run.returncode:
        print(*(line for line in run.stderr.decode().splitlines() if "there is no section '" not in line), sep="\n")
    if not filecmp.cmp(ours, theirs, shallow=False):
        actual, expected = by_file(ours, files), by_file(theirs, files)
        for path in files:
            if actual[path] != expected[path]:
                lines = itertools.zip_longest(actual[path].split(b"\n"), expected[path].split(b"\n"))
                mine, peers = next(pair for pair in lines if pair[0] != pair[1])
                yield f"{path}:\n  ours   {mine}\n  theirs {peers}"
    filecmp.clear_cache()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--flags", default=FLAGS)
    parser.add_argument("--largest", type=int, default=1024, metavar="MIB")
    parser.add_argument("paths", nargs="+")
    arguments = parser.parse_args()
    files = list(object_files(arguments.paths, arguments.largest << 20))
    differing = 0
    with tempfile.TemporaryDirectory() as scratch:
        for start in range(0, len(files), BATCH):
            for difference in differences(arguments.flags.split(), files[start:start + BATCH], scratch):
                differing += 1
                print(difference, flush=True)
    print(f"{len(files)} files compared, {differing} differ")
    raise SystemExit(differing > 0)


main()

#!/usr/bin/env python3
"""Times the whole of `objlens types merge` beside the hashing and merging steps of lld-link.

usage: codeview.py [--records N] [--runs N] [--prepare] [plain|hashed]...

The input has N type records (ten million by default), in two sets: "plain" lacks .debug$H, and "hashed" has it. clang
compiles eight objects. Their types are then copied into as many objects as it takes, with one type renamed in each
pair, which makes new types of all that are built on it. --prepare only builds the input, about 0.5 GB a set.
"""
import argparse
import re
import statistics
import string
import struct
import subprocess

from harness import LLVM, OBJLENS, ROOT, WORK, measure

TEMPLATES = 8
DISCARDABLE_DATA = 0x42300040


def coff(sections):
    offset = 20 + 40 * len(sections)
    parts = [struct.pack("<HH16x", 0x8664, len(sections))]
    for name, data in sections.items():
        parts.append(struct.pack("<8s8xII12xI", name, len(data), offset, DISCARDABLE_DATA))
        offset += len(data)
    return b"".join([*parts, *sections.values()])


def count_records(types):
    offset, count = 4, 0
    while offset < len(types):
        offset += struct.unpack_from("<H", types, offset)[0] + 2
        count += 1
    return count


def build(folder, records):
    subprocess.run([ROOT / "testdata/codeview/generate", folder, f"--objects={TEMPLATES}", "--types=600"], check=True)
    templates = []
    for i in range(TEMPLATES):
        subprocess.run([LLVM / "llvm-objcopy", "--dump-section", ".debug$T=types", f"obj/unit{i}.obj"], cwd=folder, check=True)
        types = (folder / "types").read_bytes()
        templates.append((types, count_records(types)))
    names, letters = [], string.ascii_letters
    for kind in ("plain", "hashed"):
        (folder / kind).mkdir(exist_ok=True)
    while records > 0:
        types, count = templates[len(names) % TEMPLATES]
        pair = len(names) // 2
        types = types.replace(b"Word", ("Z" + "".join(letters[pair // 52**i % 52] for i in range(3))).encode())
        names.append(f"{len(names)}.obj")
        hashes = struct.pack("<IHH", 0x0133C9C5, 0, 2) + bytes(8 * count)
        (folder / "plain" / names[-1]).write_bytes(coff({b".debug$T": types}))
        (folder / "hashed" / names[-1]).write_bytes(coff({b".debug$T": types, b".debug$H": hashes}))
        records -= count
    build_name, java = (ROOT / "target/run/current").read_text().splitlines()
    subprocess.run([java, "-cp", ROOT / "target/run" / build_name / "lib/*",
                    ROOT / "benchmarks/src/main/java/dev/objlens/benchmarks/FillGlobalHashes.java", *names],
                   cwd=folder / "hashed", check=True)
    for kind in ("plain", "hashed"):
        (folder / f"{kind}.rsp").write_text("".join(f"{folder / kind / name}\n" for name in names))


def link(folder, kind, mode):
    """Returns the seconds of lld-link's hashing and merging alone, and of its whole run, and its memory in MiB."""
    done = subprocess.run(["/usr/bin/time", "-f", "%e %M", LLVM / "lld-link", "/dll", "/noentry", "/nodefaultlib", "/time",
                           f"/debug:{mode}", f"/out:{folder}/lld.dll", f"/pdb:{folder}/lld.pdb", f"@{folder}/{kind}.rsp"],
                          capture_output=True, text=True, check=True)
    steps = re.findall(r"(?:Type Hashing|Type Merging): +(\d+) ms", done.stdout)
    whole, memory = done.stderr.split()[-2:]
    return sum(map(int, steps)) / 1000, float(whole), int(memory) // 1024


def records_of(pdb):
    for stream in (2, 4):
        export = pdb.with_suffix(".stream")
        subprocess.run([LLVM / "llvm-pdbutil", "export", f"--stream={stream}", f"--out={export}", pdb],
                       stdout=subprocess.DEVNULL, check=True)
        yield export.read_bytes()[56:]
        export.unlink()


def race(folder, kind, records, runs):
    output = folder / "objlens.pdb"
    ours = [OBJLENS, "types", "merge", "-o", output, f"@{folder}/{kind}.rsp"]

    def merge(*options, env=None):
        output.unlink(missing_ok=True)
        return measure([*ours, *options], env=env)

    def median(results, column):
        return statistics.median(result[column] for result in results)

    two, one, serial, ghash = zip(*[
        (merge("--threads=2"), merge("--threads=1"), link(folder, kind, "noghash"), link(folder, kind, "ghash"))
        for _ in range(runs)])
    merge(env={"OBJLENS_JAVA_OPTS": f"-Xmx{24 * records // 2**20}m"})
    if list(records_of(output)) != list(records_of(folder / "lld.pdb")):
        raise SystemExit("the merged records differ from lld-link's")
    seconds = median(two, 0)
    print(f"| {kind} | objlens, 2 threads | | {seconds:.2f} s | {median(two, 1):.0f} MiB | |")
    print(f"| {kind} | objlens, 1 thread | | {median(one, 0):.2f} s | {median(one, 1):.0f} MiB | {median(one, 0) / seconds:.2f}x |")
    for mode, results in (("ghash", ghash), ("noghash", serial)):
        print(f"| {kind} | lld-link /debug:{mode} | {median(results, 0):.2f} s | {median(results, 1):.2f} s "
              f"| {median(results, 2):.0f} MiB | {median(results, 0) / seconds:.2f}x |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", default=["plain", "hashed"])
    parser.add_argument("--records", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--prepare", action="store_true")
    options = parser.parse_args()
    subprocess.run([OBJLENS, "--version"], stdout=subprocess.DEVNULL, check=True)
    folder = WORK / f"codeview-{options.records}"
    if not (folder / "hashed.rsp").exists():
        build(folder, options.records)
    if not options.prepare:
        print("| Input | Run | Hashing and merging | Whole process | Memory | Ratio |\n|---|---|---|---|---|---|")
        for kind in options.sets:
            race(folder, kind, options.records, options.runs)


if __name__ == "__main__":
    main()

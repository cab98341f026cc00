"""Wording results as tables, and putting those between their markers in docs/speed.md."""
import datetime
import os
import platform
import re
import subprocess
from pathlib import Path

from harness import GIMLI, LLVM, ROOT, current_build, output
from race import OURS

PAGE = ROOT / "docs/speed.md"
HEAD = "| Input | Job | objlens | Fastest peer | Time | Memory | Runs | Other peers |\n|---|---|---|---|---|---|---|---|"
# A pattern for peers' names, the project that they come from, and a command that prints its version.
VERSIONS = [
    ("gimli", "gimli's addr2line", ["cat", GIMLI.with_suffix(".version")]),
    ("llvm-|lld-", "LLVM", [LLVM / "llvm-symbolizer", "--version"]),
    (r"GNU|^readelf|c\+\+filt", "binutils", ["readelf", "--version"]),
    ("eu-", "elfutils", ["eu-readelf", "--version"]),
    ("^go ", "Go", ["go", "version"]),
    ("samply", "samply", [GIMLI.with_name("samply"), "--version"]),
    ("gdb", "gdb", ["gdb", "--version"]),
    ("perf", "perf", ["perf", "--version"]),
    ("openssl", "OpenSSL", ["openssl", "version"]),
    ("sha1sum|sort", "coreutils", ["sort", "--version"]),
    ("b3sum", "b3sum", ["b3sum", "--version"]),
    ("xxhsum", "xxhsum", ["xxhsum", "--version"]),
]


def duration(seconds):
    unit, scale = next(step for step in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)) if seconds >= step[1])
    return f"{rounded(seconds / scale)} {unit}"


def rounded(number):
    return f"{number:,.{2 if number < 10 else 1 if number < 100 else 0}f}"


def peak(result, name):
    return max(sample.peak_bytes or 0 for sample in result.samples[name])


def cost(result, name):
    allocated = result.samples[name][0].allocated_bytes
    memory = f"{peak(result, name) / 2**20:,.0f} MiB" if allocated is None else f"allocates {allocated:,.0f} B"
    return f"{duration(result.seconds(name))}, {memory}"


def comparison(ratio, better, worse):
    """A loss is given the same way as a win, and in bold."""
    return f"{rounded(ratio)}x {better}" if ratio >= 1 else f"**{rounded(1 / ratio)}x {worse}**"


def row(part, result, above=None):
    """Leaves the input out if it is that of the result above."""
    job, peers = result.job, result.peers()
    ours = cost(result, OURS) if OURS in result.samples else f"**{result.failures[OURS]}**"
    fastest = f"{peers[0]} {cost(result, peers[0])}" if peers else "**none did the job**" if job.peers else "there is none"
    time = memory = ""
    if result.ratio():
        time = comparison(result.ratio(), "faster", "slower")
        if peak(result, OURS):
            memory = comparison(peak(result, peers[0]) / peak(result, OURS), "less", "more")
    runs = "/".join(str(len(result.samples[name])) for name in [OURS, *peers[:1]] if name in result.samples)
    others = [f"{name} {duration(result.seconds(name))}" for name in peers[1:]]
    others += [f"{name} answers otherwise ({how})" for name, how in result.disagreements.items()]
    others += [f"**{name} {why}**" for name, why in result.failures.items() if name != OURS]
    label = job.input.label + ("" if job.input.is_tuned_on(part) else " (fresh)")
    cells = ["" if above and above.job.input.label == job.input.label else label, job.title, ours, fastest, time, memory, runs,
             "; ".join(others)]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def tally(section):
    """Counts the rows of a section's table that are at least twice as fast, faster by less, and slower."""
    wins = [float(ratio.replace(",", "")) for ratio in re.findall(r"\| ([\d,.]+)x faster \|", section)]
    return sum(ratio >= 2 for ratio in wins), sum(ratio < 2 for ratio in wins), section.count("x slower** |")


def version(*command):
    try:
        text = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    except OSError:
        return "(not installed)"
    return found[0] if (found := re.search(r"\d+(\.\d+)+", text)) else "(version unknown)"


def machine():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, {memory:.0f} GiB, "
            f"Linux {version('uname', '-r')}, JDK {version(current_build()[0], '--version')}")


def with_summary(text):
    """Returns the page with its opening table made anew from the tables below it."""
    parts = re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", text, re.MULTILINE)
    rows = [f"| [{title}](#{title.lower().replace(' ', '-')}) | " + " | ".join(map(str, tally(section))) + " |"
            for title, section in parts if "<!-- table " in section]
    table = "\n".join(["| Jobs of | At least twice as fast | Faster by less | Slower |", "|---|---|---|---|", *rows])
    return re.sub("(<!-- summary -->\n).*?(<!-- end -->)", lambda marks: f"{marks[1]}\n{table}\n\n{marks[2]}", text, flags=re.DOTALL)


def write_table(part, results):
    peers = {name for result in results for name in result.job.peers}
    versions = [f"{project} {version(*command)}" for pattern, project, command in VERSIONS
                if any(re.search(pattern, name) for name in peers)]
    when = f"{datetime.date.today()}, commit {output('git', 'rev-parse', '--short', 'HEAD', cwd=ROOT).strip()}"
    rows = [row(part, result, above) for result, above in zip(results, [None, *results])]
    table = "\n".join([HEAD, *rows, "", f"{when}: " + ", ".join([machine(), *versions]) + "."])
    text, found = re.subn(f"(<!-- table {part} -->\n).*?(<!-- end -->)", lambda marks: f"{marks[1]}\n{table}\n\n{marks[2]}",
                          PAGE.read_text(encoding="utf-8"), flags=re.DOTALL)
    if found != 1:
        raise SystemExit(f"{PAGE} must have the marker <!-- table {part} --> once, with <!-- end --> after it")
    draft = PAGE.with_suffix(".tmp")
    draft.write_text(with_summary(text), encoding="utf-8")
    draft.replace(PAGE)

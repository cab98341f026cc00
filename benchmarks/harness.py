"""What the whole-process benchmarks share: where things lie, and timing objlens beside its peers in one run."""
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OBJLENS = ROOT / "bin/objlens"
WORK = Path(os.environ.get("OBJLENS_WORK", "/var/tmp/objlens"))
CORPUS = WORK / "corpus"
LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))


def measure(command, stdin=os.devnull, env=None):
    """Runs a command once and returns its wall time in seconds and its peak resident memory in MiB."""
    with tempfile.TemporaryDirectory() as scratch, open(stdin) as source:
        variables = {**os.environ, "DEBUGINFOD_URLS": "", "OBJLENS_CACHE": scratch, **(env or {})}
        # A child's own figure would include this process's memory, which it inherits until it calls exec.
        timed = ["/usr/bin/time", "-f", "%M", "-o", f"{scratch}/memory", *map(str, command)]
        start = time.perf_counter()
        done = subprocess.run(timed, stdin=source, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=variables)
        seconds = time.perf_counter() - start
        if done.returncode:
            raise SystemExit(f"{' '.join(map(str, command))} failed: {done.stderr.decode()[-300:]}")
        return seconds, int(Path(scratch, "memory").read_text()) // 1024


def header():
    """Builds objlens if need be, so that no build is timed, and prints the head of a Markdown table."""
    subprocess.run([OBJLENS, "--version"], stdout=subprocess.DEVNULL, check=True)
    print("| Job | objlens | Fastest peer | Ratio |\n|---|---|---|---|")


def race(job, ours, peers, stdin=os.devnull, runs=3, env=None):
    """Times our command and the peers' (a dict by name) in turns, and prints the medians as a table row."""
    commands = {"objlens": ours, **peers}
    rounds = [{name: measure(command, stdin, env) for name, command in commands.items()} for _ in range(runs)]
    seconds = {name: statistics.median(results[name][0] for results in rounds) for name in commands}
    memory = {name: max(results[name][1] for results in rounds) for name in commands}
    best = min(peers, key=seconds.get)
    ratio = seconds[best] / seconds["objlens"]
    print(f"| {job} | {seconds['objlens']:.3f} s, {memory['objlens']} MiB "
          f"| {best} {seconds[best]:.3f} s, {memory[best]} MiB | {ratio:.2f}x |", flush=True)
    return ratio


def code_addresses(path, count, seed=None):
    """Returns random addresses, spread evenly over the bytes of a file's functions, as lines of text."""
    table = subprocess.run([LLVM / "llvm-nm", "-S", "--defined-only", path], capture_output=True, text=True, check=True)
    rows = (line.split() for line in table.stdout.splitlines())
    functions = sorted({(int(row[0], 16), int(row[1], 16)) for row in rows if len(row) == 4 and row[2] in "tTW"})
    rng = random.Random(seed)
    chosen = rng.choices(functions, weights=[size for _, size in functions], k=count)
    return "".join(f"{start + rng.randrange(size):#x}\n" for start, size in chosen)

"""Where things lie, and running the tools that make inputs."""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OBJLENS = ROOT / "bin/objlens"
WORK = Path(os.environ.get("OBJLENS_WORK", "/var/tmp/objlens")).absolute()
LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
GIMLI = WORK / "bin/gimli-addr2line"

WORK.mkdir(parents=True, exist_ok=True)
_scratch = tempfile.TemporaryDirectory(prefix="scratch-", dir=WORK)
# For what the timed programs write. It goes when this process ends.
SCRATCH = Path(_scratch.name)


def call(*command, **options):
    return subprocess.run(command, check=True, **options)


def output(*command, **options):
    return call(*command, capture_output=True, text=True, errors="replace", **options).stdout


def prepared(name, build):
    """Returns the folder of this name under $OBJLENS_WORK, which build(folder) fills unless it once ran to its end."""
    folder = WORK / name
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        build(folder)
        (folder / "complete").touch()
    return folder


def prepared_text(name, make):
    """Returns a file that holds what make() returned when it was first asked for."""
    return prepared(name, lambda folder: (folder / "text").write_text(make())) / "text"


def current_build():
    """Returns the java and the class path that bin/objlens runs."""
    name, java = (ROOT / "target/run/current").read_text().splitlines()
    return Path(java), ROOT / "target/run" / name / "objlens.jar"

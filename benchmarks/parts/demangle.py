"""`demangle` as a filter."""
from harness import LLVM
from inputs import Input, corpus, count_lines, counted, mangled_names
from programs import Process, objlens
from race import Job

# Without -r, c++filt skips long names. With -i it leaves out Rust's hashes, as objlens always does.
PEERS = {"c++filt": ["c++filt", "-r", "-i"], "llvm-cxxfilt": [LLVM / "llvm-cxxfilt"]}
DEMANGLED = "grep -vc '^_[ZR]'"
LIBCLANG = LLVM.parent / "lib/libclang-cpp.so.22.1"


def names(name):
    binary = LIBCLANG if name == "libclang-cpp" else corpus(f"{name}.plain").path
    return Input(name, f"Names of {name}", [mangled_names(binary)])


def peers(file, **options):
    return {name: Process(command, file.path, **options) for name, command in PEERS.items()}


def jobs():
    yield Job(Input("one name", "`_Z1fv`", [LIBCLANG]), "1 name", objlens("demangle", "-i", "_Z1fv"),
              {name: Process([*command, "_Z1fv"]) for name, command in PEERS.items()}, "cksum")
    for file in map(names, ("libclang-cpp", "libjvm", "rust", "clang", "ceph")):
        yield Job(file, counted(count_lines(file.path), "name"), objlens("demangle", "-i", stdin=file.path), peers(file),
                  DEMANGLED)

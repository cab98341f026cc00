#!/usr/bin/env bash
# Rebuilds the COFF fixtures, and what LLVM 22's tools say about them. Needs x86-64 binutils too.
set -euo pipefail
cd "$(dirname "$0")"
PATH=${LLVM_BIN:-/usr/lib/llvm-22/bin}:$PATH
for arch in x86_64 i686 aarch64; do
    clang --target=$arch-w64-mingw32 -O1 -fno-inline -gdwarf-4 -ffile-compilation-dir=. -mno-incremental-linker-compatible \
        -c sample.c -o $arch.obj
    lld-link /nodefaultlib /brepro /dll /noentry /noimplib /debug:dwarf /safeseh:no /lldmingw $arch.obj /out:$arch.dll
done
objcopy -O pe-bigobj-x86-64 x86_64.obj bigobj.obj
for file in *.obj *.dll; do
    { llvm-objdump -h "$file" && llvm-nm --defined-only "$file"; } >"$file.txt"
done

#!/usr/bin/env bash
# Rebuilds the stack map fixtures, and what llvm-readobj and llvm-nm say about them. Needs LLVM 22 and x86-64 binutils.
set -euo pipefail
cd "$(dirname "$0")"
PATH=${LLVM_BIN:-/usr/lib/llvm-22/bin}:$PATH
rm -rf generated special

./generate generated --records 8
rm generated/*/{*.ll,[bc].o*,lib.lib}

mkdir special
cd special
compile() { llc -O2 -relocation-model=pic -filetype=obj -mtriple="$2" "${@:4}" -o "$3" <"../$1.ll"; }
darwin() { ld64.lld -arch "$1" -platform_version macos 13.0 13.0 -dylib "${@:2}"; }

compile special x86_64-linux-gnu elf.o
compile special x86_64-linux-gnu sections.o -function-sections
ld.lld -e entry elf.o -o exe
ld.bfd -e entry -pie -z notext -z noseparate-code elf.o -o bfd-pie
ld.lld -shared -z notext -z rel elf.o -o rel.so
ld.lld -shared -z notext --pack-dyn-relocs=android elf.o -o android.so
compile special x86_64-apple-macosx13.0 macho.o
darwin x86_64 -fixup_chains macho.o -o chained.dylib
darwin x86_64 -no_fixup_chains macho.o -o opcodes.dylib
darwin x86_64 -no_fixup_chains -flat_namespace macho.o -o flat.dylib
compile special x86_64-pc-windows-msvc coff.obj
objcopy -O pe-bigobj-x86-64 coff.obj bigobj.obj
lld-link /nodefaultlib /brepro /dll /noentry /export:vector coff.obj /out:exports.dll
for triple in powerpc64-linux-gnu powerpc64le-linux-gnu riscv64-linux-gnu s390x-linux-gnu aarch64-pc-windows-msvc; do
    compile arguments $triple "${triple%%-*}.o" $([[ $triple == riscv* ]] && echo -mattr=+d -target-abi=lp64d)
done
for file in *.o *.obj *.so *.dylib exe bfd-pie; do
    llvm-readobj --stackmap "$file" >"$file.readobj"
    llvm-nm --defined-only "$file" >"$file.nm"
done
llvm-objdump -d --no-show-raw-insn exe >exe.objdump
llvm-strip exe -o stripped
compile arguments arm64-apple-macosx13.0 arm64.o
llvm-lipo -create macho.o arm64.o -output universal
llvm-ar rc members.a elf.o sections.o
rm arm64.o

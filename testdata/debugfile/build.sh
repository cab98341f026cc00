#!/usr/bin/env bash
# Rebuilds the binaries and debug files in this folder. Needs gcc, binutils, dwz, xz and LLVM.
set -euo pipefail
cd "$(dirname "$0")"
llvm=${LLVM_BIN:-/usr/lib/llvm-22/bin}
flags=(-g -O1 -ffreestanding "-fdebug-prefix-map=$PWD=/src")

link() { gcc "${flags[@]}" -nostdlib -static -Wl,-e,start,-z,noseparate-code,-z,norelro prog.c "$@"; }

# split NAME FLAG...: a stripped NAME with a debug link to NAME.debug
split() {
    link "${@:2}" -o "$1"
    objcopy --only-keep-debug "$1" "$1.debug"
    objcopy --strip-all --add-gnu-debuglink="$1.debug" "$1"
}

split prog -DBUILD=1 -Wl,--build-id=0xaabbccdd00112233445566778899aabbccddeeff
split other -DBUILD=2 -Wl,--build-id=0x1122334455667788
split noid -DBUILD=3 -Wl,--build-id=none
objcopy --strip-debug prog.debug prog.symbols
objcopy --compress-debug-sections=zlib prog.debug prog.compressed
xz -c prog.symbols >symbols.xz
objcopy --remove-section .gnu_debuglink --add-section .gnu_debugdata=symbols.xz prog mini

# shared NAME RECORDED_PATH FLAG...: NAME, whose common debug data is in NAME.common
shared() {
    link -DBUILD=4 -g3 -o "$1"
    cp "$1" sibling
    dwz "${@:3}" -m "$1.common" -M "$2" "$1" sibling
}

shared dwz /usr/lib/debug/.dwz/objlens-test/dwz.common
shared sup ../shared/sup.common --dwarf-5

for arch in arm64 x86_64; do
    "$llvm/clang" "${flags[@]}" -DBUILD=5 --target=$arch-apple-macos11 -c prog.c -o $arch.o
    "$llvm/ld64.lld" -arch $arch -platform_version macos 11.0 11.0 -e _start -oso_prefix "$PWD/" $arch.o -o macho-$arch
    "$llvm/dsymutil" --flat macho-$arch
    "$llvm/llvm-strip" macho-$arch
done
"$llvm/llvm-lipo" -create macho-{x86_64,arm64}.dwarf -output macho-universal.dwarf
"$llvm/llvm-lipo" -create macho-{x86_64,arm64} -output macho-universal
rm ./*.o other symbols.xz sibling macho-x86_64{,.dwarf}
find . -type f ! -name build.sh -exec chmod 644 {} +

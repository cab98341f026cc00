#!/usr/bin/env bash
# Rebuilds the samples in this folder, each the untouched output of the linker in its name. Needs binutils (also for
# PowerPC), mold 1.x, lld 14, 16 and 22, and the paths of three more programs: MOLD2 (2.40.4), GO (1.26.3) and
# LD64 (Apple's ld64 956.6).
set -euo pipefail
cd "$(dirname "$0")"
llvm=${LLVM_BIN:-/usr/lib/llvm-22/bin}
small=(-z max-page-size=16 -z common-page-size=16 -z norelro)

assemble() { "$llvm/llvm-mc" -filetype=obj -triple "$1" -o "$2" "${@:3}"; }

assemble x86_64-linux a.o start.s
assemble i386-linux a32.o start.s
assemble powerpc-linux be32.o start.s
assemble powerpc64-linux be64.o start.s
assemble x86_64-linux go.o go-note.s
echo 'int start(void) { return 1; }' | gcc -g -ggnu-pubnames "-fdebug-prefix-map=$PWD=/src" -xc -c - -o debug.o

for style in fast md5 sha1; do
    for version in 14 16 22; do ld.lld-$version "${small[@]}" --build-id=$style a.o -o lld$version-$style; done
done
ld.lld-22 "${small[@]}" --build-id=0x000102030405060708090a0b0c0d0e0f a.o -o lld22-given
ld.lld-22 "${small[@]}" --build-id=0xc0ffee a.o -o lld22-short
ld.lld-22 "${small[@]}" --build-id=none a.o -o lld22-none
ld.lld-22 "${small[@]}" --build-id=fast be32.o -o lld22-ppc32
ld.lld-22 "${small[@]}" --build-id=sha1 be64.o -o lld22-ppc64

for style in md5 sha1; do
    ld.bfd -n --build-id=$style a.o -o bfd-$style
    ld.gold -n --build-id=$style a.o -o gold-$style
done
ld.bfd -n -m elf_i386 --build-id a32.o -o bfd-i386
powerpc-linux-gnu-ld -n --build-id be32.o -o bfd-ppc32
ld.bfd -r --build-id a.o -o bfd-relocatable
ld.bfd -n --build-id --package-metadata='{"type":"deb","name":"sample"}' a.o -o bfd-package
ld.gold -n --build-id=tree --build-id-min-file-size-for-treehash=0 a.o -o gold-tree

for style in md5 sha256; do
    mold -N --build-id=$style a.o -o mold1-$style
    "$MOLD2" -N --build-id=$style a.o -o mold2-$style
done
"$MOLD2" -N --build-id --gdb-index a.o debug.o -o mold2-gdb-index
"$MOLD2" -N --build-id --no-detach --separate-debug-file a.o debug.o -o mold2-separate

# A Go program is over 1 MiB. Go's own tool writes the same content hash into any file that has its note.
ld.bfd -n --build-id=0x00112233445566778899aabbccddeeff00112233 a.o go.o -o go-unhashed
cp go-unhashed go-hashed
"$GO" tool buildid -w go-hashed

for arch in arm64 x86_64; do
    assemble $arch-apple-macos11 $arch.o start.s
    macho=(-arch $arch -platform_version macos 11.0 11.0 -e _start $arch.o)
    ld64.lld-22 "${macho[@]}" -o ld64.lld22-$arch
done
ld64.lld-14 --threads=3 "${macho[@]}" -o ld64.lld14-x86_64
ld64.lld-16 --threads=5 "${macho[@]}" -o ld64.lld16-x86_64
"$LD64" -static "${macho[@]}" -o ./ld64-x86_64
"$LD64" -static -adhoc_codesign -arch arm64 -platform_version macos 11.0 11.0 -e _start arm64.o -o ld64-arm64
"$llvm/llvm-lipo" -create ld64.lld14-x86_64 ld64.lld22-arm64 -output universal

rm ./*.o
find . -type f ! -name build.sh -exec chmod 644 {} +

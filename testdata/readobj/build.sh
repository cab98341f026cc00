#!/usr/bin/env bash
# Builds the fixtures of the readers and of readobj into files/, and llvm-readobj's output for them into expected/.
set -euo pipefail
cd "$(dirname "$0")"
PATH=${LLVM_BIN:-/usr/lib/llvm-22/bin}:$PATH
rm -rf files expected
mkdir files expected
cd files

compile() { clang++ -c -O1 -fPIC -fno-exceptions -ffile-prefix-map="$(dirname "$PWD")"=/src -target "$1" ../sample.cpp -o "${@:2}"; }
link() { ld.lld -shared -z max-page-size=16 -z common-page-size=16 --build-id "$@"; }

declare -A abi=([armv7]=eabihf)
for arch in x86_64 i386 aarch64 armv7 mips mips64el powerpc64 s390x; do
    compile $arch-linux-gnu${abi[$arch]:-} $arch.o
done
compile riscv64-linux-gnu crel.o -Wa,--crel,--allow-experimental-crel
compile x86_64-linux-gnu compressed.o -g -gz=zlib
clang -c -target aarch64-linux-gnu ../notes.s -o notes-aarch64.o
clang -c -target x86_64-linux-gnu ../notes.s -o notes.o

echo 'int importedData; int imported(int x) { return x; }' | clang -c -fPIC -target x86_64-linux-gnu -xc - -o base.o
link base.o -soname libbase.so --version-script <(echo 'BASE_1 { *; };') -o libbase.so
link x86_64.o libbase.so -soname libsample.so -rpath '$ORIGIN:/opt/lib' -z now --pack-dyn-relocs=relr \
    --version-script <(echo 'V1 { table; }; V2 { _ZN*; } V1;') -o libsample.so
link i386.o --pack-dyn-relocs=relr -o i386-relr.so
link powerpc64.o --pack-dyn-relocs=relr -o powerpc64-relr.so
link mips.o -o mips.so
link aarch64.o --pack-dyn-relocs=android -o android-rela.so
link armv7.o --pack-dyn-relocs=android+relr --use-android-relr-tags -o android-rel.so
llvm-objcopy --strip-sections libsample.so no-sections.so
objcopy --only-keep-debug libsample.so libsample.debug

for arch in x86_64 arm64; do
    compile $arch-apple-macos12 macho-$arch.o -gdwarf-5
    ZERO_AR_DATE=1 ld64.lld -dylib -arch $arch -platform_version macos 12 12 -undefined dynamic_lookup \
        -oso_prefix "$PWD/" -install_name @rpath/libsample.dylib macho-$arch.o -o $arch.dylib
done
compile i386-apple-macos10.9 macho-i386.o
compile armv7-apple-ios9 macho-armv7.o
yaml2obj ../powerpc.yaml -o macho-powerpc.o
llvm-strip -x x86_64.dylib -o stripped.dylib
llvm-lipo -create macho-i386.o macho-armv7.o macho-arm64.o -output universal
llvm-lipo -create -fat64 macho-i386.o -output universal64

cp base.o a-member-with-a-long-name.o
for format in gnu bsd coff; do
    llvm-ar rcD --format=$format $format.a base.o a-member-with-a-long-name.o
done
llvm-ar rcD --thin thin.a base.o a-member-with-a-long-name.o
ar rcDT thin-nested.a gnu.a
llvm-ar rcD --format=darwin darwin.a macho-i386.o
llvm-ar rcD --format=darwin armv7.a macho-armv7.o
llvm-lipo -create darwin.a armv7.a -output universal.a
rm armv7.a arm64.dylib

for file in *; do
    # LLVM cannot read GNU's nested thin archives.
    [ "$file" = thin-nested.a ] || llvm-readobj @../flags.txt "$file" >"../expected/$file.txt" 2>/dev/null
done
# Tables that are printed on several threads. Symbol i is named s<i>, and relocation i refers to it.
seq 0 4199 | sed 's/.*/.long s&/' | llvm-mc -triple=x86_64-linux-gnu -filetype=obj -o ../long-tables.o
llvm-readobj -C -s --dt -r --dyn-relocations --expand-relocs libsample.so mips64el.o macho-i386.o >../expected/expanded.txt
llvm-readobj -S --sd base.o macho-i386.o >../expected/section-data.txt
llvm-readobj -z -p .debug_str -x .debug_str compressed.o >../expected/decompressed.txt
llvm-readobj --elf-output-style=JSON -h -S -l -d -r -s -n --dt --needed-libs libsample.so notes.o >../expected/llvm.json

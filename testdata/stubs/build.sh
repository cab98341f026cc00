#!/usr/bin/env bash
# Rebuilds the libraries with stubs, and expected.txt: where objdump, or mold's own symbols, say that each stub starts.
# Needs gcc, mold, LLVM 22, and binutils for x86-64, aarch64-linux-gnu, arm-linux-gnueabi and riscv64-linux-gnu.
set -euo pipefail
cd "$(dirname "$0")"
PATH=${LLVM_BIN:-/usr/lib/llvm-22/bin}:$PATH
: > expected.txt

compile() { clang -O1 -fPIC -fno-builtin -fno-ident -c calls.c -o calls.o --target="$1" "${@:2}"; }

# link NAME LINKER OBJDUMP [FLAG...]
link() {
    "$2" -shared calls.o -o "$1.so" -z max-page-size=4096 -z norelro "${@:4}"
    if [[ $2 = mold ]]; then
        llvm-nm "$1.so" | sed -nE 's/^0*([0-9a-f]+) . (.*)\$plt(got)?$/'"$1.so"' \1 \2@plt/p' >> expected.txt
        llvm-objcopy --wildcard --strip-symbol='*$*' "$1.so"
    else
        "$3" -d "$1.so" | sed -nE 's/^0*([0-9a-f]+) <([^*].*@plt)>:$/'"$1.so"' \1 \2/p' >> expected.txt
    fi
    chmod -x "$1.so"
}

for cpu in x86_64 i386; do
    emulation=(-m "elf_$cpu")
    compile $cpu-linux-gnu
    link $cpu-bfd ld objdump "${emulation[@]}" -z noseparate-code
    link $cpu-lld ld.lld objdump "${emulation[@]}"
    link $cpu-mold mold - "${emulation[@]}"
    compile $cpu-linux-gnu -fcf-protection
    link $cpu-bfd-ibt ld objdump "${emulation[@]}" -z noseparate-code -z ibtplt
    link $cpu-lld-ibt ld.lld objdump "${emulation[@]}" -z force-ibt
done
while read -r cpu target prefix; do
    compile "$target"
    link "$cpu-bfd" "$prefix-ld" "$prefix-objdump"
    link "$cpu-lld" ld.lld llvm-objdump
    link "$cpu-mold" mold -
done <<END
aarch64 aarch64-linux-gnu aarch64-linux-gnu
arm armv7-linux-gnueabi arm-linux-gnueabi
riscv64 riscv64-linux-gnu riscv64-linux-gnu
END
compile aarch64-linux-gnu -mbranch-protection=standard
link aarch64-bfd-pac aarch64-linux-gnu-ld aarch64-linux-gnu-objdump -z pac-plt
compile armv5te-linux-gnueabi -mthumb -O2
link arm-bfd-long arm-linux-gnueabi-ld arm-linux-gnueabi-objdump --long-plt

compile x86_64-apple-macos11
ld64.lld -dylib -arch x86_64 -platform_version macos 11 11 -undefined dynamic_lookup calls.o -o x86_64.dylib
llvm-objdump --macho --indirect-symbols x86_64.dylib |
    sed -nE '/__stubs/,/^Indirect/s/^0x0*([0-9a-f]+) +[0-9]+ _(.*)/x86_64.dylib \1 \2@plt/p' >> expected.txt
chmod -x x86_64.dylib
rm calls.o

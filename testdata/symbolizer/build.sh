#!/usr/bin/env bash
# Rebuilds the programs, their requests, and llvm-symbolizer's replies under each line of flags.txt. Needs g++ and LLVM 22.
set -euo pipefail
cd "$(dirname "$0")"
PATH=${LLVM_BIN:-/usr/lib/llvm-22/bin}:$PATH
unset DEBUGINFOD_URLS
FLAGS=(-O1 -nostdlib -static -fno-exceptions -gno-record-gcc-switches "-fdebug-prefix-map=$PWD=." -Wl,-e,start,--build-id,-z,noseparate-code)
clang++ "${FLAGS[@]}" -g variables.cpp -o clang
g++ "${FLAGS[@]}" -gdwarf-4 variables.cpp -o gcc
for version in 4 5; do
    clang++ "${FLAGS[@]}" -gdwarf-$version -gsplit-dwarf variables.cpp -o split$version
    llvm-dwp split$version-variables.dwo -o split$version.package
    rm split$version-variables.dwo
done
chmod -x clang gcc split4 split5

for program in clang gcc; do
    llvm-nm -S $program | while read -r start size kind name; do
        [[ -n $name && $((0x$size)) != 0 ]] || continue
        if [[ $kind = [tT] ]]; then
            for ((offset = 0; offset < 0x$size; offset += 5)); do printf 'CODE "%s" %#x\n' $program $((0x$start + offset)); done
            printf 'FRAME %s 0x%s\n%s %s+%d\n' $program "$start" $program "$name" $((0x$size - 1))
        else
            printf 'DATA %s %d\n' $program $((0x$start))
        fi
    done
done > requests.txt
printf '%s\n' 'clang 0x1' 'DATA clang 1' 'FRAME gcc 1' 'FILE:gcc nowhere' 'missing 0x10' 'BUILDID:abcd 1' 'gcc 12abc' >> requests.txt

while read -r flags; do
    echo "== $flags"
    llvm-symbolizer $flags < requests.txt 2>/dev/null
done < flags.txt | gzip -9n > replies.txt.gz

#!/usr/bin/env bash
# Rebuilds the failing links in this folder. Needs LLVM, binutils and mold.
set -euo pipefail
cd "$(dirname "$0")"
./generate.py . --seed 8 --count 30
(cd x86_64 && for linker in bfd gold; do ! ld.$linker -T layout.ld @inputs.rsp -Map=$linker.map -o failed 2>/dev/null; done)
(cd x86_64 && mold --no-fork @inputs.rsp -Map=mold.map -o failed)
rm -rf ./*/{obj,inputs.rsp,layout.ld,relocs.log,failed} {aarch64,riscv64}/lld-limit.log
chmod 644 ./*/relocs.elf

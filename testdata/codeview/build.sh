#!/usr/bin/env bash
# Rebuilds the CodeView fixtures: three objects, and the streams and summary that lld-link 22 makes of them.
set -euo pipefail
cd "$(dirname "$0")"
PATH=${LLVM_BIN:-/usr/lib/llvm-22/bin}:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
./generate "$scratch" --objects 3 --types 8
cp "$scratch"/obj/*.obj .
cp "$scratch/serial-summary.txt" summary.txt
llvm-pdbutil export --stream=2 --out=lld.tpi "$scratch/app.pdb" >/dev/null
llvm-pdbutil export --stream=4 --out=lld.ipi "$scratch/app.pdb" >/dev/null

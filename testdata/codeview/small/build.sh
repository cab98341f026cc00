#!/usr/bin/env bash
# Rebuilds the smallest input of each kind. Only Microsoft's compiler writes the last three, so yaml2obj stands in.
set -euo pipefail
cd "$(dirname "$0")"
PATH=${LLVM_BIN:-/usr/lib/llvm-22/bin}:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

compile() {
    clang++ --target=x86_64-pc-windows-msvc -c -g -gcodeview -fstandalone-debug -gno-codeview-command-line \
        -ffile-compilation-dir=. kinds.cpp "$@"
}
compile -o plain.obj
compile -o hashed.obj -gcodeview-ghash

lld-link /dll /noentry /noimplib /nodefaultlib /force:unresolved /debug /out:"$scratch/a.dll" plain.obj 2>/dev/null
guid='{00000001-0002-0003-0405-060708090A0B}'
llvm-pdbutil pdb2yaml -pdb-stream -tpi-stream -ipi-stream "$scratch/a.pdb" |
    sed -e 's/BlockSize: .*/BlockSize: 512/' -e "s/Guid: .*/Guid: '$guid'/" -e 's/ Signature: .*/ Signature: 1/' >"$scratch/a.yaml"
llvm-pdbutil yaml2pdb -pdb=server.pdb "$scratch/a.yaml"

# object FILE SECTION FIELD RECORD...
object() {
    local records
    printf -v records '%s, ' "${@:4}"
    yaml2obj -o "$1" <<END
--- !COFF
header: {Machine: IMAGE_FILE_MACHINE_AMD64, Characteristics: []}
sections: [{Name: '$2', Characteristics: [IMAGE_SCN_MEM_DISCARDABLE], $3: [${records%, }]}]
symbols: []
END
}
pointer() {
    echo "{Kind: LF_POINTER, Pointer: {ReferentType: $1, Attrs: 65548}}"
}
object header.obj '.debug$P' PrecompTypes "$(pointer 116)" "$(pointer 4096)" \
    '{Kind: LF_ENDPRECOMP, EndPrecomp: {Signature: 7}}' "$(pointer 4097)"
object user.obj '.debug$T' Types \
    '{Kind: LF_PRECOMP, Precomp: {StartTypeIndex: 4096, TypesCount: 2, Signature: 7, PrecompFilePath: header.obj}}' \
    "$(pointer 4099)" "$(pointer 4097)"
object client.obj '.debug$T' Types "{Kind: LF_TYPESERVER2, TypeServer2: {Guid: '$guid', Age: 1, Name: server.pdb}}"

// Each note that readobj decodes, and some that it only dumps.
.macro note owner, type, body:vararg
    .long 2f - 1f, 4f - 3f, \type
1:  .asciz "\owner"
2:  .balign 4
3:  \body
4:  .balign 4
.endm

.section .note.several, "a", @note
.balign 4
note GNU, 1, .long 0, 3, 2, 0
note GNU, 1, .long 0
note GNU, 2, .long 7
note GNU, 3, .byte 1, 0xab, 3
note GNU, 4, .ascii "gold 1.16"
note FreeBSD, 1, .long 1400097
note FreeBSD, 3, .ascii "amd64"
note FreeBSD, 4, .long 0x29
note FreeBSD, 4, .long 0
note Android, 1, .long 34
note Android, 4, .long 6
note LLVMOMPOFFLOAD, 2, .ascii "LLVM"
note "Go\0", 4, .ascii "the owner of a Go build id ends in two NULs"
note stapsdt, 3, .fill 16, 1, 0x80
note empty, 1, .fill 0

.section .note.gnu.property, "a", @note
.balign 8
    .long 4, 2f - 1f, 5
    .asciz "GNU"
1:  .long 1, 8, 0x1000, 0
    .long 2, 0
    .long 0xc0000000, 4, 7, 0
    .long 0xc0000001, 16, 0x10000002, 0, 0x55, 0
    .long 0xc0000002, 4, 0xf, 0
    .long 0xc0008001, 4, 0x3ff, 0
    .long 0xc0008002, 4, 0, 0
    .long 0xc0010001, 8, 0, 0
    .long 0xc0010002, 4, 5, 0
    .long 0xe0000000, 0
    .long 1, 99
2:

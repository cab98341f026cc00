# A Go build id as the linker leaves it, with the first part standing in for the last, and a second copy in the data.
.section .note.go.buildid, "a", @note
.p2align 2
.long 4, 83, 4
.ascii "Go\0\0"
.asciz "AAAAAAAAAAAAAAAAAAAA/BBBBBBBBBBBBBBBBBBBB/CCCCCCCCCCCCCCCCCCCC/AAAAAAAAAAAAAAAAAAAA"
.data
.asciz "AAAAAAAAAAAAAAAAAAAA/BBBBBBBBBBBBBBBBBBBB/CCCCCCCCCCCCCCCCCCCC/AAAAAAAAAAAAAAAAAAAA"

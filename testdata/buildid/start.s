.text
.globl _start
.p2align 2
_start: .long 0x11223344
.data
.ascii "sample data"

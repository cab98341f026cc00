package dev.objlens.common.object;

/** An instruction set. Word size and byte order are the file's. */
public enum Architecture {
    X86,
    X86_64,
    ARM,
    AARCH64,
    RISCV,
    POWERPC,
    POWERPC64,
    S390,
    MIPS,
    LOONGARCH,
    OTHER
}

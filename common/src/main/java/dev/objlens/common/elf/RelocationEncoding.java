package dev.objlens.common.elf;

import org.jspecify.annotations.Nullable;

/** The ways in which a table of relocations is stored. */
public enum RelocationEncoding {
    REL,
    RELA,
    /** Addresses and bitmaps of the words that need the load address added. */
    RELR,
    /** LLVM's compact form for objects. */
    CREL,
    ANDROID_REL,
    ANDROID_RELA;

    /** Returns null for a section that holds no relocations. */
    public static @Nullable RelocationEncoding of(int machine, int sectionType) {
        return switch (sectionType) {
            case Elf.SHT_REL -> REL;
            case Elf.SHT_RELA -> RELA;
            case Elf.SHT_RELR, Elf.SHT_ANDROID_RELR -> RELR;
            case Elf.SHT_AARCH64_AUTH_RELR -> machine == Elf.EM_AARCH64 ? RELR : null;
            case Elf.SHT_CREL -> CREL;
            case Elf.SHT_ANDROID_REL -> ANDROID_REL;
            case Elf.SHT_ANDROID_RELA -> ANDROID_RELA;
            default -> null;
        };
    }
}

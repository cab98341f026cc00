package dev.objlens.readobj.buildid;

import java.util.Locale;

/** A value of the linkers' {@code --build-id} option that makes the id a hash. */
public enum Style {
    FAST,
    MD5,
    SHA1,
    TREE,
    SHA256;

    int idLength(Linker linker) {
        return switch (this) {
            case FAST -> linker == Linker.MOLD ? 32 : 8;
            case MD5 -> 16;
            case SHA1, TREE -> 20;
            case SHA256 -> 32;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

package dev.objlens.readobj.buildid;

/** A program that writes ids. */
public enum Linker {
    BFD("bfd"),
    GOLD("gold"),
    LLD("lld"),
    MOLD("mold"),
    GO("go"),
    LD64_LLD("ld64.lld"),
    LD64("ld64"),
    DWZ("dwz");

    private final String spelling;

    Linker(String spelling) {
        this.spelling = spelling;
    }

    @Override
    public String toString() {
        return spelling;
    }
}

package dev.objlens.readobj.relocs;

/** What helps against each kind of overflow. */
enum Advice {
    DEBUG("debug data", "shrink it with -gsplit-dwarf or -fdebug-types-section, or widen its offsets with -gdwarf64"),
    UNWIND(
            "exception tables",
            "place them between the code and the data they name, or use -mcmodel=large for 8-byte encodings"),
    THREAD_LOCAL("thread-local data", "shrink .tdata and .tbss, and keep the GOT near the code"),
    TABLE("the GOT or PLT", "place them next to .text, and move large data behind them with -mcmodel=medium"),
    SHORT("short references", "keep both ends in one section, or use the long form of the instruction"),
    CALL(
            "text to text",
            "range-extension thunks where the linker has them; else keep the code together, split off shared libraries, or use -mcmodel=large"),
    ABSOLUTE("absolute addresses", "link at a lower address, or compile with -fPIE (-mcmodel=medany on RISC-V)"),
    CODE_TO_DATA(
            "text to data",
            "move large objects out of the way with -mcmodel=medium and -mlarge-data-threshold, or shrink what lies between"),
    DATA("data to elsewhere", "order the sections so that the two are neighbours, or use 64-bit entries"),
    UNKNOWN(
            "unknown sections",
            "link with -Map=FILE and pass --map FILE, or link with --emit-relocs --noinhibit-exec and pass the output");

    private final String kind;
    private final String remedy;

    Advice(String kind, String remedy) {
        this.kind = kind;
        this.remedy = remedy;
    }

    static Advice of(String type, String source, String target) {
        Rule rule = Rules.named(type);
        if (source.startsWith(".debug_")) {
            return DEBUG;
        } else if (source.startsWith(".eh_frame") || source.equals(".gcc_except_table")) {
            return UNWIND;
        } else if (type.contains("TLS") || type.contains("TPOFF") || type.contains("TPREL")) {
            return THREAD_LOCAL;
        } else if (type.contains("GOT") || target.startsWith(".got") || target.startsWith(".plt")) {
            return TABLE;
        } else if (rule != null && !rule.isLongRange()) {
            return SHORT;
        } else if (rule != null && rule.base() == Rule.Base.ABSOLUTE) {
            return ABSOLUTE;
        } else if (type.contains("PLT")
                || type.contains("CALL")
                || type.contains("JUMP")
                || (isCode(source) && isCode(target))) {
            return CALL;
        } else if (source.equals(OverflowReport.UNKNOWN) || target.equals(OverflowReport.UNKNOWN)) {
            return UNKNOWN;
        }
        return isCode(source) ? CODE_TO_DATA : DATA;
    }

    String line() {
        return kind + ": " + remedy;
    }

    private static boolean isCode(String section) {
        return section.contains("text")
                || section.equals(".init")
                || section.equals(".fini")
                || section.startsWith(".plt");
    }
}

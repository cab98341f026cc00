package dev.objlens.readobj.dump;

import java.util.List;

/** What can be printed of a file, in the order of the output, with the flags that ask for it. */
enum Part {
    FILE_HEADER("h", "file-header", "file-headers"),
    SECTIONS("S", "sections", "section-headers"),
    PROGRAM_HEADERS("l", "program-headers", "segments"),
    DYNAMIC_TABLE("d", "dynamic-table", "dynamic"),
    NEEDED_LIBRARIES("needed-libs"),
    RELOCATIONS("r", "relocations", "relocs"),
    DYNAMIC_RELOCATIONS("dyn-relocations"),
    SYMBOLS("s", "symbols", "syms"),
    DYNAMIC_SYMBOLS("dyn-symbols", "dyn-syms"),
    STRING_DUMP("p", "string-dump"),
    HEX_DUMP("x", "hex-dump"),
    NOTES("n", "notes"),
    MACHO_SEGMENTS("macho-segment"),
    STACK_MAPS("stackmap");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<String> flags;

    Part(String... flags) {
        this.flags = List.of(flags);
    }
}

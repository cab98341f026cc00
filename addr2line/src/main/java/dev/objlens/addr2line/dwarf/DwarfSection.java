package dev.objlens.addr2line.dwarf;

/** The sections that we read. */
enum DwarfSection {
    INFO(".debug_info"),
    ABBREV(".debug_abbrev"),
    ARANGES(".debug_aranges"),
    LINE(".debug_line"),
    STR(".debug_str"),
    LINE_STR(".debug_line_str"),
    STR_OFFSETS(".debug_str_offsets"),
    ADDR(".debug_addr"),
    LOC(".debug_loc"),
    LOCLISTS(".debug_loclists"),
    RANGES(".debug_ranges"),
    RNGLISTS(".debug_rnglists");

    final String sectionName;

    DwarfSection(String sectionName) {
        this.sectionName = sectionName;
    }
}

package dev.objlens.addr2line.dwarf;

/** The further slots of a reader from {@link Unit#variableEntries}. Lookups of code skip these attributes unread. */
final class VariableSlot {
    static final int LOCATION = 24;
    static final int TYPE = 25;
    static final int BYTE_SIZE = 26;
    static final int LOWER_BOUND = 27;
    static final int UPPER_BOUND = 28;
    static final int ELEMENT_COUNT = 29;
    static final int TAG_OFFSET = 30;
    static final int FRAME_BASE = 31;

    /** Only a unit has this, and only a function a frame base. */
    static final int LOCLISTS_BASE = FRAME_BASE;

    private VariableSlot() {}

    static int of(long attribute) {
        return switch ((int) attribute) {
            case 0x02 -> LOCATION; // DW_AT_location
            case 0x0b -> BYTE_SIZE; // DW_AT_byte_size
            case 0x22 -> LOWER_BOUND; // DW_AT_lower_bound
            case 0x2f -> UPPER_BOUND; // DW_AT_upper_bound
            case 0x37 -> ELEMENT_COUNT; // DW_AT_count
            case 0x40 -> FRAME_BASE; // DW_AT_frame_base
            case 0x49 -> TYPE; // DW_AT_type
            case 0x8c -> LOCLISTS_BASE; // DW_AT_loclists_base
            case 0x3e03 -> TAG_OFFSET; // DW_AT_LLVM_tag_offset
            default -> Slot.of(attribute);
        };
    }
}

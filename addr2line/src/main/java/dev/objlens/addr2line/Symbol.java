package dev.objlens.addr2line;

import dev.objlens.addr2line.names.Name;
import dev.objlens.common.object.Section;

/**
 * A symbol.
 *
 * @param offset where it starts in its section
 * @param size 0 if the file does not say
 */
public record Symbol(Name name, Section section, long offset, long size) {
    /** Returns the address that {@code nm} prints. */
    public long address() {
        return section.statedAddress() + offset;
    }
}

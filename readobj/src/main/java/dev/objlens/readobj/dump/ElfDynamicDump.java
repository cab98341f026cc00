package dev.objlens.readobj.dump;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.ElfDynamic;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfSymbols;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the dynamic table, and the names that it holds. */
final class ElfDynamicDump {
    static final String NO_LOAD_NAME = "<Not found>";

    private final Dump dump;
    private final Printer out;
    private final ElfFile file;
    private final @Nullable ElfDynamic dynamic;
    private @Nullable Bytes strings;

    ElfDynamicDump(Dump dump, ElfFile file) {
        this.dump = dump;
        this.out = dump.out;
        this.file = file;
        this.dynamic = file.dynamic();
    }

    String loadName() {
        List<String> names = strings(Elf.DT_SONAME);
        return names.isEmpty() ? NO_LOAD_NAME : names.getLast();
    }

    void printNeededLibraries() {
        printLibraries(out, strings(Elf.DT_NEEDED));
    }

    static void printLibraries(Printer out, List<String> libraries) {
        Collections.sort(libraries);
        out.openList("NeededLibraries");
        for (String library : libraries) {
            out.item(library);
        }
        out.close();
    }

    void printTable() {
        List<ElfDynamic.Entry> entries = dynamic == null ? List.of() : dynamic.entries();
        if (entries.isEmpty() && !out.isJson()) {
            return;
        }
        DynamicTags tags = new DynamicTags(file.header().machine());
        int width = 0;
        for (ElfDynamic.Entry entry : entries) {
            width = Math.max(width, tags.name(entry.tag()).length());
        }
        int digits = 2 * file.addressSize();
        String columns = "  Tag" + " ".repeat(digits) + "Type" + " ".repeat(Math.max(width - 3, 0)) + "Name/Value";
        out.openList("DynamicSection", "DynamicSection [ (" + entries.size() + " entries)\n" + columns, "]");
        for (ElfDynamic.Entry entry : entries) {
            String name = tags.name(entry.tag());
            if (out.isJson()) {
                printFields(name, entry);
            } else {
                ByteSink line = new ByteSink()
                        .ascii("0x")
                        .upperHex(entry.tag(), digits)
                        .put(' ')
                        .ascii(name);
                out.item(line.ascii(" ".repeat(width - name.length() + 1)).text(describe(name, entry.value())));
            }
        }
        out.close();
    }

    private String describe(String tag, long value) {
        String meaning = DynamicTags.stringMeaning(tag);
        return meaning == null ? DynamicTags.describeNumber(tag, value) : meaning + ": [" + string(value) + "]";
    }

    private void printFields(String tag, ElfDynamic.Entry entry) {
        out.open("");
        out.hex("Tag", entry.tag());
        out.string("Type", tag);
        out.hex("Value", entry.value());
        FlagSet flags = DynamicTags.flags(tag);
        if (flags != null) {
            printList("Flags", flags.namesIn(entry.value()));
        } else if (tag.equals("RPATH") || tag.equals("RUNPATH")) {
            printList("Path", List.of(string(entry.value()).split(":", -1)));
        } else if (DynamicTags.stringMeaning(tag) != null) {
            out.string(
                    tag.equals("SONAME") ? "Name" : tag.equals("USED") ? "Object" : "Library", string(entry.value()));
        }
        out.close();
    }

    private void printList(String label, List<String> items) {
        out.openList(label);
        for (String item : items) {
            out.item(item);
        }
        out.close();
    }

    private List<String> strings(long tag) {
        List<String> found = new ArrayList<>();
        for (ElfDynamic.Entry entry : dynamic == null ? List.<ElfDynamic.Entry>of() : dynamic.entries()) {
            if (entry.tag() == tag) {
                found.add(string(entry.value()));
            }
        }
        return found;
    }

    private String string(long offset) {
        try {
            strings = strings == null ? findStrings() : strings;
            return strings.string(offset);
        } catch (InputException e) {
            dump.faults.note(e);
            return Dump.UNREADABLE;
        }
    }

    private Bytes findStrings() {
        Bytes loaded = dynamic == null ? null : dynamic.strings();
        if (loaded != null) {
            return loaded;
        }
        ElfSymbols symbols = file.dynamicSymbols();
        if (symbols == null) {
            throw new InputException(file.bytes().name(), "the dynamic table has no string table");
        }
        return symbols.names();
    }
}

package dev.objlens.addr2line.symbols;

import dev.objlens.addr2line.symbols.StubDecoder.Stub;
import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.ElfDynamic;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfRelocations;
import dev.objlens.common.elf.ElfSection;
import dev.objlens.common.elf.ElfSymbols;
import dev.objlens.common.object.Architecture;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.object.SymbolVisitor.Binding;
import dev.objlens.common.object.SymbolVisitor.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Names the stubs of an ELF file after the relocations of the slots through which they jump. */
final class PltStubs {
    private static final List<String> SECTIONS = List.of(".plt", ".plt.sec", ".plt.bnd", ".plt.got", ".iplt");
    private static final long DT_PLTGOT = 3;
    private static final long DT_RELACOUNT = 0x6ffffff9;
    private static final long DT_RELCOUNT = 0x6ffffffa;

    private final ElfFile file;
    private final @Nullable ElfDynamic dynamic;
    private final long addressMask;
    private final Stubs named;
    private final Map<Long, List<Stub>> unnamedBySlot = new HashMap<>();
    private final Map<Long, List<Stub>> byResolver = new HashMap<>();

    private record Alias(String name, Binding binding) {}

    PltStubs(ElfFile file, Stubs named) {
        this.file = file;
        this.dynamic = file.dynamic();
        this.addressMask = -1L >>> (Long.SIZE - 8 * file.addressSize());
        this.named = named;
    }

    void find(@Nullable ObjectFile debugFile) {
        for (ElfSection section : file.sectionHeaders()) {
            if (section.has(Elf.SHF_EXECINSTR) && SECTIONS.contains(section.name())) {
                decode(section);
            }
        }
        // The PLT's own relocations come last, and often spare reading the others.
        for (ElfSection table : file.sectionHeaders().reversed()) {
            boolean relocates = table.type() == Elf.SHT_RELA || table.type() == Elf.SHT_REL;
            if (relocates && table.has(Elf.SHF_ALLOC) && !unnamedBySlot.isEmpty()) {
                nameByRelocations(table);
            }
        }
        if (!byResolver.isEmpty()) {
            nameByResolvers(debugFile == null ? List.of(file) : List.of(file, debugFile));
        }
    }

    private void decode(ElfSection section) {
        Bytes code = file.contents(section);
        for (Stub stub :
                StubDecoder.decode(file.architecture(), code.toArray(0, code.size()), section.address(), gotBase())) {
            long slot = stub.pushes() ? slotOfPushed(stub.slot()) : stub.slot();
            listAt(unnamedBySlot, slot & addressMask).add(stub);
        }
    }

    /** Only i386 needs this: mold counts from {@code .got}, and the other linkers from {@code .got.plt}. */
    private long gotBase() {
        ElfSection got = file.section(".got");
        ElfSection comment = file.architecture() == Architecture.X86 ? file.section(".comment") : null;
        if (got != null && comment != null) {
            for (ByteReader in = file.contents(comment).reader(0); in.hasRemaining(); ) {
                if (in.string().startsWith("mold ")) {
                    return got.address();
                }
            }
        }
        return dynamicValue(DT_PLTGOT);
    }

    private long dynamicValue(long tag) {
        return dynamic == null ? 0 : dynamic.value(tag).orElse(0);
    }

    /** An i386 stub pushes its relocation's offset, and an x86-64 one its index. */
    private long slotOfPushed(long pushed) {
        boolean byOffset = file.architecture() == Architecture.X86;
        ElfSection table = file.section(byOffset ? ".rel.plt" : ".rela.plt");
        long index = byOffset ? pushed / 8 : pushed;
        ElfRelocations entries = table == null ? null : file.relocations(table);
        if (entries == null || index < 0 || index >= entries.count()) {
            return 0;
        }
        entries.moveBefore(index);
        return entries.next() ? entries.offset() : 0;
    }

    private void nameByRelocations(ElfSection table) {
        ElfSymbols symbols = file.dynamicSymbols();
        ElfRelocations entry = file.relocations(table);
        if (table.name().endsWith(".dyn")) {
            // Most of this table is relative relocations, which come first and have no stubs.
            entry.moveBefore(
                    Math.clamp(dynamicValue(entry.hasAddends() ? DT_RELACOUNT : DT_RELCOUNT), 0, entry.count()));
        }
        while (entry.next()) {
            List<Stub> stubs = unnamedBySlot.remove(entry.offset());
            if (stubs != null && entry.symbol() == 0) {
                listAt(byResolver, resolver(entry)).addAll(stubs);
            } else if (stubs != null && symbols != null) {
                name(stubs, symbols.moveTo(entry.symbol()).name());
            }
        }
    }

    /** A slot with no symbol is an IRELATIVE one: the loader fills it with what a resolver returns. */
    private long resolver(ElfRelocations entry) {
        Bytes slot = entry.hasAddends() ? null : file.loadedAt(entry.offset());
        long address = slot == null ? entry.addend() : slot.reader(0).unsigned(file.addressSize());
        return address & addressMask & (file.architecture() == Architecture.ARM ? ~1L : ~0L);
    }

    private void nameByResolvers(List<ObjectFile> symbolFiles) {
        Map<Long, Alias> best = new HashMap<>();
        for (ObjectFile symbolFile : symbolFiles) {
            symbolFile.forEachSymbol((address, _, kind, binding, names, offset) -> {
                if (kind == Kind.FUNCTION && byResolver.containsKey(address)) {
                    Alias alias = new Alias(names.string(offset), binding);
                    Alias other = best.get(address);
                    best.put(address, other == null || isPlainer(alias, other) ? alias : other);
                }
            });
        }
        for (Map.Entry<Long, List<Stub>> entry : byResolver.entrySet()) {
            Alias alias = best.get(entry.getKey());
            name(entry.getValue(), alias != null ? alias.name() : "*ABS*+0x" + Long.toHexString(entry.getKey()));
        }
    }

    /** The name that callers use is exported, and has no underscores before it. */
    private static boolean isPlainer(Alias alias, Alias other) {
        if ((alias.binding() == Binding.LOCAL) != (other.binding() == Binding.LOCAL)) {
            return other.binding() == Binding.LOCAL;
        }
        if (alias.name().startsWith("_") != other.name().startsWith("_")) {
            return other.name().startsWith("_");
        }
        return alias.binding().compareTo(other.binding()) > 0;
    }

    private void name(List<Stub> stubs, String target) {
        int version = target.indexOf('@');
        for (Stub stub : stubs) {
            named.add(stub.address(), stub.size(), version > 0 ? target.substring(0, version) : target);
        }
    }

    private static List<Stub> listAt(Map<Long, List<Stub>> lists, long key) {
        return lists.computeIfAbsent(key, _ -> new ArrayList<>(1));
    }
}

package dev.objlens.readobj.relocs;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfRelocations;
import dev.objlens.common.elf.ElfSection;
import dev.objlens.readobj.relocs.OverflowReport.Group;
import dev.objlens.readobj.relocs.OverflowReport.Headroom;
import dev.objlens.readobj.relocs.OverflowReport.Relocations;
import dev.objlens.readobj.relocs.OverflowReport.Sample;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Recomputes a run of one section's relocations. They name what the compiler asked for, not what the linker did, so a
 * value counts only if the place really holds its low bits.
 */
final class RelocationScan {
    /** The references of one type to one section that fit. */
    private static final class Fit {
        long count;
        long closest;
        long headroom = Long.MAX_VALUE;
    }

    private final Targets targets;
    private final ElfSection source;
    private final ByteReader contents;
    private final long contentSize;
    private final boolean bigEndian;
    private final boolean wrapsAt32Bits;
    private final @Nullable Rule[] rules;
    private final Map<Long, Fit> fits = new HashMap<>();
    private final Tally overflows;
    private long lastKey = -1;
    private Fit lastFit = new Fit();
    private long checked;
    private long rewritten;
    private long unconfirmed;
    private long otherTypes;

    RelocationScan(
            ElfFile file, @Nullable Rule[] rules, Targets targets, ElfSection source, Bytes bytes, int sampleLimit) {
        this.targets = targets;
        this.source = source;
        this.contents = bytes.reader(0);
        this.contentSize = bytes.size();
        this.bigEndian = bytes.order().equals(ByteOrder.BIG_ENDIAN);
        this.wrapsAt32Bits = file.header().machine() == Elf.EM_RISCV && file.addressSize() == Integer.BYTES;
        this.rules = rules;
        this.overflows = new Tally(sampleLimit);
    }

    void scan(ElfRelocations entries, long count) {
        for (long left = count; left > 0 && entries.next(); left--) {
            int type = entries.type();
            Rule rule = type >= 0 && type < rules.length ? rules[type] : null;
            if (rule == null) {
                otherTypes++;
            } else if (entries.symbol() < targets.symbolCount()
                    && examine(rule, entries.offset(), (int) entries.symbol(), entries.addend())) {
                checked++;
            } else {
                rewritten++;
            }
        }
    }

    /** Few samples are kept, so their targets are the numbers of symbols until {@link SampleOwners} names them. */
    List<Group> overflows() {
        return overflows.groups();
    }

    List<Headroom> headroom() {
        List<Headroom> found = new ArrayList<>();
        for (Map.Entry<Long, Fit> entry : fits.entrySet()) {
            Rule rule = Objects.requireNonNull(rules[(int) (entry.getKey() >>> Integer.SIZE)]);
            String target = targets.section(entry.getKey().intValue()).name();
            Fit fit = entry.getValue();
            found.add(new Headroom(
                    rule.name(), source.name(), target, fit.count, rule.range(), fit.closest, fit.headroom, false));
        }
        return found;
    }

    Relocations counts() {
        return new Relocations(checked, rewritten, unconfirmed, otherTypes, false);
    }

    /** Returns whether it became clear where the reference leads. */
    private boolean examine(Rule rule, long place, int symbol, long addend) {
        long offset = place - source.address();
        if (offset < 0 || offset > contentSize - rule.field().size) {
            return false;
        }
        long stored = read(rule.field(), offset);
        long value = rule.value(targets.address(symbol) + addend, place);
        value = wrapsAt32Bits ? (int) value : value;
        boolean direct = !targets.isIndirect(symbol) && stored == rule.field().wrap(value);
        if (direct && rule.range().excess(value) == 0) {
            record(rule, offset, symbol, targets.sectionOf(symbol), value);
            return true;
        }
        return stored != Rule.REPLACED && examineUnusual(rule, place, symbol, stored, value, direct);
    }

    private boolean examineUnusual(Rule rule, long place, int symbol, long stored, long value, boolean direct) {
        long offset = place - source.address();
        if (isUnwrittenCall(rule, offset, stored)) {
            boolean explained = !targets.isIndirect(symbol) && rule.range().excess(value) > 0;
            if (explained) {
                record(rule, offset, symbol, targets.sectionOf(symbol), value);
            } else {
                unconfirmed++;
            }
            return explained;
        }
        for (int index : targets.tables(routeAt(rule, offset, symbol))) {
            OutputSection table = targets.section(index);
            // The one value with these low bits that lies near the table. A call that matches its symbol needs none.
            long middle = rule.value(table.address() + table.size() / 2, place);
            long actual = middle + rule.field().wrap(stored - middle);
            boolean plausible = actual == stored || (rule.isLongRange() && (!direct || rule.route() == Rule.Route.GOT));
            if (plausible && table.overlaps(rule.firstTarget(place, actual), rule.targetSpan())) {
                record(rule, offset, symbol, index, actual);
                return true;
            }
        }
        if (direct) {
            record(rule, offset, symbol, targets.sectionOf(symbol), value);
            return true;
        }
        // Dropped pieces of .eh_frame leave entries behind.
        if (rule.route() != Rule.Route.GOT
                && rule.range().excess(value) > 0
                && !targets.isIndirect(symbol)
                && targets.isRealSection(targets.sectionOf(symbol))
                && source.has(Elf.SHF_ALLOC)
                && !source.name().equals(".eh_frame")) {
            unconfirmed++;
        }
        return false;
    }

    /** A RISC-V call that does not fit is left as the assembler wrote it: a jump to itself. */
    private boolean isUnwrittenCall(Rule rule, long offset, long stored) {
        if (rule.field() != Rule.Field.RISCV_AUIPC
                || rule.route() != Rule.Route.PLT
                || stored != 0
                || offset > contentSize - 8) {
            return false;
        }
        long jalrOffset = read(Rule.Field.DATA32, offset + 4) >> 20;
        return jalrOffset == 0;
    }

    /** Returns the detour that this reference may have taken. */
    private Rule.Route routeAt(Rule rule, long offset, int symbol) {
        // To a program, the address of an imported or indirect function is that of its PLT entry.
        boolean livesInPlt = targets.isIndirect(symbol) && source.has(Elf.SHF_ALLOC);
        if (rule.route() == Rule.Route.DIRECT) {
            return livesInPlt ? Rule.Route.PLT : Rule.Route.DIRECT;
        }
        return mayUseTable(rule, offset, livesInPlt) ? rule.route() : Rule.Route.DIRECT;
    }

    /** On x86 the bytes before the field tell a call or a load through a table from what relaxation puts there. */
    private boolean mayUseTable(Rule rule, long offset, boolean livesInPlt) {
        if (rule.machine() != Elf.EM_X86_64 || !source.has(Elf.SHF_EXECINSTR)) {
            return true;
        }
        int last = offset < 1 ? 0 : (int) read(Rule.Field.DATA8, offset - 1) & 0xff;
        int previous = offset < 2 ? 0 : (int) read(Rule.Field.DATA8, offset - 2) & 0xff;
        boolean ripRelative = (last & 0xc7) == 0x05;
        if (rule.route() == Rule.Route.PLT) {
            boolean conditionalJump = previous == 0x0f && (last & 0xf0) == 0x80;
            boolean takesAddress = livesInPlt && previous == 0x8d && ripRelative;
            return last == 0xe8 || last == 0xe9 || conditionalJump || takesAddress;
        }
        boolean leaOrJump = previous == 0x8d || previous == 0xe9;
        return ripRelative && !leaOrJump;
    }

    private long read(Rule.Field field, long offset) {
        contents.seek(offset);
        long word = field.size == Integer.BYTES ? contents.u32() : contents.unsigned(field.size);
        // Instructions are little-endian whatever the data is.
        return field.decode(
                bigEndian && !field.isData() ? Long.reverseBytes(word) >>> (Long.SIZE - 8 * field.size) : word);
    }

    private void record(Rule rule, long offset, int symbol, int target, long value) {
        if (rule.range().excess(value) > 0) {
            recordOverflow(rule, offset, symbol, target, value);
            return;
        }
        // A constant stays what it is however the program grows.
        if (!rule.isLongRange() || (rule.base() == Rule.Base.ABSOLUTE && !targets.isRealSection(target))) {
            return;
        }
        long key = (long) rule.type() << Integer.SIZE | target;
        if (key != lastKey) {
            lastKey = key;
            lastFit = fits.computeIfAbsent(key, _ -> new Fit());
        }
        lastFit.count++;
        if (rule.headroom(value) < lastFit.headroom) {
            lastFit.headroom = rule.headroom(value);
            lastFit.closest = value;
        }
    }

    private void recordOverflow(Rule rule, long offset, int symbol, int target, long value) {
        var sample = new Sample(null, source.name(), offset, null, Integer.toString(symbol), value);
        overflows.add(rule.name(), source.name(), targets.section(target).name(), rule.range(), sample);
    }
}

package dev.objlens.stackmap.cli;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.bytes.FormatException;
import dev.objlens.common.cli.Console;
import dev.objlens.stackmap.LocationKind;
import dev.objlens.stackmap.RegisterNames;
import dev.objlens.stackmap.StackMapFunction;
import dev.objlens.stackmap.StackMapRecord;
import dev.objlens.stackmap.Statepoint;
import org.jspecify.annotations.Nullable;

/** The readable text of functions and records. */
final class TextView implements TableWalk.View<RuntimeException> {
    private final Names names = new Names();
    private final ByteSink text;
    private final TextCache locations;
    private final @Nullable Statepoint statepoint;
    private final Faults faults;

    TextView(ByteSink text, TextCache locations, boolean statepoints, Faults faults) {
        this.text = text;
        this.locations = locations;
        this.statepoint = statepoints ? new Statepoint() : null;
        this.faults = faults;
    }

    static ByteSink putName(ByteSink text, String name) {
        return text.text(Console.printable(name));
    }

    @Override
    public void function(StackMapFunction function) {
        if (function.stackSize() == TableWalk.NO_FRAME) {
            text.ascii("\nrecords that no function claims\n");
            return;
        }
        String name = function.name();
        putName(text.put('\n'), name == null ? "??" : names.demangled(name)).ascii(" at ");
        if (function.address() == StackMapFunction.UNKNOWN) {
            text.ascii("an address outside this file's code");
        } else {
            text.ascii("0x").hex(function.address(), 1);
        }
        String section = function.section();
        if (section != null) {
            putName(text.ascii(" in "), section);
        }
        if (function.stackSize() == StackMapFunction.DYNAMIC) {
            text.ascii(", dynamic frame\n");
        } else {
            text.ascii(", frame of ").unsignedDecimal(function.stackSize()).ascii(" bytes\n");
        }
    }

    @Override
    public void record(StackMapFunction function, StackMapRecord record) {
        text.ascii("  ");
        if (function.address() != StackMapFunction.UNKNOWN) {
            text.ascii("0x")
                    .hex(function.address() + record.instructionOffset(), 1)
                    .put(' ');
        }
        text.ascii("+0x").hex(record.instructionOffset(), 1).ascii(" id ").unsignedDecimal(record.id());
        if (statepoint != null && statepoint.decode(record)) {
            putStatepoint(statepoint, record);
        } else {
            text.put('\n');
            for (int i = 0, count = record.locationCount(); i < count; i++) {
                text.ascii("    ").unsignedDecimal(i).ascii(": ");
                putLocation(record, i).put('\n');
            }
        }
        int liveOuts = record.liveOutCount();
        for (int i = 0; i < liveOuts; i++) {
            locations.putLiveOut(record, i, text.ascii(i == 0 ? "    live-outs: " : ", "));
        }
        if (liveOuts > 0) {
            text.put('\n');
        }
    }

    private void putStatepoint(Statepoint decoded, StackMapRecord record) {
        text.ascii(", statepoint, calling convention ").unsignedDecimal(decoded.callingConvention());
        text.ascii(
                switch (decoded.callingConvention()) {
                    case 0 -> " (C)";
                    case 8 -> " (fast)";
                    case 9 -> " (cold)";
                    default -> "";
                });
        text.ascii((decoded.flags() & Statepoint.GC_TRANSITION) != 0 ? ", GC transition" : "");
        text.ascii((decoded.flags() & Statepoint.DEOPT_LIVE_IN) != 0 ? ", deopt live-in\n" : "\n");
        for (int i = 0; i < decoded.deoptCount(); i++) {
            text.ascii("    deopt ").unsignedDecimal(i).ascii(": ");
            putLocation(record, decoded.deopt(i)).put('\n');
        }
        for (int i = 0; i < decoded.pairCount(); i++) {
            text.ascii("    base ");
            putLocation(record, decoded.base(i)).ascii(", derived ");
            putLocation(record, decoded.derived(i)).put('\n');
        }
        for (int i = 0; i < decoded.allocaCount(); i++) {
            text.ascii("    alloca ");
            putLocation(record, decoded.alloca(i)).put('\n');
        }
    }

    private ByteSink putLocation(StackMapRecord record, int location) {
        return locations.putLocation(record, location, text, faults);
    }

    /** Writes registers by name, and memory operands much as an assembler does. */
    record Spelling(RegisterNames registers) implements TextCache.Spelling {
        @Override
        public void location(StackMapRecord record, int location, ByteSink text, Faults faults) {
            try {
                spell(record, location, registers, text);
            } catch (FormatException e) {
                faults.add(e);
                text.ascii("invalid");
            }
        }

        @Override
        public void liveOut(int register, int size, ByteSink text) {
            putSize(text.ascii(registers.name(register)), size);
        }
    }

    private static void spell(StackMapRecord record, int location, RegisterNames registers, ByteSink text) {
        LocationKind kind = record.kind(location);
        if (kind.isConstant()) {
            text.decimal(record.constant(location));
            return;
        }
        text.ascii(kind == LocationKind.INDIRECT ? "[" : "").ascii(registers.name(record.register(location)));
        if (kind != LocationKind.REGISTER) {
            long offset = record.offset(location);
            text.put(offset < 0 ? '-' : '+').unsignedDecimal(Math.abs(offset));
        }
        if (kind != LocationKind.DIRECT) {
            putSize(text.ascii(kind == LocationKind.INDIRECT ? "]" : ""), record.size(location));
        }
    }

    private static ByteSink putSize(ByteSink text, int size) {
        return text.ascii(" (").unsignedDecimal(size).ascii(size == 1 ? " byte)" : " bytes)");
    }
}

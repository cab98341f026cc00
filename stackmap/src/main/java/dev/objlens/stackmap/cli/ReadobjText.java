package dev.objlens.stackmap.cli;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.bytes.FormatException;
import dev.objlens.common.cli.Output;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.stackmap.LocationKind;
import dev.objlens.stackmap.RecordCursor;
import dev.objlens.stackmap.StackMapRecord;
import dev.objlens.stackmap.StackMapTable;
import dev.objlens.stackmap.StackMaps;
import java.util.Arrays;
import java.util.List;

/** What {@code llvm-readobj --stackmap} prints after a file's preamble, for every table rather than the first. */
public final class ReadobjText {
    private static final byte[][] LABELS = new byte[64][];

    static {
        Arrays.setAll(LABELS, ReadobjText::label);
    }

    private ReadobjText() {}

    /**
     * Prints all that can be read of a file's tables.
     *
     * @throws FormatException afterwards, for the first fault
     */
    public static void print(ObjectFile file, Output out) {
        Faults faults = new Faults();
        List<StackMapTable> tables = StackMaps.salvage(file).tables();
        for (StackMapTable table : tables) {
            printTable(table, out, faults);
            faults.add(table.damage());
        }
        faults.throwFirst();
    }

    private static void printTable(StackMapTable table, Output out, Faults faults) {
        StackMapTable.Header header = table.header();
        if (header == null) {
            return;
        }
        ByteSink text = out.sink();
        text.ascii("LLVM StackMap Version: ").decimal(header.version());
        text.ascii("\nNum Functions: ").decimal(header.functionCount()).put('\n');
        Parts.write(out, table.functionCount(), faults, () -> (first, count, part, _) -> {
            for (int i = first; i < first + count; i++) {
                printFunction(table.storedFunction(i), part);
            }
        });
        if (table.functionCount() < header.functionCount()) {
            return;
        }
        text.ascii("Num Constants: ").decimal(header.constantCount()).put('\n');
        for (int i = 0; i < table.constantCount(); i++) {
            text.ascii("  #")
                    .decimal(i + 1L)
                    .ascii(": ")
                    .unsignedDecimal(table.constant(i))
                    .put('\n');
            out.flushIfFull();
        }
        if (table.constantCount() < header.constantCount()) {
            return;
        }
        text.ascii("Num Records: ").decimal(header.recordCount()).put('\n');
        Parts.write(out, table.recordCount(), faults, () -> {
            LocationTexts locations = new LocationTexts(table.recordCount(), ReadobjText::printLocation);
            return (first, count, part, partFaults) -> {
                for (RecordCursor record = table.records(first, count); record.next(); ) {
                    printRecord(record, locations, part, partFaults);
                }
            };
        });
    }

    private static void printFunction(StackMapTable.StoredFunction function, ByteSink text) {
        text.ascii("  Function address: ").unsignedDecimal(function.address());
        text.ascii(", stack size: ").unsignedDecimal(function.stackSize());
        text.ascii(", callsite record count: ")
                .unsignedDecimal(function.recordCount())
                .put('\n');
    }

    private static void printRecord(StackMapRecord record, LocationTexts texts, ByteSink text, Faults faults) {
        int locations = record.locationCount();
        text.ascii("  Record ID: ").unsignedDecimal(record.id());
        text.ascii(", instruction offset: ").unsignedDecimal(record.instructionOffset());
        text.ascii("\n    ").unsignedDecimal(locations).ascii(" locations:\n");
        for (int i = 0; i < locations; i++) {
            texts.put(record, i, text.put(i < LABELS.length ? LABELS[i] : label(i)), faults);
        }
        int liveOuts = record.liveOutCount();
        text.ascii("    ").unsignedDecimal(liveOuts).ascii(" live-outs: [ ");
        for (int i = 0; i < liveOuts; i++) {
            text.ascii("R#").unsignedDecimal(record.liveOutRegister(i));
            text.ascii(" (").unsignedDecimal(record.liveOutSize(i)).ascii("-bytes) ");
        }
        text.ascii("]\n");
    }

    private static byte[] label(int location) {
        return new ByteSink()
                .ascii("      #")
                .decimal(location + 1L)
                .ascii(": ")
                .toByteArray();
    }

    private static void printLocation(StackMapRecord record, int location, ByteSink text, Faults faults) {
        try {
            printValue(record, location, text);
        } catch (FormatException e) {
            faults.add(e);
        }
        text.ascii(", size: ").unsignedDecimal(record.size(location)).put('\n');
    }

    private static void printValue(StackMapRecord record, int location, ByteSink text) {
        LocationKind kind = record.kind(location);
        int offset = record.offset(location);
        switch (kind) {
            case REGISTER -> text.ascii("Register R#").unsignedDecimal(record.register(location));
            case DIRECT, INDIRECT -> {
                text.ascii(kind == LocationKind.DIRECT ? "Direct R#" : "Indirect [R#");
                text.unsignedDecimal(record.register(location)).ascii(" + ").decimal(offset);
                if (kind == LocationKind.INDIRECT) {
                    text.put(']');
                }
            }
            case CONSTANT -> text.ascii("Constant ").unsignedDecimal(Integer.toUnsignedLong(offset));
            case CONSTANT_INDEX -> {
                text.ascii("ConstantIndex #").unsignedDecimal(Integer.toUnsignedLong(offset));
                long value = record.constant(location);
                text.ascii(" (").unsignedDecimal(value).put(')');
            }
        }
    }
}

package dev.objlens.stackmap;

import dev.objlens.common.bytes.FormatException;
import java.util.function.Consumer;

/** Validates everything in a table that can be validated without disassembling its functions. */
final class TableCheck {
    /** A fault can repeat in every record of a function. */
    private static final int NAME_WIDTH = 1000;

    private TableCheck() {}

    static void run(StackMapTable table, Consumer<FormatException> faults) {
        TableLayout layout = table.layout();
        RecordCursor record = table.records();
        for (int index = 0; index < table.functionCount(); index++) {
            StackMapFunction function = table.function(index);
            if (function.address() == StackMapFunction.UNKNOWN) {
                faults.accept(layout.error(
                        TableLayout.functionOffset(index),
                        "the address of function " + (index + 1) + " is not in this file's code"));
            }
            for (int left = function.recordCount(); left > 0 && record.next(); left--) {
                // A call that does not return can be the last instruction, so the size itself is a valid offset.
                if (Long.compareUnsigned(record.instructionOffset(), function.maxSize()) > 0) {
                    faults.accept(layout.error(
                            record.position() + 8L,
                            "the record with id " + Long.toUnsignedString(record.id()) + " has instruction offset "
                                    + record.instructionOffset() + ", outside the " + function.maxSize() + " bytes of "
                                    + describe(function, index)));
                }
                checkLocations(record, faults);
            }
        }
        while (record.next()) {
            checkLocations(record, faults);
        }
        if (layout.damage != null) {
            faults.accept(layout.damage);
        }
    }

    private static String describe(StackMapFunction function, int index) {
        String name = function.name();
        if (name == null) {
            return "function " + (index + 1);
        }
        return name.length() > NAME_WIDTH ? name.substring(0, NAME_WIDTH) + "..." : name;
    }

    private static void checkLocations(StackMapRecord record, Consumer<FormatException> faults) {
        for (int location = 0; location < record.locationCount(); location++) {
            FormatException damage = record.damage(location);
            if (damage != null) {
                faults.accept(damage);
            }
        }
    }
}

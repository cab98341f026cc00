package dev.objlens.spark;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Finds the addresses to look up in a row whose last two columns are those of {@link InputColumns}: build ids, then
 * addresses.
 */
record RowAddresses(boolean isStack, boolean hasBuildPerAddress, ReturnAddresses returnAddresses)
        implements Serializable {
    private static final InternalRow INVALID = new GenericInternalRow(
            new Object[] {new GenericArrayData(new Object[0]), UTF8String.fromString(Unresolved.INVALID_INPUT.name())});

    /** Gives the value that an address has in the added column. The id is valid only during the call. */
    interface Mapping {
        @Nullable
        InternalRow of(UTF8String build, long address);
    }

    /** Passes each valid address of a row to a mapping, and returns the value of the added column. */
    @Nullable
    Object map(InternalRow row, Mapping mapping) {
        int buildColumn = row.numFields() - 2;
        int addressColumn = buildColumn + 1;
        if (row.isNullAt(addressColumn)) {
            return isStack ? null : INVALID;
        }
        boolean hasBuild = !row.isNullAt(buildColumn);
        ArrayData builds = hasBuild && hasBuildPerAddress ? row.getArray(buildColumn) : null;
        UTF8String onlyBuild = hasBuild && !hasBuildPerAddress ? row.getUTF8String(buildColumn) : null;
        if (!isStack) {
            return mapOne(onlyBuild, row.getLong(addressColumn), 0, mapping);
        }
        ArrayData stack = row.getArray(addressColumn);
        @Nullable Object[] answers = new Object[stack.numElements()];
        for (int i = 0; i < answers.length; i++) {
            UTF8String build = builds != null && i < builds.numElements() && !builds.isNullAt(i)
                    ? builds.getUTF8String(i)
                    : onlyBuild;
            answers[i] = stack.isNullAt(i) ? INVALID : mapOne(build, stack.getLong(i), i, mapping);
        }
        return new GenericArrayData(answers);
    }

    private @Nullable InternalRow mapOne(@Nullable UTF8String build, long address, int depth, Mapping mapping) {
        boolean isReturn =
                returnAddresses == ReturnAddresses.ALL || (returnAddresses == ReturnAddresses.CALLERS && depth > 0);
        return build == null ? INVALID : mapping.of(build, isReturn ? address - 1 : address);
    }
}

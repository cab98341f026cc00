package dev.objlens.common.util;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The names of an open-ended set of codes, kept as compact text so that a table costs nothing until it is used. */
public final class NameTable {
    public static final NameTable EMPTY = new NameTable(new long[0], new String[0]);

    private final long[] values;
    private final String[] names;

    private NameTable(long[] values, String[] names) {
        this.values = values;
        this.names = names;
    }

    /**
     * Reads words such as {@code NONE ABS32 0x10=COPY GLOB_DAT}, in ascending order. A word without a number has the one
     * after its predecessor's, and the first has 0. Each name gets the prefix.
     */
    public static NameTable of(String prefix, String text) {
        String[] names = text.strip().replace('\n', ' ').split(" ", -1);
        long[] values = new long[names.length];
        long next = 0;
        for (int i = 0; i < names.length; i++) {
            int equals = names[i].indexOf('=');
            values[i] = equals < 0 ? next : Long.decode(names[i].substring(0, equals));
            if (values[i] < next) {
                throw new IllegalArgumentException("out of order: " + names[i]);
            }
            names[i] = prefix.concat(names[i].substring(equals + 1));
            next = values[i] + 1;
        }
        return new NameTable(values, names);
    }

    public @Nullable String name(long value) {
        int index = Arrays.binarySearch(values, value);
        return index < 0 ? null : names[index];
    }

    public String name(long value, String fallback) {
        String name = name(value);
        return name == null ? fallback : name;
    }

    /** Returns the code of a name, or -1. */
    public long value(String name) {
        int index = Arrays.asList(names).indexOf(name);
        return index < 0 ? -1 : values[index];
    }

    public int size() {
        return values.length;
    }

    public long valueAt(int index) {
        return values[index];
    }

    public String nameAt(int index) {
        return names[index];
    }
}

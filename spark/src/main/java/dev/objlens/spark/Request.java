package dev.objlens.spark;

import java.io.Serializable;

/** Distinct addresses in one build, for which a partition of the input needs answers. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Request(int partition, String build, long[] addresses) implements Serializable {
    /** Keeps a reply to a few megabytes. Spark counts a shuffle's memory only after every 32 records. */
    static final int LIMIT = 16_384;
}

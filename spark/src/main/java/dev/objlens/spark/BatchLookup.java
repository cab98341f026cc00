package dev.objlens.spark;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** Answers for a batch of one build's addresses, on an executor. */
interface BatchLookup extends Serializable {
    /** Returns an answer for each address. */
    List<Answer> lookUp(String buildId, long[] addresses) throws IOException;
}

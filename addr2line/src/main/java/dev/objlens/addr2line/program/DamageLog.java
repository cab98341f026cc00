package dev.objlens.addr2line.program;

import dev.objlens.common.bytes.InputException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Passes on each piece of damage once, and remembers that there was some. */
public final class DamageLog {
    /** Past this many, a file is so damaged that more lines would tell nobody anything. */
    private static final int REPORT_LIMIT = 20;

    private final Consumer<InputException> listener;
    private final Set<String> reported = new LinkedHashSet<>();

    public DamageLog(Consumer<InputException> listener) {
        this.listener = listener;
    }

    public synchronized void report(InputException damage) {
        if (reported.size() < REPORT_LIMIT && reported.add(String.valueOf(damage.getMessage()))) {
            listener.accept(damage);
        }
    }

    /** Returns the first message, or nothing. */
    public synchronized String first() {
        return reported.isEmpty() ? "" : reported.iterator().next();
    }

    public synchronized boolean isEmpty() {
        return reported.isEmpty();
    }
}

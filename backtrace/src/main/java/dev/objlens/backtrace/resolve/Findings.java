package dev.objlens.backtrace.resolve;

import dev.objlens.backtrace.model.CrashModule;
import dev.objlens.backtrace.model.MissingModule;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the stacks so far have shown about modules and files. */
public final class Findings {
    /** An endless log must not fill the heap. */
    private static final int MOST_ENTRIES = 10_000;

    private final Map<CrashModule, MissingModule> missing = new LinkedHashMap<>();
    private final Map<String, String> objections = new HashMap<>();
    private final Map<CrashModule, String> confirmed = new HashMap<>();

    /** Notes a module whose frames got no names or no lines. The first reason is kept. */
    public void missing(CrashModule module, String reason) {
        // The vDSO is part of the kernel that ran, and in no file that the user could supply.
        boolean isVdso = module.name().startsWith("linux-vdso") || module.name().startsWith("linux-gate");
        if (missing.size() < MOST_ENTRIES && !isVdso) {
            missing.putIfAbsent(module, new MissingModule(module, reason));
        }
    }

    /** Returns the missing modules in the order in which they were met. */
    public List<MissingModule> missing() {
        return List.copyOf(missing.values());
    }

    /** Notes that a stack has shown a file to be a module, so that the next stack need not show it again. */
    void confirm(String file, CrashModule module) {
        if (confirmed.size() < MOST_ENTRIES) {
            confirmed.put(module, file);
        }
    }

    boolean isConfirmed(String file, CrashModule module) {
        return file.equals(confirmed.get(module));
    }

    /** Returns what speaks against a file. A stack that offers no evidence, such as a summary, inherits the last verdict. */
    @Nullable
    String objectionTo(String file, Comparison comparison) {
        String objection = comparison.objection();
        if (objection != null && objections.size() < MOST_ENTRIES) {
            objections.put(file, objection);
        } else if (objection == null && comparison.confirmations() > 0) {
            objections.remove(file);
        }
        return objection != null ? objection : objections.get(file);
    }
}

package dev.objlens.unwind;

import dev.objlens.unwind.cfi.CfaRule;
import dev.objlens.unwind.cfi.RegisterRule;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The rules of recently seen addresses, in a direct-mapped table. Nearly every rule is <em>simple</em>: the CFA is the
 * stack or frame pointer plus an offset, and the return address and frame pointer are unchanged or saved at offsets
 * from it. A simple rule is kept as numbers beside its key, so that one step of a walk touches one cache line.
 */
final class RuleCache {
    // The words of an entry.
    static final int ADDRESS = 0;
    static final int VERSION = 1;

    /** The CFA's offset in the high half, and one of the forms below in the low half. */
    static final int CFA = 2;

    /** The offsets from the CFA of the return address (high half) and the frame pointer (low half); 0 if unchanged. */
    static final int SAVED = 3;

    static final int ENTRY_WORDS = 4;

    // The forms of a rule.
    static final int FROM_STACK_POINTER = 0;
    static final int FROM_FRAME_POINTER = 1;
    static final int OUTERMOST = 2;
    static final int OTHER = 3;

    private static final int BITS = 15;

    final long[] entries = new long[ENTRY_WORDS << BITS];
    private final UnwindRule[] rules = new UnwindRule[1 << BITS];
    private final Processor processor;

    RuleCache(Processor processor) {
        this.processor = processor;
        Arrays.fill(rules, UnwindRule.NO_CODE);
    }

    /** Returns where the entry of an address would start. Multiplying by 2^64 over the golden ratio mixes the bits. */
    static int slot(long address, long version) {
        return (int) (((address + version) * 0x9e37_79b9_7f4a_7c15L) >>> (Long.SIZE - BITS)) * ENTRY_WORDS;
    }

    UnwindRule ruleAt(long address, CodeMap code, long version) {
        if (version == CodeMap.UNVERSIONED) {
            return code.ruleAt(address);
        }
        int slot = slot(address, version);
        if (entries[slot + ADDRESS] != address || entries[slot + VERSION] != version) {
            fill(slot, address, code, version);
        }
        return rules[slot / ENTRY_WORDS];
    }

    void fill(int slot, long address, CodeMap code, long version) {
        UnwindRule rule = code.ruleAt(address);
        rules[slot / ENTRY_WORDS] = rule;
        entries[slot + ADDRESS] = address;
        entries[slot + VERSION] = version;
        entries[slot + CFA] = OTHER;
        if (rule.kind == UnwindRule.Kind.ROW && !rule.isCallerInterrupted) {
            simplify(rule, slot);
        }
    }

    private void simplify(UnwindRule rule, int slot) {
        RegisterRule returnAddress = rule.row.rule(rule.returnAddressRegister);
        if (returnAddress != null && returnAddress.kind() == RegisterRule.Kind.UNDEFINED) {
            entries[slot + CFA] = OUTERMOST;
            return;
        }
        CfaRule cfa = rule.row.cfa();
        RegisterRule framePointer = rule.row.rule(processor.framePointer);
        boolean isSimple = cfa.expression() == null
                && (cfa.register() == processor.stackPointer || cfa.register() == processor.framePointer)
                && cfa.offset() == (int) cfa.offset()
                && rule.row.rule(processor.stackPointer) == null
                && (isSavedNearCfa(returnAddress) || rule.returnsByLinkRegister(processor))
                && (isSavedNearCfa(framePointer) || UnwindRule.isUnchanged(framePointer));
        if (isSimple) {
            int form = cfa.register() == processor.stackPointer ? FROM_STACK_POINTER : FROM_FRAME_POINTER;
            entries[slot + CFA] = cfa.offset() << 32 | form;
            entries[slot + SAVED] = (returnAddress == null ? 0 : returnAddress.operand()) << 32
                    | Integer.toUnsignedLong(framePointer == null ? 0 : (int) framePointer.operand());
        }
    }

    private static boolean isSavedNearCfa(@Nullable RegisterRule rule) {
        return rule != null
                && rule.kind() == RegisterRule.Kind.OFFSET
                && rule.operand() != 0
                && rule.operand() == (int) rule.operand();
    }
}

package dev.objlens.unwind;

import dev.objlens.unwind.cfi.CfaRow;
import dev.objlens.unwind.cfi.CfaRule;
import dev.objlens.unwind.cfi.RegisterRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to get from one instruction to the caller of its function. It is immutable, and refers to no file. */
public final class UnwindRule {
    /** What a rule rests on. */
    enum Kind {
        ROW,
        /** The code at a program's entry point, which has no CFI and runs with a frame pointer of 0. */
        ENTRY_POINT,
        /** Just after x86-64's {@code clone} system call, from which both the caller and a new thread return. */
        AFTER_CLONE,
        NO_CFI,
        /** Code from which neither CFI nor the frame pointer is sure to lead to the caller, such as a stack switch. */
        DEAD_END,
        BAD_CFI,
        NO_BINARY,
        NO_CODE
    }

    private static final CfaRow NO_ROW = new CfaRow(0, 0, new CfaRule(-1, 0, null), List.of(), false);

    /** For an address at which no code is mapped. A walk never reports such a return address. */
    public static final UnwindRule NO_CODE = new UnwindRule(Kind.NO_CODE);

    /** For code whose binary was not found. A walk ends there. */
    public static final UnwindRule NO_BINARY = new UnwindRule(Kind.NO_BINARY);

    /** For code without call frame information, such as a JIT compiler's. A walk follows the frame pointer. */
    public static final UnwindRule NO_CFI = new UnwindRule(Kind.NO_CFI);

    static final UnwindRule DEAD_END = new UnwindRule(Kind.DEAD_END);
    static final UnwindRule BAD_CFI = new UnwindRule(Kind.BAD_CFI);
    static final UnwindRule AFTER_CLONE = new UnwindRule(Kind.AFTER_CLONE);
    static final UnwindRule ENTRY_POINT = new UnwindRule(Kind.ENTRY_POINT);

    final Kind kind;
    final CfaRow row;
    final int returnAddressRegister;
    final boolean isSignalFrame;
    /** Whether the caller was interrupted instead of making a call, so that its address is exact. */
    final boolean isCallerInterrupted;

    /** The link address that was asked about, from which an expression works out the load bias. */
    final long linkAddress;

    private UnwindRule(Kind kind) {
        this(kind, NO_ROW, -1, false, false, 0);
    }

    private UnwindRule(
            Kind kind,
            CfaRow row,
            int returnAddressRegister,
            boolean isSignalFrame,
            boolean isCallerInterrupted,
            long linkAddress) {
        this.kind = kind;
        this.row = row;
        this.returnAddressRegister = returnAddressRegister;
        this.isSignalFrame = isSignalFrame;
        this.isCallerInterrupted = isCallerInterrupted;
        this.linkAddress = linkAddress;
    }

    static UnwindRule of(CfaRow row, int returnAddressRegister, boolean isSignalFrame) {
        return new UnwindRule(Kind.ROW, row, returnAddressRegister, isSignalFrame, isSignalFrame, 0);
    }

    /** Returns this rule as the answer for one link address. */
    UnwindRule at(long address) {
        return new UnwindRule(kind, row, returnAddressRegister, isSignalFrame, isCallerInterrupted, address);
    }

    UnwindRule withInterruptedCaller() {
        return new UnwindRule(kind, row, returnAddressRegister, isSignalFrame, true, linkAddress);
    }

    /** Returns the rule of a function that has no caller. */
    static UnwindRule outermost(Processor processor) {
        int register = processor.returnAddressColumn();
        RegisterRule none = new RegisterRule(register, RegisterRule.Kind.UNDEFINED, 0, null);
        return of(new CfaRow(0, 0, NO_ROW.cfa(), List.of(none), false), register, false);
    }

    /**
     * Returns the rule of code that has saved nothing since it was called.
     *
     * @param pushedWords how many words it has pushed
     */
    static UnwindRule afterCall(Processor processor, int pushedWords) {
        boolean isPushed = processor.linkRegister < 0;
        int register = processor.returnAddressColumn();
        CfaRule cfa =
                new CfaRule(processor.stackPointer, (pushedWords + (isPushed ? 1L : 0)) * processor.wordSize, null);
        List<RegisterRule> saved = isPushed
                ? List.of(new RegisterRule(register, RegisterRule.Kind.OFFSET, -processor.wordSize, null))
                : List.of();
        return of(new CfaRow(0, 0, cfa, saved, false), register, false);
    }

    /**
     * Tells whether the return address is still in the link register. The function then has no frame record, so a
     * chain of frame pointers skips its caller.
     */
    public boolean returnsByLinkRegister(Processor processor) {
        return kind == Kind.ROW
                && !isSignalFrame
                && returnAddressRegister == processor.linkRegister
                && isUnchanged(row.rule(returnAddressRegister));
    }

    static boolean isUnchanged(@Nullable RegisterRule rule) {
        return rule == null || rule.kind() == RegisterRule.Kind.SAME_VALUE;
    }
}

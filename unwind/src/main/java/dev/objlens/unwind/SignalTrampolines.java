package dev.objlens.unwind;

import dev.objlens.unwind.cfi.CfaRow;
import dev.objlens.unwind.cfi.CfaRule;
import dev.objlens.unwind.cfi.RegisterRule;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes the code that a Linux signal handler returns to, by its call of {@code sigreturn}. musl's has no CFI, nor
 * has that in AArch64's vDSO, and RISC-V's has CFI that names no register.
 */
final class SignalTrampolines {
    /** AArch64's number for the program counter. On RISC-V it is a floating-point register, which no walk needs. */
    static final int SAVED_PC = 32;

    // The DWARF numbers of the registers in struct sigcontext, in its order.
    private static final int[] X86_64_CONTEXT = {8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16};
    private static final int[] X86_CONTEXT = {-1, -1, -1, -1, 7, 6, 5, 4, 3, 2, 1, 0, -1, -1, 8};

    private SignalTrampolines() {}

    /**
     * Returns the rule of the trampoline that holds an address, or null. One that starts at the next byte counts too,
     * since return addresses are looked up less one.
     */
    static @Nullable UnwindRule ruleAt(Processor processor, CodeBytes code, long address) {
        // Each offset is that of the saved registers in the kernel's struct rt_sigframe or struct sigframe.
        return switch (processor) {
            // mov $15, %rax; syscall
            case X86_64 -> find(code, address, "48c7c00f0000000f05") ? rule(processor, 40, X86_64_CONTEXT, 16) : null;
            case X86 -> x86RuleAt(code, address);
            // mov x8, #139; svc #0. The context has x0 to x30, sp and pc.
            case AARCH64 ->
                find(code, address, "681180d2010000d4") ? rule(processor, 312, ascending(33), SAVED_PC) : null;
            // li a7, 139; ecall
            case RISCV64 ->
                find(code, address, "9308b00873000000") ? rule(processor, 304, riscvContext(), SAVED_PC) : null;
        };
    }

    private static @Nullable UnwindRule x86RuleAt(CodeBytes code, long address) {
        // mov $173, %eax; int $0x80
        if (find(code, address, "b8ad000000cd80")) {
            return rule(Processor.X86, 160, X86_CONTEXT, 8);
        }
        // pop %eax; mov $119, %eax; int $0x80. The pop takes the signal's number off the stack.
        if (find(code, address, "58b877000000cd80")) {
            boolean hasPopped = code.byteAt(address) != 0x58 && code.byteAt(address + 1) != 0x58;
            return rule(Processor.X86, hasPopped ? 0 : 4, X86_CONTEXT, 8);
        }
        return null;
    }

    /** The context has pc in the place of x0, and then x1 to x31. */
    private static int[] riscvContext() {
        int[] context = ascending(32);
        context[0] = SAVED_PC;
        return context;
    }

    private static boolean find(CodeBytes code, long address, String pattern) {
        return code.isWithin(address, pattern) || code.startsAt(address + 1, pattern);
    }

    private static UnwindRule rule(Processor processor, int contextOffset, int[] context, int savedProgramCounter) {
        List<RegisterRule> saved = new ArrayList<>();
        for (int i = 0; i < context.length; i++) {
            if (context[i] >= 0) {
                long offset = contextOffset + (long) i * processor.wordSize;
                saved.add(new RegisterRule(context[i], RegisterRule.Kind.OFFSET, offset, null));
            }
        }
        CfaRow row = new CfaRow(0, 0, new CfaRule(processor.stackPointer, 0, null), saved, false);
        return UnwindRule.of(row, savedProgramCounter, true);
    }

    private static int[] ascending(int count) {
        int[] numbers = new int[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = i;
        }
        return numbers;
    }
}

package dev.objlens.unwind;

import dev.objlens.unwind.cfi.CfaRule;
import dev.objlens.unwind.cfi.DwarfExpression;
import dev.objlens.unwind.cfi.RegisterRule;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The walk that follows every register and every kind of rule. {@link Unwinder} has a faster one for the usual case. */
final class GeneralWalk {
    /** A frame pointer that lies further above the stack pointer than a usual stack is large is no frame pointer. */
    private static final long STACK_SIZE = 8 << 20;

    /** How many frames in a row may take no stack, as those do that keep their return address in a register. */
    private static final int STACKLESS_LIMIT = 4;

    private static final int RAX = 0;

    /** Whether an instruction that lies in no code is taken to have been reached by a call. */
    boolean followsWildCalls;

    private final Processor processor;
    private final RuleCache cache;
    private final Registers frame = new Registers();
    private final Registers caller = new Registers();
    private final ExpressionEvaluator expressions;

    // The inputs of the current walk.
    private Memory memory = _ -> null;
    private CodeMap code = _ -> UnwindRule.NO_CODE;
    private long version;

    /** Whether the current frame was found through a frame pointer. */
    private boolean cameByFramePointer;

    /** Whether the current frame's stack pointer is only a lower bound. */
    private boolean isStackPointerVague;

    /** Whether a register became unknown because it was saved outside the known memory. */
    private boolean lostRegisterToMemory;

    /** Why the last call of {@link #load} or {@link #recover} gave no value, or null if it gave one. */
    private @Nullable WalkEnd failure;

    GeneralWalk(Processor processor, RuleCache cache) {
        this.processor = processor;
        this.cache = cache;
        this.expressions = new ExpressionEvaluator(processor, frame);
    }

    WalkEnd walk(Registers registers, Memory newMemory, CodeMap newCode, int depthLimit, UnwoundStack stack) {
        memory = newMemory;
        code = newCode;
        version = code.version();
        frame.copyFrom(registers);
        cameByFramePointer = false;
        isStackPointerVague = false;
        lostRegisterToMemory = false;
        stack.depth = 0;
        boolean isExact = true;
        UnwindRule rule = ruleOf(frame.programCounter(), true, frame);
        for (int stackless = 0; ; ) {
            stack.trampolines.set(stack.depth, rule.isSignalFrame);
            stack.push(frame.programCounter(), isExact || rule.isSignalFrame);
            caller.copyFrom(frame);
            WalkEnd end = step(rule, frame.programCounter() - (isExact ? 0 : 1));
            if (end != null) {
                return end == WalkEnd.REGISTER_MISSING && lostRegisterToMemory ? WalkEnd.MEMORY_MISSING : end;
            }
            boolean usedFramePointer = rule.kind != UnwindRule.Kind.ROW;
            isExact = rule.isCallerInterrupted;
            if (!isExact) {
                if (caller.programCounter() == 0) {
                    // How start-up code without CFI ends a stack. A stray frame pointer may find a zero too.
                    boolean isTrusted = !usedFramePointer || cameByFramePointer;
                    return isTrusted ? WalkEnd.COMPLETE : WalkEnd.NO_CFI;
                }
                // Only a signal handler may run on another stack than its caller.
                int rise = Long.compareUnsigned(caller.get(processor.stackPointer), stackPointer());
                stackless = rise == 0 ? stackless + 1 : 0;
                if (rise < 0 || stackless > STACKLESS_LIMIT) {
                    return WalkEnd.BAD_STACK;
                }
                stripSignature();
            }
            rule = ruleOf(caller.programCounter(), isExact, caller);
            if (rule.kind == UnwindRule.Kind.NO_CODE && !isExact) {
                return usedFramePointer ? WalkEnd.NO_CFI : WalkEnd.BAD_STACK;
            }
            if (stack.depth == depthLimit) {
                return WalkEnd.TOO_DEEP;
            }
            if (!isExact) {
                // The call overwrote it.
                caller.forget(processor.linkRegister);
            }
            frame.copyFrom(caller);
            cameByFramePointer = usedFramePointer;
            // AArch64's frame record may lie anywhere in its frame.
            isStackPointerVague = usedFramePointer && processor == Processor.AARCH64;
        }
    }

    private UnwindRule ruleOf(long programCounter, boolean isExact, Registers registers) {
        long address = programCounter - (isExact ? 0 : 1);
        UnwindRule rule = cache.ruleAt(address, code, version);
        if (rule.kind == UnwindRule.Kind.ROW) {
            return rule;
        }
        // In the new thread the system call returns 0, in rax, and there is no caller.
        if (rule.kind == UnwindRule.Kind.AFTER_CLONE && isExact && registers.get(RAX) != 0) {
            return UnwindRule.afterCall(processor, 0);
        }
        // A trampoline may lie in no file, or in a vDSO that only a core dump has.
        if (memory.rangeAt(programCounter) != null) {
            UnwindRule trampoline = SignalTrampolines.ruleAt(processor, this::byteAt, address);
            if (trampoline != null) {
                return trampoline;
            }
        }
        boolean isWildCall = rule.kind == UnwindRule.Kind.NO_CODE && isExact && followsWildCalls;
        return isWildCall ? UnwindRule.afterCall(processor, 0) : rule;
    }

    private void stripSignature() {
        if (processor == Processor.AARCH64) {
            caller.setProgramCounter(PointerSignatures.strip(
                    caller.programCounter(),
                    address -> ruleOf(address, false, caller).kind != UnwindRule.Kind.NO_CODE));
        }
    }

    /** Works out the caller's registers, or returns why there is no caller to be found. */
    private @Nullable WalkEnd step(UnwindRule rule, long lookupAddress) {
        if (!frame.has(processor.stackPointer)) {
            return WalkEnd.REGISTER_MISSING;
        }
        return switch (rule.kind) {
            case ROW -> stepByRow(rule, lookupAddress - rule.linkAddress);
            case ENTRY_POINT -> stepByFramePointer(true);
            case AFTER_CLONE -> frame.has(RAX) ? WalkEnd.COMPLETE : WalkEnd.REGISTER_MISSING;
            case NO_CFI -> stepByFramePointer(cameByFramePointer);
            case DEAD_END -> WalkEnd.NO_CFI;
            case BAD_CFI -> WalkEnd.BAD_CFI;
            case NO_BINARY -> WalkEnd.BINARY_MISSING;
            case NO_CODE -> WalkEnd.BAD_STACK;
        };
    }

    /** If {@code zeroEndsStack}, a frame pointer of 0 marks the outermost frame. Otherwise it may be any data. */
    private @Nullable WalkEnd stepByFramePointer(boolean zeroEndsStack) {
        long pointer = frame.get(processor.framePointer);
        if (pointer == 0) {
            return zeroEndsStack && frame.has(processor.framePointer) ? WalkEnd.COMPLETE : WalkEnd.NO_CFI;
        }
        // A frame record is the caller's frame pointer and then the return address. RISC-V points just past it.
        int word = processor.wordSize;
        long record = processor == Processor.RISCV64 ? pointer - 2L * word : pointer;
        if (record % word != 0 || Long.compareUnsigned(record - stackPointer(), STACK_SIZE) >= 0) {
            return WalkEnd.NO_CFI;
        }
        long returnAddress = load(record + word);
        long callersPointer = failure == null ? load(record) : 0;
        if (failure != null) {
            return failure;
        }
        caller.clear();
        caller.set(processor.framePointer, callersPointer)
                .set(processor.stackPointer, record + 2L * word)
                .setProgramCounter(returnAddress);
        return null;
    }

    private @Nullable WalkEnd stepByRow(UnwindRule rule, long loadBias) {
        RegisterRule returnRule = rule.row.rule(rule.returnAddressRegister);
        if (returnRule != null && returnRule.kind() == RegisterRule.Kind.UNDEFINED) {
            return WalkEnd.COMPLETE;
        }
        long cfa = cfa(rule, loadBias);
        if (failure != null) {
            return failure;
        }
        long returnAddress =
                returnRule == null ? register(rule.returnAddressRegister) : recover(returnRule, cfa, loadBias);
        if (failure != null) {
            return failure;
        }
        caller.set(processor.stackPointer, cfa).setProgramCounter(returnAddress);
        List<RegisterRule> saved = rule.row.registers();
        for (int i = 0; i < saved.size(); i++) {
            RegisterRule each = saved.get(i);
            if (each.register() >= Registers.COUNT || each.register() == rule.returnAddressRegister) {
                continue;
            }
            long value = recover(each, cfa, loadBias);
            if (failure == null) {
                caller.set(each.register(), value);
            } else if (each.register() == processor.stackPointer) {
                return failure;
            } else {
                lostRegisterToMemory |= failure == WalkEnd.MEMORY_MISSING;
                caller.forget(each.register());
            }
        }
        return null;
    }

    private long cfa(UnwindRule rule, long loadBias) {
        CfaRule cfa = rule.row.cfa();
        if (isStackPointerVague && (cfa.expression() != null || cfa.register() == processor.stackPointer)) {
            // The frame pointer points at the saved one, and the row says how far that lies from the CFA.
            RegisterRule record = rule.row.rule(processor.framePointer);
            return record != null && record.kind() == RegisterRule.Kind.OFFSET && !rule.isSignalFrame
                    ? register(processor.framePointer) - record.operand()
                    : fail(WalkEnd.REGISTER_MISSING);
        }
        if (cfa.expression() != null) {
            return evaluate(cfa.expression(), false, 0, loadBias);
        }
        return cfa.register() < 0 ? fail(WalkEnd.BAD_CFI) : processor.toWord(register(cfa.register()) + cfa.offset());
    }

    private long recover(RegisterRule rule, long cfa, long loadBias) {
        failure = null;
        return switch (rule.kind()) {
            case UNDEFINED -> fail(WalkEnd.REGISTER_MISSING);
            case SAME_VALUE -> register(rule.register());
            case REGISTER -> register((int) rule.operand());
            case VAL_OFFSET -> processor.toWord(cfa + rule.operand());
            case OFFSET -> loadSaved(rule.register(), processor.toWord(cfa + rule.operand()));
            case VAL_EXPRESSION -> evaluate(Objects.requireNonNull(rule.expression()), true, cfa, loadBias);
            case EXPRESSION -> {
                long address = evaluate(Objects.requireNonNull(rule.expression()), true, cfa, loadBias);
                yield failure != null ? 0 : loadSaved(rule.register(), address);
            }
        };
    }

    /**
     * Compilers for x86 do not note that an epilogue has popped a register. Its slot then lies below the stack pointer,
     * where a copy of the stack does not reach, and the register has the caller's value again.
     */
    private long loadSaved(int register, long slot) {
        long value = load(slot);
        boolean wasPopped = failure != null && Long.compareUnsigned(slot, stackPointer()) < 0;
        if (wasPopped) {
            return frame.has(register) && register != processor.stackPointer
                    ? register(register)
                    : fail(WalkEnd.BAD_STACK);
        }
        return value;
    }

    private long evaluate(DwarfExpression expression, boolean pushesCfa, long cfa, long loadBias) {
        long value = expressions.evaluate(expression, pushesCfa, cfa, memory, loadBias);
        failure = expressions.failure;
        return value;
    }

    private long register(int number) {
        failure = frame.has(number) ? null : WalkEnd.REGISTER_MISSING;
        return frame.get(number);
    }

    private long stackPointer() {
        return frame.get(processor.stackPointer);
    }

    private long load(long address) {
        failure = null;
        MemoryRange range = memory.rangeAt(address);
        return range != null && range.holds(address, processor.wordSize)
                ? range.read(address, processor.wordSize)
                : fail(WalkEnd.MEMORY_MISSING);
    }

    private int byteAt(long address) {
        MemoryRange range = memory.rangeAt(address);
        return range != null && range.holds(address, 1) ? (int) range.read(address, 1) : -1;
    }

    private long fail(WalkEnd cause) {
        failure = cause;
        return 0;
    }
}

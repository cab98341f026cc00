package dev.objlens.unwind;

import com.carrotsearch.hppc.LongHashSet;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.object.Section;
import dev.objlens.unwind.GoFrameTable.GoFrame;
import dev.objlens.unwind.cfi.CfaRow;
import dev.objlens.unwind.cfi.CfaRule;
import dev.objlens.unwind.cfi.RegisterRule;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rules for the code of a Go program, as its runtime's own traceback has them. Go's {@code .debug_frame} has the frame
 * sizes too, but does not tell where a stack starts, where it is switched, or which calls a signal handler has injected.
 */
final class GoCode {
    private static final int FuncFlagTopFrame = 1;
    private static final int FuncFlagSPWrite = 2;

    // Go 1.16 has no flags, and nor has .debug_frame, so the main functions that would have one are also known by name.
    private static final Set<String> TOP_FRAMES = Set.of("runtime.goexit", "runtime.mstart", "runtime.rt0_go");
    private static final Set<String> STACK_SWITCHES =
            Set.of("runtime.systemstack", "runtime.mcall", "runtime.morestack", "runtime.asmcgocall");

    /** A signal handler makes it look as if the interrupted instruction had called one of these. */
    private static final Set<String> INJECTED = Set.of("runtime.sigpanic", "runtime.asyncPreempt");

    /** Go's traceback stops here, but the signal frame above it leads on to the interrupted code. */
    private static final String SIGNAL_HANDLER = "runtime.sigtramp";

    private final ObjectFile file;
    private final Processor processor;
    private final GoFrameTable table;
    private @Nullable LongHashSet switchStarts;

    private GoCode(ObjectFile file, Processor processor, GoFrameTable table) {
        this.file = file;
        this.processor = processor;
        this.table = table;
    }

    /** Returns null unless the file is a Go program. */
    static @Nullable GoCode of(ObjectFile file, Processor processor, GoFrameTable table) {
        for (Section section : file.sections()) {
            if (section.name().equals(".go.buildinfo")) {
                return new GoCode(file, processor, table);
            }
        }
        return null;
    }

    /** Returns the rule that Go's table gives for a link address, or null. */
    @Nullable
    UnwindRule ruleAt(long address) {
        GoFrame frame = table.frameAt(address);
        if (frame == null) {
            return null;
        }
        String name = frame.function();
        if (((frame.flags() & FuncFlagTopFrame) != 0 && !name.equals(SIGNAL_HANDLER)) || TOP_FRAMES.contains(name)) {
            return UnwindRule.outermost(processor);
        }
        if ((frame.flags() & FuncFlagSPWrite) != 0 || STACK_SWITCHES.contains(name)) {
            return UnwindRule.DEAD_END;
        }
        return INJECTED.contains(name) ? injectedCall(frame.size()) : call(frame.size());
    }

    /** Tells whether the symbols have a function that switches stacks at a link address. */
    synchronized boolean startsStackSwitch(long address) {
        if (switchStarts == null) {
            LongHashSet found = new LongHashSet();
            file.forEachSymbol((start, _, _, _, names, nameOffset) -> {
                if (STACK_SWITCHES.contains(names.string(nameOffset).replace(".abi0", ""))) {
                    found.add(start);
                }
            });
            switchStarts = found;
        }
        return switchStarts.contains(address);
    }

    /** A function with a frame keeps its link register in the lowest word of that. */
    private UnwindRule call(int size) {
        if (processor.linkRegister < 0 || size == 0) {
            return UnwindRule.afterCall(processor, size / processor.wordSize);
        }
        return UnwindRule.of(row(size, List.of(savedAt(processor.linkRegister, -size))), processor.linkRegister, false);
    }

    /** To inject a call, the handler pushes the interrupted code's link register and puts the program counter there. */
    private UnwindRule injectedCall(int size) {
        if (processor.linkRegister < 0) {
            return call(size).withInterruptedCaller();
        }
        long pushed = processor == Processor.AARCH64 ? 2L * processor.wordSize : processor.wordSize;
        RegisterRule counter = size == 0
                ? new RegisterRule(SignalTrampolines.SAVED_PC, RegisterRule.Kind.REGISTER, processor.linkRegister, null)
                : savedAt(SignalTrampolines.SAVED_PC, -pushed - size);
        CfaRow row = row(size + pushed, List.of(savedAt(processor.linkRegister, -pushed), counter));
        return UnwindRule.of(row, SignalTrampolines.SAVED_PC, false).withInterruptedCaller();
    }

    private CfaRow row(long cfaOffset, List<RegisterRule> saved) {
        return new CfaRow(0, 0, new CfaRule(processor.stackPointer, cfaOffset, null), saved, false);
    }

    private static RegisterRule savedAt(int register, long offset) {
        return new RegisterRule(register, RegisterRule.Kind.OFFSET, offset, null);
    }
}

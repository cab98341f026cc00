package dev.objlens.profiler.perf;

import dev.objlens.profiler.Image;
import dev.objlens.profiler.MappedCode;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.Resolver;
import dev.objlens.profiler.samples.StackEnd;
import dev.objlens.unwind.CodeMap;
import dev.objlens.unwind.MemoryRange;
import dev.objlens.unwind.PointerSignatures;
import dev.objlens.unwind.Processor;
import dev.objlens.unwind.Registers;
import dev.objlens.unwind.UnwindRule;
import dev.objlens.unwind.Unwinder;
import dev.objlens.unwind.UnwoundStack;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Completes the user stacks of samples, on one thread at a time. It is the code map of the sample at hand. */
final class SampleUnwinder implements CodeMap, AutoCloseable {
    private static final int PINNED_LIMIT = 128;

    private final Resolver resolver;
    private final Builds builds;
    private final Map<Processor, Unwinder> unwinders = new EnumMap<>(Processor.class);
    private final Registers registers = new Registers();

    /**
     * The binaries that are kept open, the least recently used first; null for one that was not found. The key is an image
     * and a file offset, since all libraries in an APK have the same image.
     */
    private final SequencedMap<List<Object>, @Nullable MappedCode> pinned = new LinkedHashMap<>(16, 0.75f, true);

    private Machine.@Nullable View view;

    // The registers of the last sample, which are nearly always those of the next.
    private Processor numberedProcessor = Processor.X86_64;
    private long numberedMask;
    private int[] dwarfNumbers = {};

    SampleUnwinder(Resolver resolver, Builds builds) {
        this.resolver = resolver;
        this.builds = builds;
    }

    void complete(RawSample sample) {
        if (sample.work == RawSample.Work.NONE) {
            return;
        }
        view = sample.userView;
        ByteBuffer bytes = Objects.requireNonNull(sample.block).bytes;
        readRegisters(sample, bytes);
        if (sample.work == RawSample.Work.UNWIND) {
            unwind(sample, bytes);
        } else {
            addLinkRegister(sample);
        }
    }

    @Override
    public UnwindRule ruleAt(long address) {
        Mapping mapping = Objects.requireNonNull(view).mappingAt(address);
        if (mapping == null) {
            return UnwindRule.NO_CODE;
        }
        MappedCode code = codeOf(mapping);
        if (code != null) {
            return code.ruleAt(mapping, address);
        }
        return mapping.image().kind() == Image.Kind.JIT ? UnwindRule.NO_CFI : UnwindRule.NO_BINARY;
    }

    @Override
    public long version() {
        return Objects.requireNonNull(view).version();
    }

    @Override
    public void close() {
        while (!pinned.isEmpty()) {
            unpinOldest();
        }
    }

    private void readRegisters(RawSample sample, ByteBuffer bytes) {
        if (sample.registerMask != numberedMask || sample.processor != numberedProcessor) {
            numberedMask = sample.registerMask;
            numberedProcessor = sample.processor;
            dwarfNumbers = sample.layout.dwarfNumbers(numberedMask, numberedProcessor);
        }
        registers.clear();
        long wordMask = numberedProcessor.wordSize() == Long.BYTES ? -1 : 0xffff_ffffL;
        for (int i = 0; i < dwarfNumbers.length; i++) {
            if (dwarfNumbers[i] >= 0) {
                registers.set(dwarfNumbers[i], bytes.getLong(sample.registersAt + Long.BYTES * i) & wordMask);
            }
        }
    }

    private void unwind(RawSample sample, ByteBuffer bytes) {
        int first = sample.userStart;
        registers.setProgramCounter(sample.frames[first]);
        long top = registers.get(sample.processor.stackPointer());
        UnwoundStack stack = unwinderFor(sample.processor)
                .walk(registers, new MemoryRange(top, bytes, sample.stackAt, sample.stackSize), this);
        sample.depth = first + stack.depth();
        sample.reserve(sample.depth);
        stack.copyTo(sample.frames, sample.isReturn, first);
        sample.end = switch (stack.end()) {
            case COMPLETE -> StackEnd.WHOLE;
            case MEMORY_MISSING -> sample.isStackCopyShort ? StackEnd.BAD_FRAME : StackEnd.COPY_TOO_SMALL;
            case BINARY_MISSING -> StackEnd.BINARY_MISSING;
            case NO_CFI -> StackEnd.NO_CFI;
            case BAD_CFI, BAD_STACK, REGISTER_MISSING, TOO_DEEP -> StackEnd.BAD_FRAME;
        };
    }

    /** A function that keeps its return address in the link register has no frame record, so the chain skips its caller. */
    private void addLinkRegister(RawSample sample) {
        Unwinder unwinder = unwinderFor(Processor.AARCH64);
        if (!unwinder.ruleAt(sample.frames[sample.userStart], this).returnsByLinkRegister(Processor.AARCH64)) {
            return;
        }
        long caller = PointerSignatures.strip(
                registers.get(Processor.AARCH64.linkRegister()), address -> isCode(unwinder, address - 1));
        if (isCode(unwinder, caller - 1)) {
            int second = sample.userStart + 1;
            sample.push(0, true);
            System.arraycopy(sample.frames, second, sample.frames, second + 1, sample.depth - 1 - second);
            sample.frames[second] = caller;
            Arrays.fill(sample.isReturn, second, sample.depth, true);
        }
    }

    private boolean isCode(Unwinder unwinder, long address) {
        return !unwinder.ruleAt(address, this).equals(UnwindRule.NO_CODE);
    }

    private Unwinder unwinderFor(Processor processor) {
        Unwinder unwinder = unwinders.get(processor);
        if (unwinder == null) {
            unwinder = new Unwinder(processor);
            unwinders.put(processor, unwinder);
        }
        return unwinder;
    }

    private @Nullable MappedCode codeOf(Mapping mapping) {
        List<Object> part = List.of(mapping.image(), mapping.fileOffset());
        MappedCode code = pinned.get(part);
        if (code == null && !pinned.containsKey(part)) {
            if (pinned.size() == PINNED_LIMIT) {
                unpinOldest();
            }
            code = resolver.pin(builds.identify(mapping));
            pinned.put(part, code);
        }
        return code;
    }

    private void unpinOldest() {
        MappedCode code = pinned.pollFirstEntry().getValue();
        if (code != null) {
            code.close();
        }
    }
}

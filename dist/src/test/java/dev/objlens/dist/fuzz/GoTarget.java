package dev.objlens.dist.fuzz;

import dev.objlens.addr2line.go.GoFrameSizes;
import dev.objlens.addr2line.go.GoSource;
import dev.objlens.addr2line.names.SourceFile;
import dev.objlens.addr2line.table.TableCheck;
import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.object.Section;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Go's pclntab. The smallest Go program has half a megabyte, so an input is a byte that picks a program, and then only
 * those blocks of it that are read once its table is cut down to the first functions.
 */
final class GoTarget extends FuzzTarget {
    private static final int BLOCK = 128;
    private static final int FUNCTIONS = 48;

    private final List<Program> programs = new ArrayList<>();

    private static final class Program {
        final byte[] original;
        final ByteBuffer image;
        final BitSet blocks = new BitSet();

        Program(byte[] content) {
            original = Arrays.copyOf(content, Math.ceilDiv(content.length, BLOCK) * BLOCK);
            Section table = ObjectFile.parse(Trial.bytes(content)).sections().stream()
                    .filter(section -> section.name().endsWith("gopclntab"))
                    .findFirst()
                    .orElseThrow();
            ByteBuffer.wrap(original).order(ByteOrder.LITTLE_ENDIAN).putInt((int) table.fileOffset() + 8, FUNCTIONS);
            image = ByteBuffer.allocateDirect(original.length).put(0, original);
            // A reader copies more than it needs, of which the start is what it came for.
            decode(bytes().metered((offset, length) -> {
                synchronized (blocks) {
                    blocks.set((int) offset / BLOCK, (int) (offset + Math.min(length, 8 * BLOCK)) / BLOCK + 1);
                }
            }));
            blocks.clear(original.length / BLOCK);
        }

        /** Each run gets a lifetime of its own, since that holds on to what the run has decoded. */
        Bytes bytes() {
            return Bytes.wrap("input", MemorySegment.ofBuffer(image), Lifetime.automatic());
        }
    }

    GoTarget() throws IOException {
        for (byte[] content : fixtures("go/go1.16-386.gz", "go/go1.26-darwin.gz", "go/go1.26-pie.gz")) {
            programs.add(new Program(content));
        }
    }

    @Override
    List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (Program program : programs) {
            ByteSink seed = new ByteSink().put(seeds.size());
            program.blocks.stream().forEach(block -> seed.put(program.original, block * BLOCK, BLOCK));
            seeds.add(seed.toByteArray());
        }
        return seeds;
    }

    @Override
    void run(Trial trial) {
        byte[] input = trial.input();
        Program program = programs.get(input.length == 0 ? 0 : Math.floorMod(input[0], programs.size()));
        int at = 1;
        for (int block : program.blocks.stream().toArray()) {
            boolean given = at + BLOCK <= input.length;
            program.image.put(block * BLOCK, given ? input : program.original, given ? at : block * BLOCK, BLOCK);
            at += BLOCK;
        }
        decode(program.bytes());
    }

    private static void decode(Bytes image) {
        GoSource source = GoSource.of(ObjectFile.parse(image), SourceFile::new, Trial::checkMessage);
        if (source != null) {
            GoFrameSizes frames = new GoFrameSizes(ObjectFile.parse(image));
            source.forEachTable(table -> {
                if (!TableCheck.isSound(table.words(), Long.MAX_VALUE)) {
                    throw new AssertionError("a table is malformed");
                }
                table.function(table.scopeCount());
                Trial.attempt(() -> frames.frameAt(table.start() + table.size() - 1, (_, _, size) -> size));
            });
        }
    }
}

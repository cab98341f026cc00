package dev.objlens.dist.fuzz;

import dev.objlens.addr2line.FrameCursor;
import dev.objlens.addr2line.Symbolizer;
import dev.objlens.addr2line.SymbolizerOptions;
import dev.objlens.common.object.Section;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** DWARF's units, entries, lines, ranges and variables, and the symbols that spell their names. */
final class DwarfTarget extends FuzzTarget {
    static final SymbolizerOptions OPTIONS =
            SymbolizerOptions.standard().withoutIndex().withDamageListener(Trial::checkMessage);

    private static final int ADDRESSES_IN_SECTION = 48;

    @Override
    List<byte[]> seeds() throws IOException {
        return fixtures(Stream.of(
                        "dwarf2/prog",
                        "dwarf4/prog",
                        "dwarf5/prog",
                        "dwarf5-clang/prog",
                        "dwarf64/prog",
                        "hot-cold/prog",
                        "icf-inlined/prog",
                        "lto-hidden/libpath.so",
                        "nested/prog",
                        "object/calc.o",
                        "ppc64/prog",
                        "rust/libshapes.so")
                .map(name -> "symbolize/cases/" + name)
                .toArray(String[]::new));
    }

    @Override
    void run(Trial trial) {
        try (Symbolizer symbolizer = Symbolizer.open(trial.bytes(), OPTIONS)) {
            askAll(symbolizer);
        }
    }

    @Override
    int quickRounds() {
        return 600;
    }

    /** Asks everything that can be asked of addresses all over the file: half of them in a batch, half one by one. */
    static void askAll(Symbolizer symbolizer) {
        long[] addresses = symbolizer.sections().stream()
                .filter(section -> section.kind() != Section.Kind.UNLOADED)
                .limit(16)
                .flatMapToLong(DwarfTarget::spreadOver)
                .toArray();
        if (addresses.length % 8 == 0) {
            symbolizer.prepare(addresses, addresses.length / 2);
        } else {
            // Repeats make the batch large enough for sparse tables.
            long[] batch = LongStream.range(0, 128)
                    .map(i -> addresses[(int) (2 * i % addresses.length)])
                    .toArray();
            symbolizer.forEach(batch, batch.length, () -> _ -> {}, () -> true);
        }
        FrameCursor cursor = symbolizer.cursor();
        for (long address : addresses) {
            cursor.lookup(address);
            cursor.moveTo(address);
            cursor.global();
            cursor.locals();
            do {
                cursor.declarationFile();
                cursor.startAddress();
                cursor.symbol();
                cursor.identity();
            } while (cursor.moveToCaller());
        }
        symbolizer.symbolsNamed("util::weigh(unsigned int)");
    }

    private static LongStream spreadOver(Section section) {
        int count = section.kind() == Section.Kind.CODE ? ADDRESSES_IN_SECTION : 4;
        return LongStream.range(0, count).map(i -> section.statedAddress() + section.size() * i / count);
    }
}

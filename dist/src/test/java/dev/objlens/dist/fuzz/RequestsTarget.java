package dev.objlens.dist.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.testdata.Fixtures;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The lines that addr2line and symbolizer read. */
final class RequestsTarget extends FuzzTarget {
    private static final Path PROGRAM = Fixtures.path("symbolize/cases/dwarf5/prog");

    @Override
    List<byte[]> seeds() {
        return Stream.of(
                        "401020\r\n0X401021 a remark\n\n,\nchecksum+0x20\nchecksum + 010/0x80\nstart\n0x401030\n",
                        "CODE 0x401020\nDATA 0x404000\nFRAME 0x401040\ncode checksum+4\n4198432\n0x401030\n",
                        "\"a b\" 0x10\nDATA 'prog:arm64' 0x20\nFILE:prog 0x1\nBUILDID:0123abcd 0x30\nFRAME prog main+1\n")
                .map(lines -> lines.getBytes(UTF_8))
                .toList();
    }

    @Override
    void run(Trial trial) {
        byte[] lines = trial.input();
        // One command a trial is four times as fast as all of them.
        switch (lines.length % 4) {
            case 0 -> trial.commandReading(lines, "addr2line", "-afiC", "-e", PROGRAM);
            case 1 -> trial.commandReading(lines, "symbolizer", "--verbose", "--skip-line-zero", "-e", PROGRAM);
            case 2 -> trial.commandReading(lines, "symbolizer", "--output-style=JSON", "-p", "-e", PROGRAM);
            // Lines name their modules here, and without slashes they stay in the working directory.
            default -> trial.commandReading(trial.text().replace('/', '_').getBytes(UTF_8), "symbolizer");
        }
    }
}

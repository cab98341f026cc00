package dev.objlens.dist.fuzz;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.readobj.relocs.LinkMap;
import dev.objlens.readobj.relocs.OverflowAnalysis;
import dev.objlens.testdata.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** The logs of each linker, with and without a map. */
final class LinkLogTarget extends FuzzTarget {
    private static final int SEED_LENGTH = 2500;
    private static final LinkMap MAP = LinkMap.read(Fixtures.path("overflows/x86_64/lld.map"));

    @Override
    List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (byte[] log : fixtures(
                "overflows/x86_64/lld-limit.log",
                "overflows/x86_64/bfd.log",
                "overflows/x86_64/gold.log",
                "overflows/x86_64/mold.log",
                "overflows/aarch64/lld.log",
                "overflows/riscv64/lld.log")) {
            seeds.add(Arrays.copyOf(log, SEED_LENGTH));
            seeds.add(Arrays.copyOfRange(log, log.length - SEED_LENGTH, log.length));
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(seeds.getFirst());
        }
        seeds.add(packed.toByteArray());
        seeds.add(new String(seeds.getFirst(), UTF_8).getBytes(UTF_16));
        return seeds;
    }

    @Override
    void run(Trial trial) throws IOException {
        trial.commandReading(trial.input(), "relocs", trial.input().length % 4 == 0 ? "--json" : "-");
        OverflowAnalysis analysis = new OverflowAnalysis(MAP, 1);
        analysis.addLog(new ByteArrayInputStream(trial.input()), "input");
        analysis.report();
    }
}

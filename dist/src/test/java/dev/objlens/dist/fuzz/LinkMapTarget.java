package dev.objlens.dist.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The maps of each linker, used for a log and for a linked file. */
final class LinkMapTarget extends FuzzTarget {
    @Override
    List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (String linker : List.of("lld", "bfd", "gold", "mold")) {
            seeds.add(shortened(linker + ".map"));
        }
        return seeds;
    }

    @Override
    void run(Trial trial) throws IOException {
        Path log = trial.folder().resolve("log");
        if (!Files.exists(log)) {
            Files.write(log, shortened("lld.log"));
        }
        trial.command(
                "relocs",
                "--map",
                trial.file(),
                trial.input().length % 8 == 0 ? Fixtures.path("overflows/x86_64/relocs.elf") : log);
    }

    /** Most of these files is template arguments, in which a mutation finds nothing. */
    private static byte[] shortened(String name) throws IOException {
        return Files.readString(Fixtures.path("overflows/x86_64/" + name))
                .replaceAll("<core.*?>::|IN4core\\w{20,}(?=\\w{16})", "")
                .getBytes(UTF_8);
    }
}

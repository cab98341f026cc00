package dev.objlens.dist.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The four texts that {@code profile} reads, in one input with a NUL between them: stacks, maps, a perf map and kallsyms. */
final class ProfileTextTarget extends FuzzTarget {
    private static final String MAPS = """
            00020000-00021000 rwxp 00000000 00:00 0
            00030000-00031000 r-xp 00000000 00:00 0   [vdso]
            555500001000-555500002000 r-xp 00001000 fe:01 12   /app/pie (deleted)
            Size:   4 kB
            """;
    private static final String KALLSYMS = """
            ffffffff81000000 T _text
            ffffffff8100000d t outer
            ffffffff81000100 T _etext
            ffffffffc0000000 t first\t[my_module]
            """;

    @Override
    List<byte[]> seeds() {
        return Stream.of(
                        "Process 7\n0xffffffff81000010 0x20010, 0x30010 3\n# note\nffffffffc0000008 55550000100e\n",
                        "cc1 2\r\napp;_Z1fv;0x20020;ffffffff81000003 12\r\n",
                        "@[app, 7,\n    ffffffff81000010\n    55550000100e\n]: 2\n@s[20010]: 1\n")
                .map(stacks -> String.join("\0", stacks, MAPS, Profiles.PERF_MAP, KALLSYMS)
                        .getBytes(ISO_8859_1))
                .toList();
    }

    @Override
    void run(Trial trial) throws IOException {
        String[] texts = Arrays.copyOf(new String(trial.input(), ISO_8859_1).split("\0", 4), 4);
        Profiles.writeToRoots(trial, "perf-8.map", bytes(texts[2]));
        Profiles.report(
                trial,
                "--pid=8",
                "--maps=" + trial.write("maps", bytes(texts[1])),
                "--kallsyms=" + trial.write("kallsyms", bytes(texts[3])),
                trial.write("stacks", bytes(texts[0])));
    }

    private static byte[] bytes(String text) {
        return text == null ? new byte[0] : text.getBytes(ISO_8859_1);
    }
}

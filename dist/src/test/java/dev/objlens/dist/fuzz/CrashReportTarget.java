package dev.objlens.dist.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Crash reports in every format, with the binaries that they are about. */
final class CrashReportTarget extends FuzzTarget {
    private static final int SEED_LENGTH = 2500;

    private static final String OTHER_FORMATS = """
            ./cart(+0x1144) [0x55df2555c144]
            ./cart(order+0x10)[0x55df2555c1a0]
            ./cart[0x4011f4]
                #1 0x55e67f833c3d in shop::commit(int*) /src/cart.cpp:14:3
                #2 <null> <null> (cart+0x115d)
            Module /srv/cart with build-id abcd
            PC: @     0x5624f9de4144  (unknown)  shop::addItem()
                @     0x5624f9de415e         32  shop::commit()
            stack backtrace:
               0:     0x557e17fd215e - <unknown>
               1:     0x557e17fd2179 - main
                                           at ./cart.rs:58:16
            #3 0x400d0069
            MEPC    : 0x400d002c  RA      : 0x400d0069
            Last Exception Backtrace:
            (0x104a483a0 0x104a483b8)
              at shop.dll + 0x1033
            """;

    @Override
    List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = fixtures(
                "backtrace/asan.log",
                "backtrace/android/tombstone",
                "backtrace/android/arm64-oops.txt",
                "backtrace/apple/Shop.crash",
                "backtrace/apple/Shop.ips",
                "backtrace/esp/monitor.log",
                "backtrace/kernel/oops.txt",
                "backtrace/systemd/journal.txt",
                "backtrace/windows/hs_err.log");
        seeds.replaceAll(seed -> Arrays.copyOf(seed, Math.min(seed.length, SEED_LENGTH)));
        seeds.add(OTHER_FORMATS.getBytes(UTF_8));
        seeds.add(("{\"log\": \"" + OTHER_FORMATS.replace("\n", "\\n") + "\"}\n").getBytes(UTF_8));
        seeds.add(OTHER_FORMATS.replace("\n", "#012").getBytes(UTF_8));
        seeds.add(MarkupTarget.SEED.getBytes(UTF_8));
        return seeds;
    }

    @Override
    void run(Trial trial) {
        trial.commandReading(
                trial.input(),
                "backtrace",
                trial.input().length % 4 == 0 ? "--json" : "--color=always",
                "--debug-file-directory=" + trial.folder(),
                "--symbols=" + Fixtures.path("backtrace"),
                "--exe=" + Fixtures.path("backtrace/systemd/cart"),
                "--exe=" + Fixtures.path("backtrace/esp/shop.elf"),
                "--vmlinux=" + Fixtures.path("backtrace/android/libshop.so"));
    }
}

package dev.objlens.dist.fuzz;

import java.io.IOException;
import java.util.List;

/** Linked files, as {@code build-id} and {@code relocs} read them. */
final class LinkedFileTarget extends FuzzTarget {
    @Override
    List<byte[]> seeds() throws IOException {
        return fixtures(
                "buildid/bfd-package",
                "buildid/bfd-ppc32",
                "buildid/gold-tree",
                "buildid/go-hashed",
                "buildid/lld22-fast",
                "buildid/lld22-sha1",
                "buildid/mold2-gdb-index",
                "buildid/mold2-separate",
                "buildid/ld64-arm64",
                "buildid/ld64.lld16-x86_64",
                "buildid/ld64.lld22-arm64",
                "buildid/universal",
                "debugfile/dwz.common",
                "overflows/x86_64/relocs.elf",
                "overflows/riscv64/relocs.elf");
    }

    @Override
    void run(Trial trial) throws IOException {
        // A file that is named twice shares its id with itself, which has its code compared.
        trial.command("build-id", "show", "--json", trial.file(), trial.file());
        trial.command("build-id", "verify", trial.file());
        trial.command("relocs", trial.file());
    }
}

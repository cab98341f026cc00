package dev.objlens.dist.fuzz;

import java.io.IOException;
import java.util.List;

/** Archives of every dialect, thin and nested ones too. */
final class ArchiveTarget extends FuzzTarget {
    @Override
    List<byte[]> seeds() throws IOException {
        return fixtures(
                "readobj/files/gnu.a",
                "readobj/files/bsd.a",
                "readobj/files/coff.a",
                "readobj/files/darwin.a",
                "readobj/files/thin.a",
                "readobj/files/thin-nested.a",
                "readobj/files/universal.a",
                "stackmaps/special/exports.lib");
    }

    @Override
    void run(Trial trial) throws IOException {
        trial.command("readobj", "-h", trial.file());
    }
}

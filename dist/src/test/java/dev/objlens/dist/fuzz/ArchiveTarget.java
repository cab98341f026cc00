package dev.objlens.dist.fuzz;

import dev.objlens.common.archive.Containers;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.object.ObjectFile;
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
        Binaries.place(trial, "readobj/files", "gnu.a", "base.o", "a-member-with-a-long-name.o");
        try (Lifetime lifetime = new Lifetime()) {
            Bytes archive = Bytes.wrap(trial.folder() + "/input", trial.bytes().segment(), lifetime);
            Containers.forEachFile(archive, ObjectFile::parse, Trial::checkMessage);
        }
    }
}

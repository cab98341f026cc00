package dev.objlens.dist.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A PDB's container and type streams, as an input and as the type server of an object. */
final class PdbTarget extends FuzzTarget {
    @Override
    List<byte[]> seeds() throws IOException {
        return fixtures("codeview/small/server.pdb");
    }

    @Override
    void run(Trial trial) throws IOException {
        Path server = trial.write("server.pdb", trial.input());
        trial.command("types", "stats", "--json", "--top=50", server, TypeObjectTarget.small("hashed.obj"));
        Path client =
                trial.write("client.obj", fixtures("codeview/small/client.obj").getFirst());
        trial.command("types", "merge", "-o", trial.folder().resolve("out.pdb"), client);
    }

    @Override
    int quickRounds() {
        return 100;
    }
}

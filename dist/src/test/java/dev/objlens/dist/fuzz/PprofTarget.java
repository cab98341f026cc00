package dev.objlens.dist.fuzz;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** pprof profiles, plain and gzipped. */
final class PprofTarget extends FuzzTarget {
    @Override
    List<byte[]> seeds() throws IOException {
        byte[] plain = fixtures("profile/seeds/profile.pb").getFirst();
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(plain);
        }
        return List.of(plain, packed.toByteArray());
    }

    @Override
    void run(Trial trial) throws IOException {
        Profiles.report(trial, trial.file());
    }
}

package dev.objlens.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.ObjectIntHashMap;
import dev.objlens.addr2line.Frame;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answers to a {@link Request}, packed so that each name crosses the network once.
 *
 * <p>An answer is a list of 32-bit numbers: the reason, the count of frames, and each frame's function, file, line and
 * column. A string is stored before its first use, as a length and bytes, and is referred to by its position.
 *
 * @param starts where in {@code data} the answer for each address begins
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Reply(String build, long[] addresses, int[] starts, byte[] data) implements Serializable {
    static final int NO_STRING = -1;

    static Reply of(String build, long[] addresses, List<Answer> answers) throws IOException {
        Packer packer = new Packer();
        int[] starts = new int[addresses.length];
        for (int i = 0; i < starts.length; i++) {
            starts[i] = packer.add(answers.get(i));
        }
        return new Reply(build, addresses, starts, packer.bytes.toByteArray());
    }

    private static final class Packer {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private final DataOutputStream out = new DataOutputStream(bytes);
        private final ObjectIntHashMap<String> positions = new ObjectIntHashMap<>();

        /** Returns where the answer begins. */
        int add(Answer answer) throws IOException {
            store(answer.reason());
            for (Frame frame : answer.frames()) {
                store(frame.function());
                store(frame.file());
            }
            int start = out.size();
            refer(answer.reason());
            out.writeInt(answer.frames().size());
            for (Frame frame : answer.frames()) {
                refer(frame.function());
                refer(frame.file());
                out.writeInt(frame.line());
                out.writeInt(frame.column());
            }
            return start;
        }

        private void store(@Nullable String text) throws IOException {
            if (text != null && positions.putIfAbsent(text, out.size())) {
                byte[] encoded = text.getBytes(UTF_8);
                out.writeInt(encoded.length);
                out.write(encoded);
            }
        }

        private void refer(@Nullable String text) throws IOException {
            out.writeInt(text == null ? NO_STRING : positions.get(text));
        }
    }
}

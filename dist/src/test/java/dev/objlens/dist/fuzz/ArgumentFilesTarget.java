package dev.objlens.dist.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;

/** GNU's response files, and the file lists of Windows builds. */
final class ArgumentFilesTarget extends FuzzTarget {
    @Override
    List<byte[]> seeds() {
        String list = "a.obj\r\n\"b c.obj\" 'd e.obj'\r\nO'Brien.obj\r\n\032";
        return List.of(
                "\ufeff-p --spelling=llvm '_Z1f v' \"_Z1g\\\"v\" -s gnu-v3\r\n-ti -- _Z1hv\n".getBytes(UTF_8),
                list.getBytes(UTF_8),
                list.getBytes(UTF_16));
    }

    @Override
    void run(Trial trial) throws IOException {
        // Without separators, the files that it names stay in the working directory.
        String words = new String(trial.input(), ISO_8859_1).replace('/', '_');
        trial.command("demangle", "@" + trial.write("words", words.getBytes(ISO_8859_1)));
        trial.command(
                "types",
                "stats",
                "@" + trial.write("list", words.replace('\\', '_').getBytes(ISO_8859_1)));
    }
}

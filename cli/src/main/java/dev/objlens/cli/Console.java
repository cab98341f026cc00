package dev.objlens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.ChangeWatch;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Resources;
import dev.objlens.common.inputlog.InputLog;
import dev.objlens.common.output.OutputFile;
import dev.objlens.common.text.Characters;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** A command's surroundings: its standard streams and environment. */
public final class Console {
    /** What a shell reports for a program that SIGPIPE ended. */
    private static final int BROKEN_PIPE = 141;

    /** A message may quote a name of any length. Its start tells the file, and its end the cause. */
    private static final int LONGEST_MESSAGE = 8192;

    private static final Path STANDARD_INPUT = Path.of("/dev/stdin");

    private final String program;
    private final InputStream in;
    private final Output out;
    private final OutputStream err;
    private final Map<String, String> environment;
    private boolean statusShown;

    /** Takes streams that it does not close, for running a command inside another program. */
    public Console(InputStream in, OutputStream out, OutputStream err, Map<String, String> environment) {
        this("objlens", in, new Output(out), err, environment);
    }

    private Console(String program, InputStream in, Output out, OutputStream err, Map<String, String> environment) {
        this.program = program;
        this.in = in;
        this.out = out;
        this.err = err;
        this.environment = environment;
    }

    /** Returns the console of this process. */
    public static Console system() {
        return new Console(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                System.getenv());
    }

    /** Returns the same console, with messages that name a command. */
    public Console forCommand(String name) {
        return new Console(program + " " + name, in, out, err, environment);
    }

    /** Returns standard input. If that is a file, no output of this run will replace it. */
    public InputStream in() {
        if (in instanceof FileInputStream) {
            InputLog.note(STANDARD_INPUT);
        }
        return in;
    }

    /** Returns the buffered standard output. */
    public Output out() {
        return out;
    }

    /** Tells whether the output goes to a terminal. */
    public boolean isOutputTerminal() {
        return out.isOfProcess() && Terminal.IS_STDOUT;
    }

    /** Returns the target of an option such as {@code -o}, where "-" stands for the command's output. */
    public OutputFile outputFile(Path path) {
        return path.toString().equals("-") ? OutputFile.ofStream(path, out.asStream()) : OutputFile.of(path);
    }

    /** Returns the environment variables. */
    public Map<String, String> environment() {
        return environment;
    }

    /** Writes text, such as help, to the output, and returns {@link Command#DONE}. */
    public int print(String text) {
        out.sink().text(text);
        out.flush();
        return Command.DONE;
    }

    /** Writes one line of a report to the output. */
    public void printLine(String line) {
        out.sink().text(printable(line)).put('\n');
        out.flushIfFull();
    }

    /** Writes one line to stderr. Any thread may call it. */
    public void warn(String message) {
        // What a changed file seems to hold is no news; the change is reported when the command ends.
        if (!Resources.shared().changes().isSpoiled(false)) {
            say(message);
        }
    }

    private void say(String message) {
        String line = message.length() <= LONGEST_MESSAGE
                ? message
                : message.substring(0, LONGEST_MESSAGE / 2) + "..."
                        + message.substring(message.length() - LONGEST_MESSAGE / 2);
        // The JVM has put U+FFFD in place of the bytes of an argument that it could not decode.
        boolean isUndecoded = line.indexOf('\ufffd') >= 0 && line.contains("no such file");
        String cause = isUndecoded ? " (its name is not UTF-8; rename it, or give a link to it)" : "";
        writeToStderr(program + ": " + printable(line) + cause + "\n");
    }

    /** Replaces each {@linkplain Characters#isControl control character} by "?". A name from a binary may hold any. */
    public static String printable(String text) {
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            chars[i] = Characters.isControl(chars[i]) ? '?' : chars[i];
        }
        return new String(chars);
    }

    /** Replaces the line of progress, if stderr is a terminal. */
    synchronized void showStatus(String line) {
        if (err instanceof FileOutputStream && !"dumb".equals(environment.get("TERM")) && Terminal.IS_STDERR) {
            writeToStderr(printable(line));
            statusShown = true;
        }
    }

    void clearStatus() {
        writeToStderr("");
    }

    /** Writes text to stderr as it is, for a drop-in whose messages are another tool's. */
    public synchronized void writeToStderr(String text) {
        try {
            if (statusShown) {
                statusShown = false;
                err.write("\r\033[K".getBytes(UTF_8));
            }
            err.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            // There is nowhere left to report it.
        }
    }

    /** Runs a command, flushes its output, and turns a failure into one line and a status. */
    public int run(Command command, List<String> arguments) {
        ChangeWatch changes = Resources.shared().changes();
        changes.begin(!command.followsChangedFiles());
        try (InputLog _ = InputLog.open()) {
            try {
                return command.run(arguments, this);
            } finally {
                changes.stopIfSpoiled(true);
                out.flush();
            }
        } catch (RuntimeException | Error e) {
            Path changed = changes.changedFile();
            if (changed != null && !(e instanceof Output.WriteException)) {
                out.sink().truncate(0);
                say(changed + ": the file changed while it was being read");
                return Command.FAILED;
            }
            OptionalInt status = report(e, command);
            if (status.isEmpty()) {
                throw e;
            }
            return status.getAsInt();
        } finally {
            changes.end();
        }
    }

    /** Returns the status, or nothing for a fault in objlens itself. */
    private OptionalInt report(Throwable failure, Command command) {
        switch (failure) {
            case UsageException e -> {
                say(e.getMessage() + "; see '" + program + " --help'");
                return OptionalInt.of(command.usageStatus());
            }
            case Output.WriteException e
            when e.isBrokenPipe() -> {
                return OptionalInt.of(BROKEN_PIPE);
            }
            case Output.WriteException e -> say("cannot write the output: " + e.getMessage());
            case InputException _, InvalidPathException _ -> say(String.valueOf(failure.getMessage()));
            case OutOfMemoryError e ->
                say("out of memory (" + e.getMessage() + "); raise the limit with OBJLENS_JAVA_OPTS=-Xmx...");
            // How the JVM reports SIGBUS.
            case InternalError _ -> say("a file became unreadable while it was being read");
            default -> {
                return OptionalInt.empty();
            }
        }
        return OptionalInt.of(Command.FAILED);
    }
}

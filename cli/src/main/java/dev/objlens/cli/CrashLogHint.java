package dev.objlens.cli;

import java.util.regex.Pattern;

/** Recognizes a crash report that was given to another command, so that this can point to {@code objlens backtrace}. */
public final class CrashLogHint {
    /** What a command says of such input. */
    public static final String TEXT =
            "this looks like a crash report or core dump; 'objlens backtrace' reads it as it is";

    /** No frame needs more of a line to be recognized. */
    private static final int EXAMINED = 2000;

    /** In a class of its own, so that it is compiled only when input has been refused. */
    private static final class Marks {
        static final Pattern PATTERN = Pattern.compile(String.join(
                "|",
                "(ERROR|WARNING|SUMMARY): \\w+Sanitizer|Sanitizer:DEADLYSIGNAL",
                // The frames of the sanitizers, systemd-coredump and Android; then of glibc, the kernel and the JVM.
                "#\\d+ +(0x\\p{XDigit}{6,} |pc (0x)?\\p{XDigit}{8,} )",
                "\\+0(x\\p{XDigit}+)?\\) ?\\[0x\\p{XDigit}+]",
                "\\w\\+0x\\p{XDigit}+/0x\\p{XDigit}+",
                "\\b[CV] +\\[[^]\\[]+\\+0x\\p{XDigit}+]|A fatal error has been detected by the Java",
                // Markup, Abseil and glog, Rust, ESP-IDF and Apple.
                "\\{\\{\\{(bt|module|mmap):",
                "@ {2,}0x\\p{XDigit}{6,}",
                "\\d: +0x\\p{XDigit}+ - ",
                "Backtrace: ?0x\\p{XDigit}{8}:",
                "Thread \\d+ Crashed|\"bug_type\""));
    }

    private CrashLogHint() {}

    /** Tells whether a line is from a crash report. It is slow, so ask only about lines that a command cannot use. */
    public static boolean recognizes(CharSequence line) {
        return Marks.PATTERN
                .matcher(line)
                .region(0, Math.min(line.length(), EXAMINED))
                .find();
    }
}

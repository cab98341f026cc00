package dev.objlens.backtrace;

import static dev.objlens.backtrace.Crashes.command;
import static dev.objlens.backtrace.Crashes.fixture;
import static dev.objlens.backtrace.Crashes.line;
import static dev.objlens.backtrace.Crashes.text;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.backtrace.cli.BacktraceCommand;
import dev.objlens.backtrace.log.CrashReader;
import dev.objlens.backtrace.log.LogPrinter;
import dev.objlens.backtrace.log.TextStyle;
import dev.objlens.backtrace.resolve.Findings;
import dev.objlens.backtrace.resolve.ResolverSettings;
import dev.objlens.cli.Console;
import dev.objlens.cli.CrashLogHint;
import dev.objlens.common.bytes.ByteSink;
import dev.objlens.testdata.JsonTree;
import dev.objlens.testdata.Run;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class BacktraceCommandTest {
    private static final Path LIBRARY = fixture("android/libshop.so");
    private static final String TOMBSTONE = text("android/tombstone");

    @TempDir
    Path folder;

    @Test
    void linesThatAreNoFramesComeOutByteForByte() {
        Random random = new Random(17);
        ByteSink log = new ByteSink().put(new byte[] {(byte) 0xef, (byte) 0xbb, (byte) 0xbf});
        List<String> pieces =
                List.of("\n", "\r\n", "\r", "\033[31m", "#1 ", "0x", "+0x1f", "table[0x10] ", "{{{", " + ", "@ ", "\0");
        while (log.size() < 1_000_000) {
            log.put(random.nextInt(256)).ascii(pieces.get(random.nextInt(pieces.size())));
        }
        byte[] input = log.ascii("x".repeat(700_000)).toByteArray();

        assertThat(filter(new ByteArrayInputStream(input))).isEqualTo(input);
    }

    @Test
    void ordinaryLinesAreNoFrames() {
        String log = """
                read() [0x10]
                buffer[0x12345678]
                buffer[0x1000] = 3
                object @ 0x7f0012345678 was freed
                Step #3 0x10 bytes written
                size: 0x100000
                12 apples + 3 pears
                """;

        assertThat(command(log, "--json", "-e", LIBRARY).out()).isEqualTo("{\"stacks\":[],\"missing\":[]}\n");
        assertThat(command(log).err()).isEqualTo("objlens backtrace: standard input: no frames found\n");
        assertThat(log.lines()).noneMatch(CrashLogHint::recognizes);
    }

    @Test
    void bracketedNumbersAreGlibcFramesOnlyInTheProgram() {
        String libc = "/lib/libc.so.6(+0x2724a)[0x7f000002724a]\n";
        String stray = "x[0xdeadbeef]\n";

        assertThat(glibcModules(stray + stray + "y[0xdeadbef0]\n")).isEmpty();
        assertThat(glibcModules(stray + "app[0x401136]\n" + libc + "app[0x401071]\ny[0xdeadbef0]\n"))
                .containsExactly("app", "libc.so.6", "app");
        assertThat(glibcModules("libshop.so[0x401136]\n" + stray)).containsExactly("libshop.so");
    }

    private static List<String> glibcModules(String log) {
        return Crashes.read(log, Crashes.with(LIBRARY)).stacks().stream()
                .flatMap(stack -> stack.frames().stream())
                .map(frame -> frame.module().name())
                .toList();
    }

    @Test
    void framesThatShareALineLoseNoText() {
        String module = "(" + fixture("shop") + "+0x25f6)";
        String names = " in main at /src/shop.cpp:28:10";
        String rest = " #2 0x2  (" + fixture("shop") + "+0x25bc)\"}\n";

        assertThat(command("{\"msg\": \" #1 0x1  " + module + rest).out())
                .isEqualTo("{\"msg\": \" #1 0x1" + names + " " + module + rest);
        String named = "{\"msg\": \" #1 0x1 in f /a.c:1" + rest;
        assertThat(command(named).out()).isEqualTo(named);
        assertThat(command("{\"log\": \"SUMMARY: ASan: SEGV " + module + "\"}\n")
                        .out())
                .isEqualTo("{\"log\": \"SUMMARY: ASan: SEGV " + module + names + "\"}\n");
    }

    @Test
    void otherCommandsRecognizeEveryStoredReport() {
        assertThat(StoredReportsTest.ALL_REPORTS)
                .allMatch(name -> text(name).lines().anyMatch(CrashLogHint::recognizes));
    }

    @Test
    void outputDoesNotDependOnHowTheLogArrives() {
        String log = ("filler\n".repeat(20_000) + TOMBSTONE + text("apple/Shop.crash")).repeat(5) + TOMBSTONE.strip();
        Random random = new Random(3);
        InputStream trickle = new ByteArrayInputStream(log.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(length, 1 + random.nextInt(300)));
            }
        };
        String tombstone = command(TOMBSTONE, "-e", LIBRARY).out();
        String apple =
                command(text("apple/Shop.crash"), "--symbols", fixture("apple")).out();

        assertThat(new String(filter(trickle), UTF_8))
                .isEqualTo(("filler\n".repeat(20_000) + tombstone + apple).repeat(5) + tombstone.strip());
    }

    @Test
    @Timeout(60)
    void keepsUpWithALogThatStaysOpen() throws Exception {
        PipedOutputStream log = new PipedOutputStream();
        PipedInputStream in = new PipedInputStream(log, 1 << 16);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Thread filter = Thread.ofPlatform()
                .start(() -> new Console(in, out, OutputStream.nullOutputStream(), Map.of())
                        .run(new BacktraceCommand(), List.of("-e", LIBRARY.toString())));
        try (log) {
            for (String part : List.of("ready\n", TOMBSTONE)) {
                String expected =
                        out.toString(UTF_8) + command(part, "-e", LIBRARY).out();
                log.write(part.getBytes(UTF_8));
                log.flush();
                while (!out.toString(UTF_8).equals(expected)) {
                    Thread.sleep(10);
                }
            }
            assertThat(filter.isAlive()).isTrue();
        }
        filter.join();
    }

    @Test
    void textFromAReportCannotDriveATerminal() {
        String hostile = "\033]0;title\007 \033[2J\u009b31m \b\rcaf\u00e9\u202e\u061c\u2026\r\n"
                + TOMBSTONE.replace("(order", "(\033[8morder");
        ByteSink shown = new ByteSink();
        var settings = new ResolverSettings(
                Crashes.OPTIONS.symbolizer(), List.of(LIBRARY), null, OptionalLong.empty(), List.of());
        try (CrashReader reader = new CrashReader(settings)) {
            var printer = new LogPrinter(shown, new TextStyle(true, false, false, -1, true));
            reader.read("log", new ByteArrayInputStream(hostile.getBytes(UTF_8)), new Findings(), _ -> {}, printer);
        }

        assertThat(shown.toString())
                .isEqualTo("?]0;title? ?31m ?\ncaf\u00e9??\u2026\r\n"
                        + command(TOMBSTONE, "-e", LIBRARY).out());
        assertThat(command("#0 0x1 (/a\033]0;b+0x1)\n").err()).contains("/a?]0;b");
    }

    @Test
    void anyLineEndIsKept() {
        String expected = command(TOMBSTONE, "-e", LIBRARY).out();
        for (String end : List.of("\r", "\r\n", "\r\r\n", "\n\r")) {
            String out = command(TOMBSTONE.replace("\n", end), "-e", LIBRARY).out();

            assertThat(out).startsWith(TOMBSTONE.substring(0, 100).replace("\n", end));
            assertThat(out.split("[\r\n]+")).containsExactly(expected.split("\n+"));
        }
    }

    @Test
    void readsCompressedAndUtf16Reports() throws IOException {
        Path packed = folder.resolve("log.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            out.write(TOMBSTONE.getBytes(UTF_8));
        }
        Path wide = Files.writeString(folder.resolve("wide.txt"), TOMBSTONE, UTF_16);

        assertThat(command("", "-e", LIBRARY, packed, wide).succeeded())
                .isEqualTo(command(TOMBSTONE, "-e", LIBRARY).out().repeat(2));
    }

    @Test
    void namesColourAndSource() {
        String map = "/src=" + fixture("src");
        int number = line("cart.cpp", "commit");

        assertThat(command(TOMBSTONE, "-e", LIBRARY, "--full-names").out())
                .contains("inlined into shop::checkout(int volatile*) at ");
        assertThat(command(TOMBSTONE, "-e", LIBRARY, "--color=always").out())
                .contains("\033[1;33mshop::checkout\033[0m");
        assertThat(command(TOMBSTONE, "-e", LIBRARY, "--prefix-map", map, "--context", 1)
                        .out())
                .contains(number + " >   addItem(count);  // @commit\n", (number + 1) + " |   for (;;)");
    }

    @Test
    void json() {
        JsonTree document = JsonTree.parse(
                command(TOMBSTONE + TOMBSTONE, "--json", "-e", LIBRARY).succeeded());
        JsonTree frame = document.get("stacks").get(1).get("frames").get(2);

        assertThat(document.get("stacks").get(1).text("line"))
                .isEqualTo("" + (TOMBSTONE.lines().count() + 7));
        assertThat(frame.text("kind")).isEqualTo("inside-call");
        assertThat(frame.text("evidence")).isEqualTo("build-id");
        assertThat(frame.items("functions"))
                .extracting(function -> function.text("name") + ":" + function.text("line"))
                .containsExactly(
                        "shop::validate:" + line("cart.cpp", "validate"),
                        "shop::checkout:" + line("cart.cpp", "checkout"));
        assertThat(document.get("missing").get(0).text("buildId")).isEqualTo("0123456789abcdef0123456789abcdef");
        assertThat(command(TOMBSTONE + TOMBSTONE, "--jsonl", "-e", LIBRARY)
                        .out()
                        .lines()
                        .map(JsonTree::parse))
                .containsExactlyElementsOf(document.items("stacks"));
    }

    @Test
    void badInputCostsOnlyItself() {
        Run run = command("", "-e", LIBRARY, folder.resolve("absent"), LIBRARY, fixture("android/tombstone"));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("inlined into shop::checkout");
        assertThat(run.err()).contains("absent: no such file", "libshop.so: is neither a crash report nor");
        assertThat(command("", "-e", fixture("asan.log")).status()).isEqualTo(1);
        assertThat(command("", "--slide", "1000").status()).isEqualTo(2);
    }

    private static byte[] filter(InputStream in) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        List<String> arguments =
                List.of("-e", LIBRARY.toString(), "--symbols", fixture("apple").toString());
        assertThat(new Console(in, out, OutputStream.nullOutputStream(), Map.of())
                        .run(new BacktraceCommand(), arguments))
                .isZero();
        return out.toByteArray();
    }
}

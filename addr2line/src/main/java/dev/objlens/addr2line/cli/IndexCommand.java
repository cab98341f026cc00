package dev.objlens.addr2line.cli;

import dev.objlens.addr2line.Indexes;
import dev.objlens.cli.Command;
import dev.objlens.cli.Console;
import dev.objlens.cli.Options;
import dev.objlens.cli.Progress;
import dev.objlens.cli.UsageException;
import dev.objlens.common.bytes.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import org.jspecify.annotations.Nullable;

/** {@code objlens index}: stores, lists and removes indexes. */
public final class IndexCommand implements Command {
    private static final String HELP = """
            Usage: objlens index [OPTION...] FILE...
                   objlens index --list | --clear
            Decodes all of a binary's debug data once and stores it, so that later lookups start at once.
            Indexes lie under $OBJLENS_CACHE, by default $XDG_CACHE_HOME/objlens. A FILE that is itself an
            index is copied there.

              -o, --output PATH           write the index of one FILE here, to ship it, and store nothing
              --list                      show the stored indexes and their sizes
              --clear                     remove the stored indexes
            """ + SymbolizerFlags.SEARCH_HELP + """
              --verbose                   tell on stderr where debug files are looked for

            Examples:
              objlens index /usr/lib/jvm/default-java/lib/server/libjvm.so
              objlens index -o server.objlens build/server
            """;

    @Override
    public int run(List<String> arguments, Console console) {
        OptionParser parser = new OptionParser();
        parser.acceptsAll(List.of("o", "output")).withRequiredArg();
        parser.accepts("list");
        parser.accepts("clear");
        parser.accepts("verbose");
        parser.acceptsAll(List.of("h", "help"));
        SymbolizerFlags.addTo(parser);
        OptionSet flags = Options.parse(parser, Options.withResponseFiles(arguments));
        if (flags.has("help")) {
            return console.print(HELP);
        }
        List<String> files = Options.operands(flags);
        if ((files.isEmpty() ? 0 : 1) + (flags.has("list") ? 1 : 0) + (flags.has("clear") ? 1 : 0) != 1) {
            throw new UsageException("give files to index, or --list, or --clear");
        }
        if (flags.has("output") && files.size() != 1) {
            throw new UsageException("--output takes the index of exactly one file");
        }
        SymbolizerFlags shared = new SymbolizerFlags(flags, console, flags.has("verbose"));
        Indexes indexes = new Indexes(shared.options());
        if (flags.has("list")) {
            return list(indexes.list(), console);
        }
        if (flags.has("clear")) {
            return console.print("removed " + total(indexes.clear()));
        }
        Path output = flags.has("output") ? Path.of(Options.last(flags, "output", "")) : null;
        boolean failed = false;
        for (String file : files) {
            failed |= !index(indexes, Path.of(file), output, console);
        }
        return failed || shared.metDamage() ? FAILED : DONE;
    }

    private static boolean index(Indexes indexes, Path file, @Nullable Path output, Console console) {
        Path written = output;
        try (Progress bar = new Progress(console)) {
            String label = "indexing " + file;
            Indexes.Progress progress = (done, total) -> bar.update(label, done >> 10, total >> 10, "KiB of code");
            if (written != null && written.toString().equals("-")) {
                indexes.write(file, console.out().asStream(), progress);
                return true;
            } else if (written != null) {
                indexes.write(file, written, progress);
            } else {
                written = indexes.store(file, progress);
            }
        } catch (InputException e) {
            console.warn(String.valueOf(e.getMessage()));
            return false;
        }
        // A device or pipe may be standard output, which then holds the index alone.
        if (Files.isRegularFile(written) && !written.startsWith("/dev")) {
            console.print(file + ": " + size(written.toFile().length()) + " in " + written + "\n");
        }
        return true;
    }

    private static int list(List<Indexes.Entry> entries, Console console) {
        for (Indexes.Entry entry : entries) {
            String id = entry.readable() ? Objects.toString(entry.buildId(), "no build id") : "unreadable";
            console.print("%10s  %-40s  %s\n".formatted(size(entry.size()), id, Console.printable(entry.binary())));
        }
        return console.print(total(entries));
    }

    private static String total(List<Indexes.Entry> entries) {
        long bytes = entries.stream().mapToLong(Indexes.Entry::size).sum();
        return entries.size() + (entries.size() == 1 ? " index, " : " indexes, ") + size(bytes) + "\n";
    }

    private static String size(long bytes) {
        // String.format would load the locale's data, which takes longer than listing the cache.
        long tenths = Math.round(bytes * 10.0 / (1 << 20));
        return bytes < 1 << 20 ? Math.ceilDiv(bytes, 1 << 10) + " KiB" : tenths / 10 + "." + tenths % 10 + " MiB";
    }
}

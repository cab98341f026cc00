package dev.objlens.profiler;

import dev.objlens.common.object.BuildId;
import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One build of the fixture program, with what readelf and llvm-symbolizer say of it. */
record Layout(Path file, BuildId id, List<Range> ranges, Map<Long, String> frames) {
    static final Path FOLDER = Fixtures.path("profile");
    static final long BASE = 0x5555_0000_0000L;

    record Range(long address, long size, long offset) {}

    static Layout of(String name) {
        List<String> lines;
        try {
            lines = Files.readAllLines(FOLDER.resolve(name + ".txt"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        BuildId id = new BuildId(lines.getFirst().substring(3));
        Layout layout = new Layout(FOLDER.resolve(name), id, new ArrayList<>(), new LinkedHashMap<>());
        for (String line : lines) {
            String[] words = line.split(" ", line.startsWith("at") ? 3 : 4);
            if (words[0].equals("map")) {
                layout.ranges.add(new Range(hex(words[1]), hex(words[2]), hex(words[3])));
            } else if (words[0].equals("at")) {
                layout.frames.put(hex(words[1]), words[2]);
            }
        }
        return layout;
    }

    /** Returns a location's frames as the fixtures spell them, or its reason. */
    static String describe(Location location) {
        return location.reason() != null
                ? location.reason().name()
                : location.frames().stream()
                        .map(frame -> frame.function() + ":" + frame.line())
                        .collect(Collectors.joining(" "));
    }

    /** Returns the link address of the first instruction whose innermost frame is in a function. */
    long start(String function) {
        return frames.entrySet().stream()
                .filter(entry -> entry.getValue().startsWith(function + ":"))
                .findFirst()
                .orElseThrow()
                .getKey();
    }

    /** Returns where {@link #start} is in a process that has the program at {@link #BASE}. */
    long at(String function) {
        return BASE + start(function);
    }

    AddressSpace loaded(Image image) {
        AddressSpace space = new AddressSpace();
        for (Range range : ranges) {
            space.add(new Mapping(BASE + range.address, BASE + range.address + range.size, range.offset, image));
        }
        return space;
    }

    long[] addresses(long bias) {
        return frames.keySet().stream().mapToLong(address -> address + bias).toArray();
    }

    private static long hex(String digits) {
        return Long.parseUnsignedLong(digits, 16);
    }
}

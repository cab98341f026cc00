package dev.objlens.profiler.pprof;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.objlens.addr2line.Frame;
import dev.objlens.addr2line.names.FunctionIdentity;
import dev.objlens.common.bytes.MemoryAccount;
import dev.objlens.common.object.BuildId;
import dev.objlens.profiler.Image;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.names.ShortPaths;
import dev.objlens.profiler.samples.FrameStyle;
import dev.objlens.profiler.samples.NamedImages;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the samples of a profile refer to. The tables come in any order. */
final class Tables {
    /** The most calls that may be inlined at one location. */
    private static final int LINE_LIMIT = 1024;

    private static final int PATH_LIMIT = 4096;
    private static final int ID_LIMIT = 128;
    private static final int ENTRY_BYTES = 64;
    private static final int NUMBERS_BYTES = 192;
    private static final String PURPOSE = "tables";
    private static final long[] NO_FUNCTION = new long[Fields.FUNCTION_START_LINE + 1];

    final Message profile;
    final List<long[]> sampleTypes = new ArrayList<>();
    final List<Message> locations = new ArrayList<>();
    final LongObjectHashMap<Mapping> mappings = new LongObjectHashMap<>();
    long defaultSampleType;
    long dropFrames;
    long keepFrames;

    private long startNanoseconds;
    private long durationNanoseconds;
    private final LongHashSet mappingsWithLines = new LongHashSet();
    private final List<String> strings = new ArrayList<>();
    private final LongObjectHashMap<long[]> functions = new LongObjectHashMap<>();

    Tables(Message profile, MemoryAccount heap) throws IOException {
        this.profile = profile;
        List<long[]> ranges = new ArrayList<>();
        for (Message.Cursor field = profile.fields(); field.next(); ) {
            switch (field.number()) {
                case Fields.PROFILE_SAMPLE_TYPE -> sampleTypes.add(numbers(field, heap));
                case Fields.PROFILE_MAPPING -> ranges.add(numbers(field, heap));
                case Fields.PROFILE_DEFAULT_SAMPLE_TYPE -> defaultSampleType = field.value();
                case Fields.PROFILE_TIME_NANOS -> startNanoseconds = field.value();
                case Fields.PROFILE_DURATION_NANOS -> durationNanoseconds = field.value();
                case Fields.PROFILE_DROP_FRAMES -> dropFrames = field.value();
                case Fields.PROFILE_KEEP_FRAMES -> keepFrames = field.value();
                case Fields.PROFILE_LOCATION -> {
                    heap.take(ENTRY_BYTES, PURPOSE);
                    locations.add(field.content());
                }
                case Fields.PROFILE_FUNCTION -> {
                    long[] function = numbers(field, heap);
                    functions.put(function[Fields.ID], function);
                }
                case Fields.PROFILE_STRING_TABLE -> {
                    Message text = field.content();
                    heap.take(ENTRY_BYTES + (long) text.end - text.start, PURPOSE);
                    strings.add(new String(text.bytes, text.start, text.end - text.start, UTF_8));
                }
                default -> {}
            }
        }
        if (sampleTypes.isEmpty() || strings.isEmpty() || !strings.getFirst().isEmpty()) {
            throw new InvalidProtocolBufferException("no sample types or strings");
        }
        for (long[] range : ranges) {
            Mapping mapping = mapping(range);
            heap.take(NUMBERS_BYTES + mapping.image().name().length(), PURPOSE);
            mappings.put(range[Fields.ID], mapping);
            if (range[Fields.MAPPING_HAS_LINE_NUMBERS] != 0) {
                mappingsWithLines.add(range[Fields.ID]);
            }
        }
    }

    int stringCount() {
        return strings.size();
    }

    /** Tells whether a mapping's debug data has been read already, so that a name without a line is all that there is. */
    boolean hasLines(long mappingId) {
        return mappingsWithLines.contains(mappingId);
    }

    boolean hasFunction(long id) {
        return functions.containsKey(id);
    }

    String string(long index) throws IOException {
        if (index < 0 || index >= strings.size()) {
            throw new InvalidProtocolBufferException("there is no string " + index);
        }
        return strings.get((int) index);
    }

    List<Frame> frames(Message location) throws IOException {
        List<long[]> lines = new ArrayList<>();
        for (Message.Cursor field = location.fields(); field.next(); ) {
            if (field.number() == Fields.LOCATION_LINE) {
                if (lines.size() == LINE_LIMIT) {
                    throw new InvalidProtocolBufferException(
                            "a location has over the limit of " + LINE_LIMIT + " lines");
                }
                lines.add(field.content().numbers());
            }
        }
        List<Frame> frames = new ArrayList<>(lines.size());
        for (long[] line : lines) {
            long[] function = functions.getOrDefault(line[Fields.LINE_FUNCTION_ID], NO_FUNCTION);
            String readable = string(function[Fields.FUNCTION_NAME]);
            String linked = string(function[Fields.FUNCTION_SYSTEM_NAME]);
            // pprof leaves the parameters out of a readable name, so only the mangled one tells overloads apart.
            String functionName = readable.isEmpty() || FrameStyle.mayBeMangled(linked) ? linked : readable;
            int startLine = (int) function[Fields.FUNCTION_START_LINE];
            String file = string(function[Fields.FUNCTION_FILENAME]);
            frames.add(new Frame(
                    functionName.isEmpty() ? null : functionName,
                    file.isEmpty() ? null : file,
                    (int) line[Fields.LINE_LINE],
                    (int) line[Fields.LINE_COLUMN],
                    0,
                    frames.size() + 1 < lines.size(),
                    startLine == 0
                            ? null
                            : new FunctionIdentity(
                                    functionName, file.isEmpty() ? null : ShortPaths.normalize(file), startLine, 0)));
        }
        return frames;
    }

    private static long[] numbers(Message.Cursor field, MemoryAccount heap) throws IOException {
        heap.take(NUMBERS_BYTES, PURPOSE);
        return field.content().numbers();
    }

    private Mapping mapping(long[] numbers) throws IOException {
        long start = numbers[Fields.MAPPING_MEMORY_START];
        long limit = numbers[Fields.MAPPING_MEMORY_LIMIT];
        long offset = numbers[Fields.MAPPING_FILE_OFFSET];
        long end = Long.compareUnsigned(start, limit) < 0 ? limit : -1;
        String file = string(numbers[Fields.MAPPING_FILENAME]);
        BuildId id = buildId(string(numbers[Fields.MAPPING_BUILD_ID]));
        if (start == -1 || file.length() > PATH_LIMIT) {
            throw new InvalidProtocolBufferException("a mapping is empty, or its name is no path");
        }
        if (file.startsWith(Image.KERNEL_NAME)) {
            String anchor = file.substring(Image.KERNEL_NAME.length());
            Image kernel = Image.kernel(anchor.isEmpty() ? "_text" : anchor, offset < 0 ? offset : start, end - start);
            return Mapping.inPlace(start, end, kernel.withBuildId(id));
        }
        Image image = file.isEmpty() && id != null ? Image.file("[" + id + "]") : NamedImages.of(file);
        if (id == null && startNanoseconds > 0) {
            // Without a build id, we can still refuse a file that was written after the profile.
            image = image.withInode(
                    0, Instant.ofEpochSecond(0, startNanoseconds).plusNanos(Math.max(durationNanoseconds, 0)));
        }
        return new Mapping(start, end, image.kind() == Image.Kind.JIT ? start : offset, image.withBuildId(id));
    }

    /** Go and some others write ids of their own kind, which no file can be checked against. */
    private static @Nullable BuildId buildId(String text) {
        try {
            return text.isEmpty() || text.length() > ID_LIMIT ? null : new BuildId(text);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}

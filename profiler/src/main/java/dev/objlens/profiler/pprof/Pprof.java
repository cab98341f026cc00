package dev.objlens.profiler.pprof;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.objlens.addr2line.Frame;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.object.BuildId;
import dev.objlens.profiler.Image;
import dev.objlens.profiler.Location;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.report.Style;
import dev.objlens.profiler.samples.Event;
import dev.objlens.profiler.samples.Recording;
import dev.objlens.profiler.samples.Sample;
import dev.objlens.profiler.samples.Sites;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pprof profile. Its addresses are taken as they stand, as pprof takes them: whoever wrote them has already moved
 * return addresses into their calls.
 */
public final class Pprof implements Recording {
    private static final int SIZE_LIMIT = 1 << 30;

    private final String name;
    private final Message profile;
    private final List<String> strings = new ArrayList<>();
    private final List<Message> locations = new ArrayList<>();
    private final LongObjectHashMap<long[]> functions = new LongObjectHashMap<>();
    private final LongObjectHashMap<Mapping> mappings = new LongObjectHashMap<>();
    private final LongIntHashMap siteOfLocation = new LongIntHashMap();

    /** The events, the one that is meant by default first; and for each its place among a sample's values. */
    private final List<Event> events = new ArrayList<>();

    private final List<Integer> columns = new ArrayList<>();
    private int countColumn = -1;

    /** Reads the tables, which come in any order. */
    public Pprof(String name, InputStream in) {
        this.name = name;
        try {
            byte[] bytes = in.readNBytes(SIZE_LIMIT);
            if (bytes.length == SIZE_LIMIT) {
                throw new InputException(name, "is no perf.data or text, and is over the limit of 1 GiB for pprof");
            }
            profile = new Message(bytes, 0, bytes.length);
            readTables();
        } catch (InvalidProtocolBufferException e) {
            throw new InputException(name, "is not perf.data, text stacks or a whole pprof profile");
        } catch (IOException e) {
            throw new InputException(name, e);
        }
    }

    @Override
    public List<Event> events() {
        return events;
    }

    @Override
    public void read(Sites sites, Consumer<Sample> sink, Listener listener) {
        try {
            for (Message location : locations) {
                long[] numbers = location.numbers();
                siteOfLocation.put(numbers[Fields.ID], site(sites, numbers, frames(location)));
            }
            Sample sample = new Sample(events.getFirst());
            long count = 0;
            for (Message.Cursor field = profile.fields(); field.next(); ) {
                if (field.number() == Fields.PROFILE_SAMPLE) {
                    readSample(field.content(), sample, sink);
                    listener.progress(++count);
                }
            }
        } catch (IOException e) {
            throw new InputException(name, "the pprof profile is damaged: " + e.getMessage());
        }
    }

    /** Writes the profile that was read, with the lines that have been resolved, and else as it was. */
    public void writeCompleted(Sites sites, Style style, OutputStream stream) throws IOException {
        LongIntHashMap details = new LongIntHashMap();
        for (Message location : locations) {
            long[] numbers = location.numbers();
            long mapping = numbers[Fields.LOCATION_MAPPING_ID];
            Location resolved = sites.location(siteOfLocation.get(numbers[Fields.ID]));
            if (isBetter(resolved, location)) {
                details.put(mapping, details.get(mapping) | ProfileOutput.detailOf(resolved));
            }
        }
        ProfileOutput output = new ProfileOutput(stream, style, strings.size(), functions::containsKey);
        Encoder message = new Encoder();
        for (Message.Cursor field = profile.fields(); field.next(); ) {
            if (field.number() == Fields.PROFILE_MAPPING) {
                // Of a field that comes twice, the last counts.
                ProfileOutput.addDetail(
                        message.copy(field.content()),
                        details.get(field.content().numbers()[Fields.ID]));
                message.writeAs(Fields.PROFILE_MAPPING, output.out);
            } else if (field.number() == Fields.PROFILE_LOCATION) {
                writeLocation(field.content(), sites, message, output);
            } else {
                Encoder.copy(field.whole(), output.out);
            }
        }
        output.finish();
    }

    private void writeLocation(Message location, Sites sites, Encoder message, ProfileOutput output)
            throws IOException {
        Location resolved = sites.location(siteOfLocation.get(location.numbers()[Fields.ID]));
        if (isBetter(resolved, location)) {
            for (Message.Cursor field = location.fields(); field.next(); ) {
                if (field.number() != Fields.LOCATION_LINE) {
                    message.copy(field.whole());
                }
            }
            output.addLines(message, resolved);
        } else {
            message.copy(location);
        }
        message.writeAs(Fields.PROFILE_LOCATION, output.out);
    }

    private boolean isBetter(Location resolved, Message location) throws IOException {
        return Sites.isBetter(resolved.frames(), frames(location));
    }

    private void readTables() throws IOException {
        List<long[]> types = new ArrayList<>();
        List<long[]> ranges = new ArrayList<>();
        long defaultType = 0;
        for (Message.Cursor field = profile.fields(); field.next(); ) {
            switch (field.number()) {
                case Fields.PROFILE_SAMPLE_TYPE -> types.add(field.content().numbers());
                case Fields.PROFILE_MAPPING -> ranges.add(field.content().numbers());
                case Fields.PROFILE_LOCATION -> locations.add(field.content());
                case Fields.PROFILE_DEFAULT_SAMPLE_TYPE -> defaultType = field.value();
                case Fields.PROFILE_FUNCTION -> {
                    long[] function = field.content().numbers();
                    functions.put(function[Fields.ID], function);
                }
                case Fields.PROFILE_STRING_TABLE -> {
                    Message text = field.content();
                    strings.add(new String(text.bytes, text.start, text.end - text.start, UTF_8));
                }
                default -> {}
            }
        }
        if (types.isEmpty() || strings.isEmpty() || !strings.getFirst().isEmpty()) {
            throw new InvalidProtocolBufferException("no sample types or strings");
        }
        readEvents(types, string(defaultType));
        for (long[] range : ranges) {
            mappings.put(range[Fields.ID], mapping(range));
        }
    }

    /** Beside a column of counts there is usually one of their periods; the two are then one event. */
    private void readEvents(List<long[]> types, String defaultType) throws IOException {
        for (int column = 0; column < types.size(); column++) {
            if (string(types.get(column)[Fields.VALUE_TYPE_TYPE]).equals("samples")) {
                countColumn = column;
            }
        }
        boolean isPair = countColumn >= 0 && types.size() == 2;
        for (int column = types.size() - 1; column >= 0; column--) {
            String type = string(types.get(column)[Fields.VALUE_TYPE_TYPE]);
            if (!isPair || column != countColumn) {
                int place = type.equals(defaultType) ? 0 : events.size();
                String unit = string(types.get(column)[Fields.VALUE_TYPE_UNIT]);
                events.add(place, new Event(type, unit, isPair || column == countColumn));
                columns.add(place, column);
            }
        }
    }

    private Mapping mapping(long[] numbers) throws IOException {
        long start = numbers[Fields.MAPPING_MEMORY_START];
        long limit = numbers[Fields.MAPPING_MEMORY_LIMIT];
        long offset = numbers[Fields.MAPPING_FILE_OFFSET];
        long end = Long.compareUnsigned(start, limit) < 0 ? limit : -1;
        String file = string(numbers[Fields.MAPPING_FILENAME]);
        BuildId id = buildId(string(numbers[Fields.MAPPING_BUILD_ID]));
        if (start == -1) {
            throw new InvalidProtocolBufferException("a mapping is empty");
        }
        if (file.startsWith(Image.KERNEL_NAME)) {
            String anchor = file.substring(Image.KERNEL_NAME.length());
            Image kernel = Image.kernel(anchor.isEmpty() ? "_text" : anchor, offset < 0 ? offset : start, end - start);
            return Mapping.inPlace(start, end, kernel.withBuildId(id));
        }
        Image image = file.matches(".*\\.ko(\\.\\w+)?")
                ? Image.kernelModule(file)
                : file.isEmpty() && id != null ? Image.file("[" + id + "]") : Image.named(file, 0);
        if (file.matches("/tmp/perf-\\d{1,9}\\.map")) {
            image = Image.jit(Long.parseLong(file.replaceAll("\\D", "")));
        }
        return new Mapping(start, end, image.kind() == Image.Kind.JIT ? start : offset, image.withBuildId(id));
    }

    /** Go and some others write ids of their own kind, which no file can be checked against. */
    private static @Nullable BuildId buildId(String text) {
        try {
            return text.isEmpty() ? null : new BuildId(text);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private int site(Sites sites, long[] location, List<Frame> given) {
        Mapping mapping = mappings.get(location[Fields.LOCATION_MAPPING_ID]);
        long address = location[Fields.LOCATION_ADDRESS];
        return given.isEmpty()
                ? sites.at(mapping, address, false)
                : address == 0 || mapping == null || Sites.hasLines(given)
                        ? sites.known(mapping, address, given)
                        : sites.named(mapping, address, given);
    }

    private List<Frame> frames(Message location) throws IOException {
        List<long[]> lines = new ArrayList<>();
        for (Message.Cursor field = location.fields(); field.next(); ) {
            if (field.number() == Fields.LOCATION_LINE) {
                lines.add(field.content().numbers());
            }
        }
        List<Frame> frames = new ArrayList<>();
        for (long[] line : lines) {
            long[] function =
                    functions.getOrDefault(line[Fields.LINE_FUNCTION_ID], new long[Fields.FUNCTION_FILENAME + 1]);
            long nameIndex = function[Fields.FUNCTION_NAME];
            String functionName = string(nameIndex != 0 ? nameIndex : function[Fields.FUNCTION_SYSTEM_NAME]);
            String file = string(function[Fields.FUNCTION_FILENAME]);
            frames.add(new Frame(
                    functionName.isEmpty() ? null : functionName,
                    file.isEmpty() ? null : file,
                    (int) line[Fields.LINE_LINE],
                    (int) line[Fields.LINE_COLUMN],
                    0,
                    frames.size() + 1 < lines.size()));
        }
        return frames;
    }

    private void readSample(Message message, Sample sample, Consumer<Sample> sink) throws IOException {
        LongArrayList stack = new LongArrayList(64);
        LongArrayList values = new LongArrayList();
        sample.thread = "";
        for (Message.Cursor field = message.fields(); field.next(); ) {
            switch (field.number()) {
                case Fields.SAMPLE_LOCATION_ID -> field.addTo(stack);
                case Fields.SAMPLE_VALUE -> field.addTo(values);
                case Fields.SAMPLE_LABEL -> {
                    long[] label = field.content().numbers();
                    if (string(label[Fields.LABEL_KEY]).equals("comm")) {
                        sample.thread = string(label[Fields.LABEL_STR]);
                    }
                }
                default -> {}
            }
        }
        sample.depth = 0;
        for (int i = 0; i < stack.size(); i++) {
            int site = siteOfLocation.getOrDefault(stack.get(i), -1);
            if (site < 0) {
                throw new InvalidProtocolBufferException("there is no location " + Long.toUnsignedString(stack.get(i)));
            }
            sample.push(site);
        }
        for (int i = 0; i < events.size(); i++) {
            if (Math.max(columns.get(i), countColumn) >= values.size()) {
                throw new InvalidProtocolBufferException("a sample has too few values");
            }
            sample.event = events.get(i);
            sample.period = values.get(columns.get(i));
            sample.count = sample.event.isCounted() ? values.get(countColumn) : sample.period == 0 ? 0 : 1;
            if (sample.period != 0 || sample.count != 0) {
                sink.accept(sample);
            }
        }
    }

    private String string(long index) throws IOException {
        if (index < 0 || index >= strings.size()) {
            throw new InvalidProtocolBufferException("there is no string " + index);
        }
        return strings.get((int) index);
    }
}

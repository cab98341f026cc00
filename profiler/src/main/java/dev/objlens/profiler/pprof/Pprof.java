package dev.objlens.profiler.pprof;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import dev.objlens.addr2line.Frame;
import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.MemoryAccount;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.samples.Event;
import dev.objlens.profiler.samples.FramePruner;
import dev.objlens.profiler.samples.FrameStyle;
import dev.objlens.profiler.samples.Recording;
import dev.objlens.profiler.samples.Sample;
import dev.objlens.profiler.samples.Sites;
import dev.objlens.unwind.PointerSignatures;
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
    private static final int READ_STEP = 1 << 20;
    private static final int PROGRESS_STEP = 1 << 12;

    private final String name;
    private final Tables tables;
    private final LongIntHashMap siteOfLocation = new LongIntHashMap();

    /** The events, the one that is meant by default first; and for each its place among a sample's values. */
    private final List<Event> events = new ArrayList<>();

    private final List<Integer> columns = new ArrayList<>();
    private int countColumn = -1;
    private @Nullable FramePruner pruner;

    /** The sites of the locations whose ids count up from 1, as nearly all producers' do. */
    private final IntArrayList denseSites = new IntArrayList();

    /** Reads the profile's tables. Its samples are decoded by {@link #read}. */
    public Pprof(String name, InputStream in, MemoryAccount heap) {
        this.name = name;
        try {
            tables = new Tables(readWhole(in, heap), heap);
            if (tables.sampleTypes.size() > Event.LIMIT) {
                throw new InputException(name, "has more sample types than the limit of " + Event.LIMIT);
            }
            readEvents(tables.sampleTypes, tables.string(tables.defaultSampleType));
        } catch (InvalidProtocolBufferException e) {
            throw new InputException(
                    name, "is not perf.data, text, a CPU profile of gperftools or a whole pprof profile");
        } catch (IOException e) {
            throw new InputException(name, e);
        }
    }

    @Override
    public List<Event> events() {
        return events;
    }

    @Override
    public boolean hasColumns() {
        return true;
    }

    @Override
    public void read(Sites sites, Consumer<Sample> sink, Listener listener) {
        try {
            for (Message location : tables.locations) {
                long[] numbers = location.numbers();
                if (siteOfLocation.containsKey(numbers[Fields.ID])) {
                    throw new InvalidProtocolBufferException(
                            "two locations have the id " + Long.toUnsignedString(numbers[Fields.ID]));
                }
                int site = site(sites, numbers, tables.frames(location));
                siteOfLocation.put(numbers[Fields.ID], site);
                if (numbers[Fields.ID] == denseSites.size() + 1L) {
                    denseSites.add(site);
                }
            }
            String drop = tables.string(tables.dropFrames);
            if (!drop.isEmpty()) {
                listener.resolveSites();
                pruner = new FramePruner(sites, new DropFrames(name, drop, tables.string(tables.keepFrames)));
            }
            Sample sample = new Sample(events.getFirst());
            long count = 0;
            for (SampleDecoder decoded = new SampleDecoder(tables); decoded.next(); ) {
                deliver(decoded, sample, sink);
                if (++count % PROGRESS_STEP == 0) {
                    listener.progress(count);
                }
            }
        } catch (IOException e) {
            throw new InputException(name, "the pprof profile is damaged: " + e.getMessage());
        }
    }

    /** Writes the profile that was read, with the lines that have been resolved, and else as it was. */
    public void writeCompleted(Sites sites, FrameStyle style, OutputStream stream) throws IOException {
        new Completion(tables, id -> sites.location(siteOfLocation.get(id)), style, stream).write();
    }

    /** Reads the stream in parts, since its size is unknown, and joins them. */
    private Message readWhole(InputStream in, MemoryAccount heap) throws IOException {
        List<byte[]> parts = new ArrayList<>();
        int size = 0;
        for (byte[] part = in.readNBytes(READ_STEP); part.length > 0; part = in.readNBytes(READ_STEP)) {
            if (size == 0 && WireFormat.getTagFieldNumber(part[0] & 0xff) == 0) {
                throw new InvalidProtocolBufferException("no field has the number 0");
            }
            heap.take(part.length, "bytes");
            parts.add(part);
            size += part.length;
            if (size >= SIZE_LIMIT) {
                throw new InputException(name, "is no perf.data or text, and is over the limit of 1 GiB for pprof");
            }
        }
        heap.take(size / 2, "bytes");
        ByteSink whole = new ByteSink(size);
        parts.forEach(whole::put);
        heap.giveBack(size / 2);
        return new Message(whole.array(), 0, size);
    }

    /** Makes an event of each sample type. A CPU profile has just two, the count and its period, which are one event. */
    private void readEvents(List<long[]> types, String defaultType) throws IOException {
        for (int column = 0; column < types.size(); column++) {
            if (tables.string(types.get(column)[Fields.VALUE_TYPE_TYPE]).equals("samples")) {
                countColumn = column;
            }
        }
        boolean isPair = countColumn >= 0 && types.size() == 2;
        for (int column = types.size() - 1; column >= 0; column--) {
            String type = tables.string(types.get(column)[Fields.VALUE_TYPE_TYPE]);
            if (!isPair || column != countColumn) {
                int place = type.equals(defaultType) ? 0 : events.size();
                String unit = tables.string(types.get(column)[Fields.VALUE_TYPE_UNIT]);
                events.add(place, new Event(type, unit, isPair || column == countColumn));
                columns.add(place, column);
            }
        }
    }

    private int site(Sites sites, long[] location, List<Frame> given) {
        Mapping mapping = tables.mappings.get(location[Fields.LOCATION_MAPPING_ID]);
        long address = location[Fields.LOCATION_ADDRESS];
        if (mapping != null && given.isEmpty() && Long.compareUnsigned(address, mapping.end()) >= 0) {
            Mapping around = mapping;
            address = PointerSignatures.strip(address, plain -> plain >= around.start() && plain < around.end());
        }
        if (given.isEmpty()) {
            return sites.at(mapping, address, false);
        }
        // Names without lines may get better, unless the producer has read the module's debug data already.
        boolean isFinal = Sites.hasLines(given) || tables.hasLines(location[Fields.LOCATION_MAPPING_ID]);
        return isFinal || address == 0 || mapping == null
                ? sites.known(mapping, address, given)
                : sites.named(mapping, address, given);
    }

    private int siteOf(long id) throws IOException {
        int site = id > 0 && id <= denseSites.size()
                ? denseSites.buffer[(int) id - 1]
                : siteOfLocation.getOrDefault(id, -1);
        if (site < 0) {
            throw new InvalidProtocolBufferException("there is no location " + Long.toUnsignedString(id));
        }
        return site;
    }

    private void deliver(SampleDecoder decoded, Sample sample, Consumer<Sample> sink) throws IOException {
        LongArrayList values = decoded.values;
        sample.thread = decoded.thread;
        sample.depth = 0;
        long[] ids = decoded.locations.buffer;
        for (int i = 0, depth = decoded.locations.size(); i < depth; i++) {
            sample.push(siteOf(ids[i]));
        }
        if (pruner != null) {
            pruner.prune(sample);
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
}

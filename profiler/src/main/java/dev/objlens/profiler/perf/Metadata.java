package dev.objlens.profiler.perf;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.objlens.common.bytes.MemoryAccount;
import dev.objlens.profiler.samples.Event;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a recording says of itself, in the header of a file or in the first records of a pipe. */
final class Metadata {
    private static final int PERF_EVENT_UPDATE_NAME = 2;
    private static final int ID_BYTES = 72;

    /**
     * One opened copy of an event, as perf has for each CPU or thread.
     *
     * @param index counts the recording's counters from 0
     */
    record Counter(Attribute attribute, int index) {}

    final List<Attribute> attributes = new ArrayList<>();
    final RecordedEvents events = new RecordedEvents();
    final Builds builds;

    /** How many calls the processor's last branch records hold; of several kinds of core, the fewest. */
    int branchCapacity = 32;

    private final LongObjectHashMap<Counter> counters = new LongObjectHashMap<>();
    private final MemoryAccount heap;
    private @Nullable RegisterLayout layout;

    Metadata(Builds builds, MemoryAccount heap) {
        this.builds = builds;
        this.heap = heap;
    }

    void addAttribute(ByteBuffer structure, ByteBuffer ids) {
        if (attributes.size() == Event.LIMIT) {
            throw heap.refusal("has more events than the limit of " + Event.LIMIT);
        }
        heap.take((long) ID_BYTES * (ids.remaining() / Long.BYTES), "ids of events");
        Attribute attribute = new Attribute(attributes.size(), structure);
        attributes.add(attribute);
        events.add(attribute);
        builds.noteAttribute(attribute);
        while (ids.remaining() >= Long.BYTES) {
            counters.put(ids.getLong(), new Counter(attribute, counters.size()));
        }
    }

    @Nullable
    Counter counter(long id) {
        return counters.get(id);
    }

    /**
     * Returns the attribute of a record, or null. All attributes of a recording have their id in the same place, and
     * records that perf itself made up have the id 0.
     */
    @Nullable
    Attribute attributeOf(ByteBuffer bytes, int at, int size, boolean isSample) {
        if (attributes.isEmpty()) {
            return null;
        }
        Attribute first = attributes.get(0);
        int place = isSample ? first.idAt : first.idBack;
        if (attributes.size() == 1 || place == Attribute.ABSENT) {
            return first;
        }
        long id = Perf.field(bytes, at, size, isSample ? place : size - place);
        Counter counter = counters.get(id);
        return id == 0 ? first : counter == null ? null : counter.attribute();
    }

    /** Returns how the registers in an attribute's samples are numbered. */
    RegisterLayout layoutOf(Attribute attribute) {
        return layout != null ? layout : RegisterLayout.ofMask(attribute.userRegisters);
    }

    void readFeature(long feature, ByteBuffer in) {
        builds.readFeature(feature, in.duplicate().order(in.order()));
        if (feature == Perf.HEADER_ARCH) {
            layout = RegisterLayout.ofMachine(Perf.sizedString(in));
        } else if (feature == Perf.HEADER_EVENT_DESC) {
            readEventNames(in);
        } else if (feature == Perf.HEADER_CPU_PMU_CAPS) {
            readCapabilities(in);
        } else if (feature == Perf.HEADER_PMU_CAPS) {
            for (int units = in.getInt(); units > 0; units--) {
                readCapabilities(in);
                Perf.sizedString(in);
            }
        }
    }

    void readEventUpdate(ByteBuffer record) {
        Counter counter = counter(record.getLong(16));
        if (counter != null && record.getLong(8) == PERF_EVENT_UPDATE_NAME) {
            events.rename(counter.attribute(), Perf.string(record, 24));
        }
    }

    private void readEventNames(ByteBuffer in) {
        int count = in.getInt();
        int structureSize = in.getInt();
        for (int i = 0; i < Math.min(count, attributes.size()); i++) {
            Perf.take(in, structureSize);
            int ids = in.getInt();
            events.rename(attributes.get(i), Perf.sizedString(in));
            Perf.take(in, ids * Long.BYTES);
        }
    }

    private void readCapabilities(ByteBuffer in) {
        for (int left = in.getInt(); left > 0; left--) {
            String key = Perf.sizedString(in);
            String value = Perf.sizedString(in);
            // Processors have had these sizes, and now have 32.
            if (key.equals("branches") && List.of("4", "8", "16", "24").contains(value)) {
                branchCapacity = Math.min(branchCapacity, Integer.parseInt(value));
            }
        }
    }
}

package dev.objlens.profiler.perf;

import static dev.objlens.profiler.perf.Attribute.ABSENT;

import dev.objlens.profiler.samples.Recording;
import java.nio.ByteBuffer;

/** Gives each record its meaning: a sample, a change to the machine at a time, or a fact about the recording. */
final class Replay implements RecordStream.Handler {
    private final Metadata metadata;
    private final Machine machine;
    private final SampleFeed feed;
    private final Timeline timeline;

    /** False for a folder, whose files were written side by side without rounds. */
    boolean hasRounds = true;

    private long lost;
    private long lostSamples;
    private long orphans;

    /** {@code waitingLimit} bounds the bytes of the records that wait for their turn, not counting their blocks. */
    Replay(Metadata metadata, Machine machine, SampleFeed feed, long waitingLimit) {
        this.metadata = metadata;
        this.machine = machine;
        this.feed = feed;
        this.timeline = new Timeline(feed, waitingLimit);
    }

    @Override
    public long accept(RecordBlock block, int at, int size) {
        ByteBuffer bytes = block.bytes;
        int type = bytes.getInt(at);
        if (type != Perf.PERF_RECORD_SAMPLE) {
            return acceptOther(type, block, at, size);
        }
        Attribute attribute = metadata.attributeOf(bytes, at, size, true);
        if (attribute == null) {
            orphans++;
            return 0;
        }
        long time = attribute.timeAt == ABSENT ? 0 : Perf.field(bytes, at, size, attribute.timeAt);
        timeline.add(time, block, at);
        return time;
    }

    /** Frees blocks by delivering samples before their round is over, and returns false if none waits. */
    boolean deliverEarly() {
        boolean delivered = timeline.deliverEarly();
        feed.drain();
        return delivered;
    }

    /** Delivers what still waits, and tells what was wrong with the records. */
    void finish(String name, Recording.Listener listener) {
        timeline.end();
        feed.finish();
        if (feed.parser.metUnknownProcessor) {
            listener.note("user stacks were not unwound: that needs the registers of x86-64, i386, AArch64 or RISC-V;"
                    + " build with -fno-omit-frame-pointer and record with -g");
        }
        if (timeline.wasOverrun()) {
            listener.note("some changes of mappings came too late to be put in time order, so samples near them may be"
                    + " misnamed; a larger heap (OBJLENS_JAVA_OPTS=-Xmx...) sorts more at a time");
        }
        // At its end, perf repeats the losses that the kernel told of as a count of samples.
        long dropped = Math.max(lost, lostSamples);
        if (dropped > 0) {
            listener.note(
                    "the kernel dropped " + dropped + " records while recording; 'perf record -m' gives it more room");
        }
        if (orphans > 0) {
            listener.damage(name + ": " + orphans + " samples belong to none of the events, and are left out");
        }
        if (feed.damaged > 0) {
            listener.damage(
                    name + ": the fields of " + feed.damaged + " samples do not fit in them; they are left out");
        }
    }

    private long acceptOther(int type, RecordBlock block, int at, int size) {
        ByteBuffer record = Perf.slice(block.bytes, at, size);
        if (Changes.includes(type) || type == Perf.PERF_RECORD_CALLCHAIN_DEFERRED) {
            Attribute attribute = metadata.attributeOf(record, 0, size, false);
            long time =
                    attribute == null || attribute.timeBack == ABSENT ? 0 : record.getLong(size - attribute.timeBack);
            Runnable change = new Changes(machine, metadata.builds, record, time).read(type);
            if (change != null) {
                timeline.add(time, change, size);
            } else if (type == Perf.PERF_RECORD_CALLCHAIN_DEFERRED) {
                timeline.add(time, block, at);
            }
            return time;
        }
        switch (type) {
            case Perf.PERF_RECORD_LOST -> lost += record.getLong(16);
            // What a BPF filter dropped was not wanted.
            case Perf.PERF_RECORD_LOST_SAMPLES ->
                lostSamples +=
                        (Perf.misc(record) & Perf.PERF_RECORD_MISC_LOST_SAMPLES_BPF) != 0 ? 0 : record.getLong(8);
            case Perf.PERF_RECORD_FINISHED_ROUND -> {
                if (hasRounds) {
                    timeline.endRound();
                }
            }
            case Perf.PERF_RECORD_HEADER_ATTR -> {
                int structureSize = Math.max(record.getInt(12), Attribute.SMALLEST_SIZE);
                metadata.addAttribute(Perf.take(record.position(Perf.RECORD_HEADER_SIZE), structureSize), record);
            }
            case Perf.PERF_RECORD_HEADER_BUILD_ID -> metadata.builds.readBuildId(record);
            case Perf.PERF_RECORD_EVENT_UPDATE -> metadata.readEventUpdate(record);
            case Perf.PERF_RECORD_HEADER_FEATURE -> metadata.readFeature(record.getLong(8), record.position(16));
            default -> {}
        }
        return 0;
    }
}

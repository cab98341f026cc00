package dev.objlens.profiler.pprof;

import dev.objlens.profiler.Image;
import dev.objlens.profiler.Location;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.report.Style;
import dev.objlens.profiler.samples.Event;
import dev.objlens.profiler.samples.Profile;
import dev.objlens.profiler.samples.Sites;
import dev.objlens.profiler.samples.StackTable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/** Writes a new profile, with two values for each event: its samples, and the sum of their periods. */
public final class PprofWriter {
    // Every stack has values for every event, so many of both multiply.
    private static final int FREE_EVENTS = 16;
    private static final long VALUE_LIMIT = 1 << 27;

    private final Profile profile;
    private final Sites sites;
    private final List<Event> events;
    private final ProfileOutput output;
    private final Encoder message = new Encoder();
    private final Encoder part = new Encoder();

    private PprofWriter(Profile profile, Sites sites, List<Event> events, ProfileOutput output) {
        this.profile = profile;
        this.sites = sites;
        this.events = events;
        this.output = output;
    }

    /** The style's weight is the one that viewers start with. */
    public static void write(Profile profile, Sites sites, List<Event> events, Style style, OutputStream out)
            throws IOException {
        int rows = profile.stacks().rows();
        if (events.size() > FREE_EVENTS && (long) events.size() * rows > VALUE_LIMIT) {
            throw style.heap()
                    .refusal("its " + events.size() + " events times " + rows
                            + " stacks are over the limit of 2^27 for pprof; --event picks one");
        }
        ProfileOutput output = new ProfileOutput(out, style, 0, _ -> false);
        PprofWriter writer = new PprofWriter(profile, sites, events, output);
        writer.writeTypes(style.byPeriod());
        writer.writeSamples();
        writer.writeLocations();
        output.finish();
    }

    private void writeTypes(boolean byPeriod) throws IOException {
        for (Event event : events) {
            String counts = events.size() == 1 ? "samples" : event.name() + "_samples";
            String periods = event.name().equals(counts) ? "weight" : event.name();
            writeType(Fields.PROFILE_SAMPLE_TYPE, counts, "count");
            writeType(Fields.PROFILE_SAMPLE_TYPE, periods, event.unit());
            if (event.equals(events.getFirst())) {
                writeType(Fields.PROFILE_PERIOD_TYPE, periods, event.unit());
                output.out.writeInt64(Fields.PROFILE_DEFAULT_SAMPLE_TYPE, output.string(byPeriod ? periods : counts));
            }
        }
    }

    private void writeType(int field, String type, String unit) throws IOException {
        message.number(Fields.VALUE_TYPE_TYPE, output.string(type))
                .number(Fields.VALUE_TYPE_UNIT, output.string(unit))
                .writeAs(field, output.out);
    }

    private void writeSamples() throws IOException {
        StackTable stacks = profile.stacks();
        for (int row = 0; row < stacks.rows(); row++) {
            int[] items = stacks.items(row);
            for (int at = stacks.start(row), end = at + stacks.length(row); at < end; at++) {
                part.out.writeUInt32NoTag(items[at] + 1);
            }
            part.writeAs(Fields.SAMPLE_LOCATION_ID, message.out);
            for (Event event : events) {
                boolean own = profile.isOf(row, event);
                part.out.writeInt64NoTag(own ? stacks.count(row) : 0);
                part.out.writeInt64NoTag(own ? stacks.period(row) : 0);
            }
            part.writeAs(Fields.SAMPLE_VALUE, message.out);
            if (!profile.thread(row).isEmpty()) {
                part.number(Fields.LABEL_KEY, output.string("comm"))
                        .number(Fields.LABEL_STR, output.string(profile.thread(row)))
                        .writeAs(Fields.SAMPLE_LABEL, message.out);
            }
            message.writeAs(Fields.PROFILE_SAMPLE, output.out);
        }
    }

    private void writeLocations() throws IOException {
        IdentityHashMap<Mapping, Integer> ids = new IdentityHashMap<>();
        List<Mapping> mappings = new ArrayList<>();
        int[] details = new int[sites.count() + 1];
        for (int site = 0; site < sites.count(); site++) {
            Location location = sites.location(site);
            Mapping mapping = location.mapping();
            if (mapping != null && ids.putIfAbsent(mapping, ids.size() + 1) == null) {
                mappings.add(mapping);
            }
            int id = mapping == null ? 0 : ids.getOrDefault(mapping, 0);
            details[id] |= ProfileOutput.detailOf(location);
            message.number(Fields.ID, site + 1L)
                    .number(Fields.LOCATION_MAPPING_ID, id)
                    .number(Fields.LOCATION_ADDRESS, location.address());
            output.addLines(message, location);
            message.writeAs(Fields.PROFILE_LOCATION, output.out);
        }
        // pprof takes the first mapping for the program.
        mappings.sort((a, b) -> Boolean.compare(isProgram(b.image()), isProgram(a.image())));
        for (Mapping mapping : mappings) {
            int id = ids.getOrDefault(mapping, 0);
            message.number(Fields.ID, id)
                    .number(Fields.MAPPING_MEMORY_START, mapping.start())
                    .number(Fields.MAPPING_MEMORY_LIMIT, mapping.end())
                    .number(Fields.MAPPING_FILE_OFFSET, mapping.fileOffset())
                    .number(
                            Fields.MAPPING_FILENAME,
                            output.string(mapping.image().name()))
                    .number(
                            Fields.MAPPING_BUILD_ID,
                            output.string(Objects.toString(mapping.image().buildId(), "")));
            ProfileOutput.addDetail(message, details[id]);
            message.writeAs(Fields.PROFILE_MAPPING, output.out);
        }
    }

    private static boolean isProgram(Image image) {
        return image.kind() == Image.Kind.FILE && !image.baseName().contains(".so");
    }
}

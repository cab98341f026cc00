package dev.objlens.profiler.perf;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.objlens.common.object.BuildId;
import dev.objlens.profiler.Image;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a recording says of itself, in the header of a file or in the first records of a pipe. */
final class Metadata {
    private static final int PERF_EVENT_UPDATE_NAME = 2;

    private record Generation(long number, long time) {}

    final List<Attribute> attributes = new ArrayList<>();

    @Nullable
    String release;

    /** The number of the instruction pointer among a sample's registers. */
    int ipRegister = Attribute.ABSENT;

    private final LongObjectHashMap<Attribute> byId = new LongObjectHashMap<>();
    private final Map<String, BuildId> buildIds = new HashMap<>();
    private final Map<String, Long> inodes = new HashMap<>();

    /** By inode and path. A file system soon gives a deleted file's inode to its successor. */
    private final Map<String, Generation> lastGenerations = new HashMap<>();

    /** Paths that stood for several files. perf reads build ids by path when it ends, so theirs cannot be assigned. */
    private final Set<String> ambiguous = new HashSet<>();

    final Rewrites rewrites;

    Metadata(Rewrites rewrites) {
        this.rewrites = rewrites;
    }

    void addAttribute(ByteBuffer structure, ByteBuffer ids) {
        Attribute attribute = new Attribute(attributes.size(), structure);
        attributes.add(attribute);
        while (ids.remaining() >= Long.BYTES) {
            byId.put(ids.getLong(), attribute);
        }
    }

    @Nullable
    Attribute withId(long id) {
        return byId.get(id);
    }

    void readFeature(long feature, ByteBuffer in) {
        if (feature == Perf.HEADER_BUILD_ID) {
            while (in.remaining() >= Perf.RECORD_HEADER_SIZE) {
                readBuildId(take(in, in.getChar(in.position() + 6)));
            }
        } else if (feature == Perf.HEADER_OSRELEASE) {
            release = string(in);
        } else if (feature == Perf.HEADER_ARCH) {
            ipRegister = ipRegister(string(in));
        } else if (feature == Perf.HEADER_EVENT_DESC) {
            int count = in.getInt();
            int structureSize = in.getInt();
            for (int i = 0; i < Math.min(count, attributes.size()); i++) {
                take(in, structureSize);
                int ids = in.getInt();
                attributes.get(i).event.rename(string(in));
                take(in, ids * Long.BYTES);
            }
        }
    }

    /** Reads a record that starts at index 0. */
    void readBuildId(ByteBuffer record) {
        int misc = record.getChar(4);
        int mode = misc & Perf.PERF_RECORD_MISC_CPUMODE_MASK;
        int size = (misc & Perf.PERF_RECORD_MISC_BUILD_ID_SIZE) != 0 ? record.get(32) : Perf.BUILD_ID_SIZE;
        BuildId id = buildId(record, 12, size);
        String path = Perf.string(record, 36);
        if (id != null && mode <= Perf.PERF_RECORD_MISC_USER) {
            // With --vmlinux, perf lists the kernel under that file's name.
            boolean isKernel =
                    mode == Perf.PERF_RECORD_MISC_KERNEL && path.contains("vmlinux") && !path.contains(".ko");
            BuildId other = buildIds.put(isKernel ? Image.KERNEL_NAME : path, id);
            if (other != null && !other.equals(id)) {
                ambiguous.add(path);
            }
        }
    }

    void readEventUpdate(ByteBuffer record) {
        Attribute attribute = withId(record.getLong(16));
        if (attribute != null && record.getLong(8) == PERF_EVENT_UPDATE_NAME) {
            attribute.event.rename(Perf.string(record, 24));
        }
    }

    void noteFile(Image file, long time) {
        rewrites.noteMapped(file, time);
        String path = file.name();
        long inode = file.inode();
        Long other = inode == 0 ? null : inodes.put(path, inode);
        if (other != null && other != inode) {
            ambiguous.add(path);
        }
        if (file.generation() != 0) {
            Generation last = lastGenerations.get(inode + path);
            if (last != null && last.number() != file.generation()) {
                ambiguous.add(path);
            }
            if (last == null || last.time() <= time) {
                lastGenerations.put(inode + path, new Generation(file.generation(), time));
            }
        }
    }

    Image identify(Image image) {
        if (image.buildId() == null && rewrites.include(image)) {
            return image.asDeleted();
        }
        Generation last = image.generation() == 0 ? null : lastGenerations.get(image.inode() + image.name());
        Image known = last != null && last.number() != image.generation() ? image.asDeleted() : image;
        if (image.buildId() == null && !ambiguous.contains(image.name())) {
            known = known.withBuildId(buildIds.get(image.name()));
        }
        Image kernel = image.parent();
        return switch (image.kind()) {
            case KERNEL, VDSO -> known.withRelease(release);
            case KERNEL_MODULE -> kernel == null ? known : known.withParent(identify(kernel));
            default -> known;
        };
    }

    /** Returns null for an id that is all zeros, which perf writes when it has none. */
    static @Nullable BuildId buildId(ByteBuffer in, int start, int size) {
        byte[] id = new byte[Math.clamp(size, 0, Perf.BUILD_ID_SIZE)];
        in.get(start, id);
        for (byte part : id) {
            if (part != 0) {
                return BuildId.of(id);
            }
        }
        return null;
    }

    /** Returns the next bytes as a buffer of their own. */
    static ByteBuffer take(ByteBuffer in, int size) {
        ByteBuffer part = in.slice(in.position(), size).order(in.order());
        in.position(in.position() + size);
        return part;
    }

    private static String string(ByteBuffer in) {
        return Perf.string(take(in, in.getInt()), 0);
    }

    private static int ipRegister(String machine) {
        return switch (machine) {
            case "x86_64", "i686", "i386" -> 8;
            case "aarch64", "ppc64", "ppc64le" -> 32;
            case "armv7l" -> 15;
            case "s390x" -> 33;
            case "riscv64", "loongarch64" -> 0;
            default -> Attribute.ABSENT;
        };
    }
}

package dev.objlens.readobj.buildid;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.macho.MachOFile;
import dev.objlens.common.macho.MachOSection;
import dev.objlens.common.object.ObjectFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Go's build id: four parts joined by slashes, of which the last is a hash of the file. */
final class GoBuildId {
    private static final int NT_GO_BUILD_ID = 4;
    private static final String TEXT_MARK = "\u00ff Go build ID: \"";
    private static final int TEXT_SEARCHED = 32 << 10;
    private static final int PART_LENGTH = 20;
    private static final int HASH_BYTES = 15;
    private static final int SCAN_STEP = 256 << 10;

    private GoBuildId() {}

    static @Nullable String read(ObjectFile file) {
        if (file instanceof ElfFile elf) {
            return Image.textOf(Image.note(elf, "Go", NT_GO_BUILD_ID));
        }
        if (!(file instanceof MachOFile macho)) {
            return null;
        }
        MachOSection section = macho.section("__text");
        if (section == null) {
            return null;
        }
        Bytes code = macho.contents(section);
        String text = new String(code.toArray(0, Math.min(code.size(), TEXT_SEARCHED)), ISO_8859_1);
        int mark = text.indexOf(TEXT_MARK);
        int end = mark < 0 ? -1 : text.indexOf("\"\n \u00ff", mark + TEXT_MARK.length());
        return end < 0 ? null : text.substring(mark + TEXT_MARK.length(), end);
    }

    /** The linker repeats the first part as the last; {@code go build} then puts the hash there, {@code go run} not. */
    static boolean hasContentHash(String id) {
        String[] parts = id.split("/", -1);
        for (String part : parts) {
            if (part.length() != PART_LENGTH) {
                return false;
            }
        }
        return parts.length == 4 && !parts[3].equals(parts[0]);
    }

    /** Takes the file with whatever else the toolchain left out read as zero. */
    static Attempt attempt(String id, Bytes file, Message view, String coverage) {
        return new Attempt("go", Linker.GO, List.of(), coverage, _ -> {
            byte[] digest = Hash.SHA256.of(view.withZeros(occurrences(file, id), id.length()));
            return id.endsWith("/" + Base64.getUrlEncoder().encodeToString(Arrays.copyOf(digest, HASH_BYTES)));
        });
    }

    /**
     * Tells whether the id should be a hash of this very file. In a C program that embeds Go, it is the archive's. Older
     * toolchains do not record the build mode; there the entry point of a library gives it away.
     */
    static boolean describes(@Nullable String id, Bytes file) {
        if (id == null || !hasContentHash(id)) {
            return false;
        }
        if (contains(file, "build\t-buildmode=")) {
            return !contains(file, "build\t-buildmode=c-archive\n");
        }
        return !contains(file, "_linux_lib\0") && !contains(file, "_darwin_lib\0");
    }

    private static boolean contains(Bytes file, String text) {
        return !occurrences(file, text).isEmpty();
    }

    private static List<Long> occurrences(Bytes file, String text) {
        List<Long> offsets = new ArrayList<>();
        long next = 0;
        for (long start = 0; start < file.size(); start += SCAN_STEP) {
            long length = Math.min(SCAN_STEP + text.length() - 1L, file.size() - start);
            // A string's search is vectorized.
            String window = new String(file.toArray(start, length), ISO_8859_1);
            for (int at; (at = window.indexOf(text, (int) Math.max(0, next - start))) >= 0; ) {
                offsets.add(start + at);
                next = start + at + text.length();
            }
        }
        return offsets;
    }
}

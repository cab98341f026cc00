package dev.objlens.spark;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/** The answers for one partition of the input. They lie in a mapped file, and only their positions are on the heap. */
final class PartitionAnswers implements RowAddresses.Mapping {
    private static final long ABSENT = -1;

    /** For each build and address: the number of its reply in the high half, and its start there in the low half. */
    private final Map<UTF8String, LongLongHashMap> places = new HashMap<>();

    private final List<StoredReply> stored = new ArrayList<>();
    private final ShardAnswers latecomers;

    /** Stores the replies, until the arena is closed. */
    PartitionAnswers(Iterator<Reply> replies, BatchLookup lookup, Arena arena) throws IOException {
        latecomers = new ShardAnswers(lookup);
        try (FileChannel file = FileChannel.open(LocalFolders.createFile(), READ, WRITE, DELETE_ON_CLOSE)) {
            OutputStream out = Channels.newOutputStream(file);
            IntArrayList sizes = new IntArrayList();
            while (replies.hasNext()) {
                Reply reply = replies.next();
                notePlaces(reply, sizes.size());
                sizes.add(reply.data().length);
                out.write(reply.data());
            }
            MemorySegment rest = file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena);
            for (int size : sizes.toArray()) {
                stored.add(new StoredReply(rest.asSlice(0, size)));
                rest = rest.asSlice(size);
            }
        }
    }

    @Override
    public InternalRow of(UTF8String build, long address) {
        LongLongHashMap ofBuild = places.get(build);
        long place = ofBuild == null ? ABSENT : ofBuild.getOrDefault(address, ABSENT);
        if (place != ABSENT) {
            return stored.get((int) (place >>> Integer.SIZE)).answerAt((int) place);
        }
        // The input's second read has a row that its first had not, as when it comes from a table that is being
        // written.
        Reply reply = latecomers.reply(new Shard(build.toString(), 0), new long[] {address});
        return new StoredReply(reply.data()).answerAt(reply.starts()[0]);
    }

    private void notePlaces(Reply reply, long number) {
        LongLongHashMap ofBuild =
                places.computeIfAbsent(UTF8String.fromString(reply.build()), _ -> new LongLongHashMap());
        for (int i = 0; i < reply.addresses().length; i++) {
            ofBuild.put(reply.addresses()[i], number << Integer.SIZE | reply.starts()[i]);
        }
    }
}

package dev.objlens.codeview;

/** Copies the survivors of one source after another, with their index fields remapped. For one thread. */
final class RecordEmitter {
    private static final int RUN_SIZE = 256 << 10;
    private static final int LF_PAD0 = 0xf0;

    /** Receives runs of whole records, in no particular order. */
    interface Sink {
        /**
         * Takes one run.
         *
         * @param firstRecord the number from 0 of the run's first record in its stream
         * @param offset where the run lies among the stream's records
         */
        void accept(int stream, int firstRecord, long offset, byte[] run, int length);
    }

    private final Merge merge;
    private final Sink sink;
    private final RecordWindow window = new RecordWindow(Merge.SPARSE_READ);
    private final IndexFields fields = new IndexFields();
    private final Run[] runs = {new Run(TypeStream.TYPES), new Run(TypeStream.IDS)};

    RecordEmitter(Merge merge, Sink sink) {
        this.merge = merge;
        this.sink = sink;
    }

    void emit(MergedSource merged) {
        window.clear();
        for (Run run : runs) {
            run.firstRecord = merged.recordsBefore[run.stream];
            run.offset = merged.bytesBefore[run.stream];
        }
        for (int entry : merged.survivors) {
            emitRecord(merged, entry < 0 ? ~entry : entry, runs[entry < 0 ? TypeStream.IDS : TypeStream.TYPES]);
        }
        for (Run run : runs) {
            run.flush();
        }
    }

    private void emitRecord(MergedSource merged, int entry, Run run) {
        TypeSource source = merged.source;
        long offset = merge.table.position(entry) - merged.position;
        int record = window.load(source.records(), offset);
        byte[] data = window.data;
        fields.find(data, record);
        merged.recordsNotUnderstood += fields.isUnderstood() ? 0 : 1;
        for (int i = 0; i < fields.count(); i++) {
            int place = fields.place(i);
            int target = source.resolve(Records.s32(data, place), fields.namesId(i));
            int index = merge.table.index(
                    target < 0 ? merge.sources[source.base()].entries[~target] : merged.entries[target]);
            if (index == Merge.NOT_MERGED) {
                throw source.records().error(offset + place - record, "a type index names the LF_ENDPRECOMP mark");
            }
            Records.put32(data, place, index);
        }
        if (TypeStream.padded(Records.size(data, record)) > Records.LARGEST) {
            throw source.records().error(offset, "this record is too long to be padded to a multiple of 4 bytes");
        }
        run.add(data, record);
    }

    private final class Run {
        final int stream;
        int firstRecord;
        long offset;

        private final byte[] data = new byte[RUN_SIZE + Records.LARGEST + Records.SLACK];
        private int length;
        private int count;

        Run(int stream) {
            this.stream = stream;
        }

        void add(byte[] from, int record) {
            int size = Records.size(from, record);
            int padded = TypeStream.padded(size);
            System.arraycopy(from, record, data, length, size);
            for (int at = size; at < padded; at++) {
                data[length + at] = (byte) (LF_PAD0 + padded - at);
            }
            data[length] = (byte) (padded - 2);
            data[length + 1] = (byte) ((padded - 2) >> 8);
            length += padded;
            count++;
            if (length >= RUN_SIZE) {
                flush();
            }
        }

        void flush() {
            if (length > 0) {
                sink.accept(stream, firstRecord, offset, data, length);
            }
            firstRecord += count;
            offset += length;
            count = 0;
            length = 0;
        }
    }
}

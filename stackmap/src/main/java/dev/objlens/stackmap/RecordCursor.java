package dev.objlens.stackmap;

/** Goes through a run of a table's records in order. It stands before the first at first. */
public final class RecordCursor extends StackMapRecord {
    private final TableLayout source;
    private int nextOffset;
    private int left;

    RecordCursor(TableLayout source, int first, int count) {
        this.source = source;
        this.nextOffset = count == 0 ? 0 : source.recordOffset(first);
        this.left = count;
    }

    public boolean next() {
        if (left == 0) {
            moveTo(null, 0);
            return false;
        }
        left--;
        moveTo(source, nextOffset);
        nextOffset = measure();
        return true;
    }
}

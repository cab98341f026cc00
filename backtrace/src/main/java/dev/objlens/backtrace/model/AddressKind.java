package dev.objlens.backtrace.model;

/** How a frame's address relates to the instruction that the frame was executing. */
public enum AddressKind {
    /** The address of a faulting or interrupted instruction. It is looked up as it is. */
    EXACT,
    /** The address after a call. It is looked up less one, since it may already belong to the next line or function. */
    RETURN,
    /** A return address that the report's producer has moved back into the call. It is looked up as it is. */
    INSIDE_CALL,
    /** The start of the trampoline to which a signal handler returns. It is looked up as it is. */
    SIGNAL_RETURN;

    /** Returns the address at which a frame of this kind is looked up. */
    public long lookupAddress(long address) {
        return this == RETURN ? address - 1 : address;
    }
}

package dev.objlens.common.demangle;

/** Unwinds a parser or printer from a name that is malformed or past a limit. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Shared, because it carries neither a message nor a stack trace. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    static final Refusal INSTANCE = new Refusal();

    private Refusal() {
        super(null, null, false, false);
    }
}

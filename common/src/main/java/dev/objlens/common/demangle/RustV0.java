package dev.objlens.common.demangle;

import dev.objlens.common.bytes.ByteSink;

/**
 * Rust's v0 mangling: paths and types. It is written in the order in which it prints, so one pass does
 * both, and a back reference is followed by reading from there again.
 */
final class RustV0 {
    private static final int PREFIX_LENGTH = "_R".length();

    private final Cursor in;
    private final RustConstants constants;
    private ByteSink out = new ByteSink();
    private int outputLimit;
    private int stepsLeft;

    /** Inside a part that is read but not shown, where back references need not be followed. */
    private boolean hidden;

    private long boundLifetimes;

    RustV0(Cursor in) {
        this.in = in;
        this.constants = new RustConstants(this, in);
    }

    /** {@code _R <path> [<instantiating-crate>]}; leaves the cursor at the suffix. */
    void print(ByteSink sink) {
        out = sink;
        outputLimit = Limits.outputEnd(sink.size(), in.end);
        stepsLeft = Limits.steps(in.end);
        hidden = false;
        boundLifetimes = 0;
        in.restart(PREFIX_LENGTH);
        path(true);
        if (Cursor.isUpper(in.peek())) {
            skipPath();
        }
        step();
    }

    private void step() {
        if (--stepsLeft < 0 || out.size() > outputLimit) {
            throw Refusal.INSTANCE;
        }
    }

    void enter() {
        step();
        in.enter();
    }

    /** {@code <path>}; in a value, generic arguments follow {@code ::}. */
    void path(boolean inValue) {
        if (openPath(inValue)) {
            out.put('>');
        }
    }

    /** Prints a path except for the {@code >} after its generic arguments, and returns whether one is due. */
    private boolean openPath(boolean inValue) {
        enter();
        boolean open = false;
        int tag = in.next();
        switch (tag) {
            case 'C' -> {
                disambiguator();
                identifier();
            }
            case 'N' -> nested(inValue);
            case 'M', 'X', 'Y' -> implementation(tag);
            case 'I' -> {
                path(inValue);
                out.ascii(inValue ? "::<" : "<");
                genericArguments();
                open = true;
            }
            case 'B' -> {
                int resume = followBackReference();
                if (resume >= 0) {
                    open = openPath(inValue);
                    in.position = resume;
                }
            }
            default -> throw Refusal.INSTANCE;
        }
        in.leave();
        return open;
    }

    /** {@code N <namespace> <path> <identifier>}. */
    private void nested(boolean inValue) {
        int namespace = in.next();
        path(inValue);
        long number = disambiguator();
        boolean named = in.peek() != '0';
        if (Cursor.isLower(namespace)) {
            if (named) {
                out.put(':', ':');
            }
            identifier();
            return;
        }
        out.ascii("::{");
        if (namespace == 'C' || namespace == 'S') {
            out.ascii(namespace == 'C' ? "closure" : "shim");
        } else if (Cursor.isUpper(namespace)) {
            out.put(namespace);
        } else {
            throw Refusal.INSTANCE;
        }
        if (named) {
            out.put(':');
        }
        identifier();
        out.put('#');
        out.unsignedDecimal(number);
        out.put('}');
    }

    /** {@code M <impl-path> <type> | X <impl-path> <type> <trait> | Y <type> <trait>}. */
    private void implementation(int tag) {
        if (tag != 'Y') {
            disambiguator();
            skipPath();
        }
        out.put('<');
        type();
        if (tag != 'M') {
            out.ascii(" as ");
            path(false);
        }
        out.put('>');
    }

    private void skipPath() {
        int size = out.size();
        boolean wasHidden = hidden;
        hidden = true;
        path(false);
        hidden = wasHidden;
        stepsLeft -= out.size() - size;
        out.truncate(size);
    }

    private void genericArguments() {
        for (int i = 0; more(i, ", "); i++) {
            if (in.take('L')) {
                lifetime(base62());
            } else if (in.take('K')) {
                constants.print(out, false);
            } else {
                type();
            }
        }
    }

    /** Whether a list that {@code E} ends has an item at {@code index}; prints the separator before it. */
    boolean more(int index, String separator) {
        if (in.take('E')) {
            return false;
        }
        if (index > 0) {
            step();
            out.ascii(separator);
        }
        return true;
    }

    /** Moves to the target of {@code B <base-62-number>} and returns where to resume, or -1 if it stays. */
    int followBackReference() {
        int tag = in.position - 1;
        long target = base62();
        if (target < 0 || target >= tag - PREFIX_LENGTH) {
            throw Refusal.INSTANCE;
        }
        if (hidden) {
            return -1;
        }
        int resume = in.position;
        in.position = PREFIX_LENGTH + (int) target;
        return resume;
    }

    /** {@code <type>}. */
    private void type() {
        int tag = in.next();
        if (Cursor.isLower(tag)) {
            out.ascii(basicType(tag));
            return;
        }
        enter();
        switch (tag) {
            case 'R', 'Q' -> reference(tag == 'Q');
            case 'P', 'O' -> {
                out.ascii(tag == 'P' ? "*const " : "*mut ");
                type();
            }
            case 'A', 'S' -> {
                out.put('[');
                type();
                if (tag == 'A') {
                    out.ascii("; ");
                    constants.print(out, true);
                }
                out.put(']');
            }
            case 'W' -> {
                type();
                out.ascii(" is ");
                constants.pattern(out);
            }
            case 'T' -> tuple();
            case 'F' -> function();
            case 'D' -> traitObject();
            case 'B' -> {
                int resume = followBackReference();
                if (resume >= 0) {
                    type();
                    in.position = resume;
                }
            }
            default -> {
                in.position--;
                in.leave();
                path(false);
                return;
            }
        }
        in.leave();
    }

    private static String basicType(int tag) {
        return switch (tag) {
            case 'a' -> "i8";
            case 'b' -> "bool";
            case 'c' -> "char";
            case 'd' -> "f64";
            case 'e' -> "str";
            case 'f' -> "f32";
            case 'h' -> "u8";
            case 'i' -> "isize";
            case 'j' -> "usize";
            case 'l' -> "i32";
            case 'm' -> "u32";
            case 'n' -> "i128";
            case 'o' -> "u128";
            case 'p' -> "_";
            case 's' -> "i16";
            case 't' -> "u16";
            case 'u' -> "()";
            case 'v' -> "...";
            case 'x' -> "i64";
            case 'y' -> "u64";
            case 'z' -> "!";
            default -> throw Refusal.INSTANCE;
        };
    }

    private void reference(boolean mutable) {
        out.put('&');
        long lifetime = in.take('L') ? base62() : 0;
        if (lifetime != 0) {
            lifetime(lifetime);
            out.put(' ');
        }
        if (mutable) {
            out.ascii("mut ");
        }
        type();
    }

    private void tuple() {
        out.put('(');
        out.ascii(types() == 1 ? ",)" : ")");
    }

    private int types() {
        int count = 0;
        for (; more(count, ", "); count++) {
            type();
        }
        return count;
    }

    /** {@code F [<binder>] [U] [K <abi>] <type>* E <type>}. */
    private void function() {
        long outer = boundLifetimes;
        binder();
        if (in.take('U')) {
            out.ascii("unsafe ");
        }
        if (in.take('K')) {
            out.ascii("extern \"");
            abi();
            out.ascii("\" ");
        }
        out.ascii("fn(");
        types();
        out.put(')');
        if (!in.take('u')) {
            out.ascii(" -> ");
            type();
        }
        boundLifetimes = outer;
    }

    private void abi() {
        if (in.take('C')) {
            out.put('C');
            return;
        }
        for (int i = in.skip(identifierLength()); i < in.position; i++) {
            out.put(in.text[i] == '_' ? '-' : in.text[i]);
        }
    }

    /** {@code D [<binder>] (<path> (p <name> <type>)*)* E <lifetime>}. */
    private void traitObject() {
        long outer = boundLifetimes;
        out.ascii("dyn ");
        binder();
        for (int i = 0; more(i, " + "); i++) {
            boolean open = openPath(false);
            while (in.take('p')) {
                out.ascii(open ? ", " : "<");
                open = true;
                identifier();
                out.ascii(" = ");
                if (in.take('K')) {
                    constants.print(out, false);
                } else {
                    type();
                }
            }
            if (open) {
                out.put('>');
            }
        }
        boundLifetimes = outer;
        in.expect('L');
        long lifetime = base62();
        if (lifetime != 0) {
            out.ascii(" + ");
            lifetime(lifetime);
        }
    }

    /** {@code [G <base-62-number>]}. */
    private void binder() {
        if (!in.take('G')) {
            return;
        }
        long last = base62();
        if (last < 0 || last > in.end) {
            throw Refusal.INSTANCE;
        }
        out.ascii("for<");
        for (long i = 0; i <= last; i++) {
            step();
            out.ascii(i > 0 ? ", " : "");
            boundLifetimes++;
            lifetime(1);
        }
        out.ascii("> ");
    }

    /** Index 0 is the erased lifetime; the others count binders from the inside. */
    private void lifetime(long index) {
        if (index < 0 || index > boundLifetimes) {
            throw Refusal.INSTANCE;
        }
        out.put('\'');
        long depth = boundLifetimes - index;
        if (index == 0) {
            out.put('_');
        } else if (depth < 26) {
            out.put('a' + (int) depth);
        } else {
            out.put('_');
            out.decimal(depth);
        }
    }

    /** {@code [u] <length> [_] <bytes>}. */
    void identifier() {
        boolean punycode = in.take('u');
        int length = identifierLength();
        int start = in.skip(length);
        if (hidden) {
            return;
        }
        if (punycode) {
            stepsLeft -= Punycode.steps(length);
            Punycode.decode(in.text, start, start + length, out);
        } else {
            out.put(in.text, start, length);
        }
    }

    private int identifierLength() {
        int length = in.take('0') ? 0 : in.number();
        in.take('_');
        return length;
    }

    /** {@code [s <base-62-number>]}. */
    long disambiguator() {
        return in.take('s') ? base62() + 1 : 0;
    }

    /** {@code _} is 0, and digits before it count from 1. The result is unsigned. */
    private long base62() {
        byte[] text = in.text;
        int start = in.position;
        int at = start;
        long value = 0;
        for (int c = text[at]; c != '_'; c = text[++at]) {
            int digit;
            if (c >= 'a' && c <= 'z') {
                digit = c - 'a' + 10;
            } else if (c >= 'A' && c <= 'Z') {
                digit = c - 'A' + 36;
            } else if (c >= '0' && c <= '9') {
                digit = c - '0';
            } else {
                throw Refusal.INSTANCE;
            }
            value = value * 62 + digit;
        }
        // Eleven digits hold 64 bits.
        if (at - start > 11) {
            throw Refusal.INSTANCE;
        }
        in.position = at + 1;
        return at == start ? 0 : value + 1;
    }
}

package dev.objlens.common.demangle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.ByteSink;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Turns the symbols of C++ (Itanium ABI) and Rust (legacy and v0) back into names, telling the schemes
 * apart by itself. An instance reuses its memory from name to name; use one per thread.
 */
public final class Demangler {
    /** Whose output to match where the tools differ. */
    public enum Spelling {
        /** As {@code addr2line -C} and {@code nm -C}: {@code A<B<int> >}, {@code {lambda()#1}}. */
        GNU,
        /** As {@code llvm-cxxfilt}: {@code A<B<int>>}, {@code 'lambda'()}. */
        LLVM
    }

    /** Departures from the default, for C++ names. */
    public enum Option {
        /** Writes out {@code std::string} and the streams as their templates, as {@code c++filt} does. */
        EXPAND_TYPEDEFS,
        /** Prints a function's name alone, without parameters, return type and suffixes. */
        NO_PARAMETERS,
        /** Reads what is not a symbol as a type, such as {@code PKc} from {@code typeid}. */
        TYPES
    }

    /** Making one takes as long as using it. One that has grown for a long name is not kept. */
    private static final AtomicReference<@Nullable Demangler> SPARE = new AtomicReference<>();

    private static final int SHORT_NAME = 16 << 10;

    private final Cursor in = new Cursor();
    private final RustV0 rust = new RustV0(in);
    private final ItaniumParser parser;
    private final Printer printer;
    private final boolean gnu;
    private final boolean withParameters;
    private final boolean types;

    public Demangler(Spelling spelling) {
        this(spelling, new Option[0]);
    }

    public Demangler(Spelling spelling, Option... options) {
        gnu = spelling == Spelling.GNU;
        withParameters = !contains(options, Option.NO_PARAMETERS);
        types = contains(options, Option.TYPES);
        Tree tree = new Tree();
        parser = new ItaniumParser(in, tree, gnu, contains(options, Option.EXPAND_TYPEDEFS));
        printer = gnu ? new GnuPrinter(in, tree) : new LlvmPrinter(in, tree);
    }

    public Spelling spelling() {
        return gnu ? Spelling.GNU : Spelling.LLVM;
    }

    private static boolean contains(Option[] options, Option wanted) {
        for (Option option : options) {
            if (option == wanted) {
                return true;
            }
        }
        return false;
    }

    /** Returns the name in GNU's spelling, or the argument itself if it cannot be demangled. */
    public static String demangle(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        if (!hasKnownPrefix(bytes, 0, bytes.length)) {
            return name;
        }
        Demangler spare = SPARE.getAndSet(null);
        Demangler demangler = spare != null ? spare : new Demangler(Spelling.GNU);
        ByteSink out = new ByteSink(2 * Math.min(bytes.length, SHORT_NAME));
        String result = demangler.demangle(bytes, 0, bytes.length, out) ? out.toString() : name;
        if (Math.max(bytes.length, result.length()) <= SHORT_NAME) {
            SPARE.set(demangler);
        }
        return result;
    }

    /**
     * Appends the demangled name to {@code out}. Mach-O's extra leading underscore is the caller's to
     * remove, though LLVM's spelling accepts it before a C++ name.
     *
     * @return false, with {@code out} unchanged, if the name is not mangled, is malformed or is past a limit
     */
    public boolean demangle(byte[] name, int offset, int length, ByteSink out) {
        Objects.checkFromIndexSize(offset, length, name.length);
        if (length > Limits.NAME_BYTES || !(types || hasKnownPrefix(name, offset, length))) {
            return false;
        }
        in.load(name, offset, length);
        int size = out.size();
        try {
            if (in.take('_', 'R')) {
                rust.print(out);
                rustSuffix(out);
            } else if (in.take('_', 'Z') && in.peek() == 'N' && RustLegacy.matches(in)) {
                RustLegacy.print(in, out);
                rustSuffix(out);
            } else {
                printer.write(parser.parse(withParameters), out);
            }
            return true;
        } catch (Refusal refusal) {
            out.truncate(size);
            return false;
        }
    }

    /** {@code _Z}, {@code _R}, {@code _GL} or more underscores before a {@code Z}, so that C names cost no exception. */
    private static boolean hasKnownPrefix(byte[] name, int offset, int length) {
        if (length < 3 || name[offset] != '_') {
            return false;
        }
        int at = offset + 1;
        while (name[at] == '_' && at < offset + length - 1) {
            at++;
        }
        return name[at] == 'Z' || (at == offset + 1 && (name[at] == 'R' || (name[at] == 'G' && name[at + 1] == 'L')));
    }

    /** GNU drops what optimizers append to a Rust name, and keeps what linkers do; LLVM shows both. */
    private void rustSuffix(ByteSink out) {
        int start = in.position;
        if (start == in.end) {
            return;
        }
        if (in.peek() != '.' && in.peek() != '@') {
            throw Refusal.INSTANCE;
        }
        if (gnu) {
            while (start < in.end && in.text[start] != '@') {
                start++;
            }
            out.put(in.text, start, in.end - start);
        } else {
            out.ascii(" (");
            out.put(in.text, start, in.end - start);
            out.put(')');
        }
    }
}

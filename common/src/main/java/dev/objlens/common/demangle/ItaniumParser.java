package dev.objlens.common.demangle;

/**
 * Reads a name mangled by the Itanium C++ ABI into a {@link Tree}. This class has the top of the
 * grammar (encodings, special names, suffixes) and connects the parsers of the other areas.
 */
final class ItaniumParser {
    private static final ScopeReading[] GNU_READINGS = {ScopeReading.MIXED, ScopeReading.GCC, ScopeReading.CLANG};
    private static final ScopeReading[] LLVM_READINGS = {ScopeReading.CLANG, ScopeReading.GCC};

    final Cursor in;
    final Tree tree;

    /** Whether to use GNU's words, and to follow GCC where compilers number substitutions differently. */
    final boolean gnu;

    final NameParser names;
    final TypeParser types;
    final TemplateParser templates;
    final ExpressionParser expressions;

    ItaniumParser(Cursor in, Tree tree, boolean gnu, boolean verbose) {
        this.in = in;
        this.tree = tree;
        this.gnu = gnu;
        names = new NameParser(this, verbose);
        types = new TypeParser(this);
        templates = new TemplateParser(this);
        expressions = new ExpressionParser(this);
    }

    /** Parses the whole input: a symbol, or failing a known prefix, a type. */
    Node parse(boolean withParameters) {
        ScopeReading[] readings = gnu ? GNU_READINGS : LLVM_READINGS;
        for (int i = 0; ; i++) {
            try {
                return attempt(withParameters, readings[i]);
            } catch (Refusal refusal) {
                if (!expressions.sawAmbiguousScope || i + 1 == readings.length) {
                    throw refusal;
                }
            }
        }
    }

    private Node attempt(boolean withParameters, ScopeReading reading) {
        in.restart(0);
        tree.clear();
        names.reset();
        templates.reset();
        expressions.reset(reading);
        Node root;
        if (in.take('_', 'Z') || (!gnu && in.take("__Z"))) {
            if (!withParameters) {
                return atSpecialName() ? encoding() : names.name(true);
            }
            root = encoding();
            if (root.kind == Kind.ENCODING) {
                root.x = 0;
            }
            if (in.position != in.end) {
                root = suffixes(root);
            }
        } else if (in.take("___Z") || (!gnu && in.take("____Z"))) {
            root = tree.join("invocation function for block in ", encoding());
            blockSuffix();
        } else if (in.take("_GLOBAL_")) {
            root = globalInitializer();
        } else {
            root = types.type();
        }
        if (in.position != in.end) {
            throw Refusal.INSTANCE;
        }
        return root;
    }

    /** {@code <name> [<bare-function-type>] | <special-name>}. */
    Node encoding() {
        in.enter();
        Node outerScope = templates.scope;
        templates.scope = Node.NONE;
        Node result;
        if (atSpecialName()) {
            result = in.next() == 'T' ? tableOrThunk() : guardOrClone();
        } else {
            result = names.name(true);
            if (!atEndOfEncoding()) {
                result = function(result, names.qualifiers);
            }
        }
        templates.scope = outerScope;
        in.leave();
        return result;
    }

    private boolean atSpecialName() {
        int c = in.peek();
        return c == 'T' || c == 'G';
    }

    private boolean atEndOfEncoding() {
        return switch (in.text[in.position]) {
            case 0, 'E', '.', '_', '@', 'Q' -> true;
            default -> false;
        };
    }

    private Node function(Node name, int qualifiers) {
        Node constraints = Node.NONE;
        if (in.peek() == 'U' && in.take("Ua9enable_ifI")) {
            constraints = tree.join(" [enable_if:", templates.argumentsUntilEnd(), "]");
        }
        Node returned = hasReturnType(name) ? types.type() : Node.NONE;
        int mark = tree.beginList();
        if (!in.take('v')) {
            do {
                tree.add(types.type());
            } while (!atEndOfEncoding());
        }
        Node type = tree.make(Kind.FUNCTION, returned, tree.endList(mark));
        type.x = qualifiers;
        if (in.take('Q')) {
            constraints = requires(constraints, templates.constraint(), name);
        }
        // GNU shows the constraint of the template head here too.
        Node entity = NameParser.entity(name);
        if (gnu && entity.kind == Kind.TEMPLATE && entity.b.a.isPresent()) {
            constraints = requires(constraints, entity.b.a, name);
        }
        Node encoding = tree.make(Kind.ENCODING, name, type, constraints);
        encoding.x = 1;
        return encoding;
    }

    private Node requires(Node before, Node constraint, Node name) {
        return tree.join(before, " requires ", tree.make(Kind.CONSTRAINT, constraint, name));
    }

    /** Only function templates have one, and not constructors, destructors and conversions. */
    private static boolean hasReturnType(Node name) {
        Node last = NameParser.entity(name);
        if (last.kind != Kind.TEMPLATE) {
            return false;
        }
        last = last.a.kind == Kind.NESTED ? last.a.b : last.a;
        while (last.kind == Kind.ABI_TAG || last.kind == Kind.ATTACHED) {
            last = last.a;
        }
        return last.kind != Kind.STRUCTOR && last.kind != Kind.CONVERSION;
    }

    /** The special names that start with {@code T}. */
    private Node tableOrThunk() {
        int c = in.next();
        return switch (c) {
            case 'V' -> tree.join("vtable for ", types.type());
            case 'T' -> tree.join("VTT for ", types.type());
            case 'I' -> tree.join("typeinfo for ", types.type());
            case 'S' -> tree.join("typeinfo name for ", types.type());
            case 'F' -> tree.join("typeinfo fn for ", types.type());
            case 'A' -> tree.join("template parameter object for ", templates.argument());
            case 'H' ->
                tree.join(
                        gnu ? "TLS init function for " : "thread-local initialization routine for ", names.name(true));
            case 'W' ->
                tree.join(gnu ? "TLS wrapper function for " : "thread-local wrapper routine for ", names.name(true));
            case 'h', 'v' -> {
                callOffset(c);
                yield tree.join(c == 'h' ? "non-virtual thunk to " : "virtual thunk to ", encoding());
            }
            case 'c' -> {
                callOffset(in.next());
                callOffset(in.next());
                yield tree.join("covariant return thunk to ", encoding());
            }
            case 'C' -> {
                Node derived = types.type();
                offset();
                yield tree.join(tree.join("construction vtable for ", types.type()), "-in-", derived);
            }
            default -> throw Refusal.INSTANCE;
        };
    }

    /** The special names that start with {@code G}. */
    private Node guardOrClone() {
        return switch (in.next()) {
            case 'V' -> tree.join("guard variable for ", names.name(true));
            case 'R' -> referenceTemporary();
            case 'A' -> tree.join("hidden alias for ", encoding());
            case 'T' ->
                tree.join(in.next() == 'n' ? "non-transaction clone for " : "transaction clone for ", encoding());
            case 'I' -> {
                Node module = names.module(Node.NONE);
                if (!module.isPresent()) {
                    throw Refusal.INSTANCE;
                }
                yield tree.join("initializer for module ", module);
            }
            default -> throw Refusal.INSTANCE;
        };
    }

    private Node referenceTemporary() {
        Node name = names.name(true);
        int number = atEndOfEncoding() && in.peek() != '_' ? 0 : names.sequenceNumber();
        if (!gnu) {
            return tree.join("reference temporary for ", name);
        }
        return tree.join(tree.join("reference temporary #", tree.word(Integer.toString(number))), " for ", name);
    }

    /** {@code h <offset> _ | v <offset> _ <offset> _}, after its letter. */
    private void callOffset(int letter) {
        if (letter == 'v') {
            offset();
        } else if (letter != 'h') {
            throw Refusal.INSTANCE;
        }
        offset();
    }

    private void offset() {
        in.take('n');
        in.skipDigits();
        in.expect('_');
    }

    /** What optimizers ({@code .isra.0.cold}) and linkers ({@code @plt}, {@code @@VERSION}) append. */
    private Node suffixes(Node encoding) {
        Node result = encoding;
        while (in.peek() == '.') {
            int start = in.position++;
            if (gnu) {
                skipCloneName();
            } else {
                in.position = in.end;
            }
            Node suffix = tree.source(start, in.position - start);
            result = tree.join(tree.join(result, gnu ? " [clone " : " (", suffix), gnu ? "]" : ")");
        }
        return gnu && in.peek() == '@' ? tree.join(result, "", rest()) : result;
    }

    /** A word and the numbers that follow it, as in {@code constprop.0}. */
    private void skipCloneName() {
        int start = in.position;
        for (int c = in.peek();
                Cursor.isLower(c) || Cursor.isUpper(c) || Cursor.isDigit(c) || c == '_';
                c = in.peek()) {
            in.position++;
        }
        if (in.position == start) {
            throw Refusal.INSTANCE;
        }
        while (in.peek() == '.' && Cursor.isDigit(in.peek(1))) {
            in.position++;
            in.skipDigits();
        }
    }

    /** Clang's {@code _block_invoke[_<number>]}. */
    private void blockSuffix() {
        if (!in.take("_block_invoke")) {
            throw Refusal.INSTANCE;
        }
        if (in.take('_')) {
            in.number();
        }
        in.skipDigits();
        if (in.peek() == '.') {
            in.position = in.end;
        }
    }

    /** {@code _GLOBAL__I_<symbol>} and {@code _GLOBAL__D_<symbol>}, of GCC before 4.7. */
    private Node globalInitializer() {
        boolean separated = in.take('_') || in.take('.') || in.take('$');
        boolean constructors = in.take('I', '_');
        if (!gnu || !separated || !(constructors || in.take('D', '_')) || in.position == in.end) {
            throw Refusal.INSTANCE;
        }
        Node key = in.take('_', 'Z') ? suffixes(encoding()) : rest();
        return tree.join(constructors ? "global constructors keyed to " : "global destructors keyed to ", key);
    }

    private Node rest() {
        int length = in.end - in.position;
        return tree.source(in.skip(length), length);
    }
}

package dev.objlens.common.demangle;

import java.util.Arrays;

/** The Itanium grammar's types. */
final class TypeParser {
    /** The {@code x} of {@code std::nullptr_t}, which has no letter of its own. */
    static final int NULLPTR = 'N';

    private static final Node[] BUILT_IN = new Node[26];

    static {
        Arrays.fill(BUILT_IN, Node.NONE);
        define('a', "signed char");
        define('b', "bool");
        define('c', "char");
        define('d', "double");
        define('e', "long double");
        define('f', "float");
        define('g', "__float128");
        define('h', "unsigned char");
        define('i', "int");
        define('j', "unsigned int");
        define('l', "long");
        define('m', "unsigned long");
        define('n', "__int128");
        define('o', "unsigned __int128");
        define('s', "short");
        define('t', "unsigned short");
        define('v', "void");
        define('w', "wchar_t");
        define('x', "long long");
        define('y', "unsigned long long");
        define('z', "...");
    }

    private final ItaniumParser parser;
    private final Cursor in;
    private final Tree tree;

    TypeParser(ItaniumParser parser) {
        this.parser = parser;
        this.in = parser.in;
        this.tree = parser.tree;
    }

    private static void define(char letter, String name) {
        BUILT_IN[letter - 'a'] = Node.constant(name, letter);
    }

    /** {@code <type>}. All but built-in types and substitutions become candidates for substitution. */
    Node type() {
        int c = in.text[in.position];
        if (c >= 'a' && c <= 'z' && BUILT_IN[c - 'a'].kind != Kind.NONE) {
            in.position++;
            return BUILT_IN[c - 'a'];
        }
        in.enter();
        Node type = switch (c) {
            case 'S' -> substituted();
            case 'D' -> extended();
            case 'P' -> indirection(Kind.POINTER);
            case 'R' -> indirection(Kind.REFERENCE);
            case 'O' -> indirection(Kind.RVALUE_REFERENCE);
            case 'r', 'V', 'K' -> tree.remember(qualified());
            case 'F', 'A', 'M', 'T', 'C', 'G', 'U', 'u' -> tree.remember(compound(c));
            case 'N', 'Z', 'W', 'L', '1', '2', '3', '4', '5', '6', '7', '8', '9' ->
                tree.remember(parser.names.name(false));
            default -> throw Refusal.INSTANCE;
        };
        in.leave();
        return type;
    }

    private Node indirection(int kind) {
        in.position++;
        Node target = type();
        boolean isSpelledOut = target.kind == Kind.JOINED && kind == Kind.POINTER && target.c.isPresent();
        return tree.remember(isSpelledOut ? target.c : tree.make(kind, target, Node.NONE));
    }

    private Node substituted() {
        int start = in.position;
        if (in.peek(1) != 't') {
            Node known = parser.names.substitution();
            if (known.kind != Kind.MODULE) {
                return in.peek() == 'I' ? tree.remember(parser.templates.instantiate(known, false)) : known;
            }
            in.position = start;
        }
        return tree.remember(parser.names.name(false));
    }

    private Node qualified() {
        int bits = Qualifiers.read(in);
        if (atFunction()) {
            return function(bits);
        }
        Node type = tree.make(Kind.QUALIFIED, type(), Node.NONE);
        type.x = bits;
        return type;
    }

    private boolean atFunction() {
        int c = in.peek();
        int second = c == 'D' ? in.peek(1) : 0;
        return c == 'F' || second == 'o' || second == 'O' || second == 'w' || second == 'x';
    }

    private Node compound(int letter) {
        if (letter == 'F') {
            return function(0);
        }
        if (letter == 'T') {
            return parameterOrElaborated();
        }
        if (letter == 'U' && !Cursor.isDigit(in.peek(1))) {
            return parser.names.name(false);
        }
        in.position++;
        return switch (letter) {
            case 'A' -> array();
            case 'M' -> {
                Node owner = type();
                yield tree.make(Kind.MEMBER_POINTER, type(), owner);
            }
            case 'C' -> suffixed(type(), tree.word(parser.gnu ? "_Complex" : "complex"));
            case 'G' -> suffixed(type(), tree.word(parser.gnu ? "_Imaginary" : "imaginary"));
            case 'U' -> vendorQualified();
            default -> vendorType();
        };
    }

    private Node suffixed(Node type, Node suffix) {
        return tree.make(Kind.SUFFIXED, type, suffix);
    }

    /** {@code U <source-name> [<template-args>] <type>}. */
    private Node vendorQualified() {
        Node qualifier = parser.names.identifier();
        if (in.peek() == 'I') {
            qualifier = parser.templates.instantiate(qualifier, false);
        }
        Node protocols = parser.gnu ? Node.NONE : protocols(qualifier);
        // To LLVM all the qualifiers of a type make one candidate for substitution.
        boolean more = !parser.gnu && "UrVK".indexOf(in.peek()) >= 0;
        Node type = type();
        if (more) {
            tree.substitutionCount--;
        }
        if (!protocols.isPresent()) {
            return suffixed(type, qualifier);
        }
        Node conforming = tree.join(type, "", protocols);
        if (type.kind == Kind.SOURCE && type.y == "objc_object".length() && in.has("objc_object", type.x)) {
            conforming.c = tree.join("id", protocols);
        }
        return conforming;
    }

    /** The protocols of an Objective-C type, if the qualifier just read is {@code objcproto <source-name>+}. */
    private Node protocols(Node qualifier) {
        int end = in.position;
        if (qualifier.kind != Kind.SOURCE || !in.has("objcproto", qualifier.x)) {
            return Node.NONE;
        }
        in.position = qualifier.x + "objcproto".length();
        int mark = tree.beginList();
        do {
            tree.add(parser.names.identifier());
        } while (in.position < end);
        if (in.position != end) {
            throw Refusal.INSTANCE;
        }
        return tree.join("<", tree.endList(mark), ">");
    }

    /** {@code u <source-name> [<template-args>]}; the arguments are those of a trait like {@code __decay(T)}. */
    private Node vendorType() {
        Node name = parser.names.identifier();
        return in.take('I') ? tree.join(tree.join(name, "(", parser.templates.argumentsUntilEnd()), ")") : name;
    }

    private Node parameterOrElaborated() {
        String keyword = switch (in.peek(1)) {
            case 's' -> "struct ";
            case 'u' -> "union ";
            case 'e' -> "enum ";
            default -> "";
        };
        if (keyword.isEmpty()) {
            return parser.templates.parameterType();
        }
        in.position += 2;
        return tree.join(keyword, parser.names.name(false));
    }

    /** {@code [<exception-spec>] [Dx] F [Y] <return type> <parameters> [<ref-qualifier>] E}. */
    private Node function(int qualifiers) {
        Node exceptions = in.peek() == 'D' ? exceptionSpecification() : Node.NONE;
        in.expect('F');
        in.take('Y');
        Node returned = type();
        int bits = qualifiers;
        int mark = tree.beginList();
        while (!in.take('E')) {
            int c = in.peek();
            if ((c == 'R' || c == 'O') && in.peek(1) == 'E') {
                bits |= c == 'R' ? Qualifiers.LVALUE : Qualifiers.RVALUE;
                in.position++;
            } else {
                tree.add(type());
            }
        }
        Node parameters = tree.endList(mark);
        if (parameters.y == 1 && tree.item(parameters, 0).equals(BUILT_IN['v' - 'a'])) {
            parameters.y = 0;
        }
        Node function = tree.make(Kind.FUNCTION, returned, parameters, exceptions);
        function.x = bits;
        return function;
    }

    private Node exceptionSpecification() {
        Node specification = Node.NONE;
        if (in.take('D', 'o')) {
            specification = tree.word(" noexcept");
        } else if (in.take('D', 'O')) {
            specification = tree.join(" noexcept(", parser.expressions.expression(), ")");
            in.expect('E');
        } else if (in.take('D', 'w')) {
            specification = tree.join(" throw(", typesUntil('E'), ")");
        }
        if (in.take('D', 'x') && parser.gnu) {
            return tree.join(" transaction_safe", specification);
        }
        return specification;
    }

    Node typesUntil(char terminator) {
        int mark = tree.beginList();
        while (!in.take(terminator)) {
            tree.add(type());
        }
        return tree.endList(mark);
    }

    /** {@code A [<number> | <expression>] _ <type>}. */
    private Node array() {
        Node size = size();
        return tree.make(Kind.ARRAY, type(), size);
    }

    private Node size() {
        Node size = Node.NONE;
        if (Cursor.isDigit(in.peek())) {
            size = digits();
        } else if (in.peek() != '_') {
            size = parser.expressions.expression();
        }
        in.expect('_');
        return size;
    }

    Node digits() {
        int start = in.position;
        in.skipDigits();
        return tree.source(start, in.position - start);
    }

    /** {@code (Dt | DT) <expression> E}. */
    Node decltype() {
        in.position += 2;
        Node type = tree.make(Kind.DECLTYPE, parser.expressions.expression());
        in.expect('E');
        return type;
    }

    /** The types that start with {@code D}. */
    private Node extended() {
        if (atFunction()) {
            return tree.remember(function(0));
        }
        int letter = in.peek(1);
        if (letter == 't' || letter == 'T') {
            return tree.remember(decltype());
        }
        in.position++;
        return switch (in.next()) {
            case 'p' -> tree.remember(tree.make(Kind.EXPANSION, type()));
            case 'y' -> tree.remember(parser.expressions.packElement(type()));
            case 'v' -> tree.remember(vector());
            case 'a' -> tree.word("auto");
            case 'c' -> tree.word("decltype(auto)");
            case 'd' -> tree.word("decimal64");
            case 'e' -> tree.word("decimal128");
            case 'f' -> tree.word("decimal32");
            case 'h' -> tree.word("half");
            case 'i' -> tree.word("char32_t");
            case 's' -> tree.word("char16_t");
            case 'u' -> tree.word("char8_t");
            case 'n' -> {
                Node type = tree.word(parser.gnu ? "decltype(nullptr)" : "std::nullptr_t");
                type.x = NULLPTR;
                yield type;
            }
            case 'F' -> sizedFloat();
            case 'B' -> tree.remember(tree.join("_BitInt(", size(), ")"));
            case 'U' -> tree.remember(tree.join("unsigned _BitInt(", size(), ")"));
            case 'k' -> tree.remember(tree.join(parser.names.name(false), " auto"));
            case 'K' -> tree.remember(tree.join(parser.names.name(false), " decltype(auto)"));
            case 'A', 'R' -> fixedPoint(letter);
            case 'S' -> {
                in.expect('D');
                yield tree.join("_Sat ", fixedPoint(in.next()));
            }
            default -> throw Refusal.INSTANCE;
        };
    }

    /** {@code DF <number> (_ | x) | DF16b}. */
    private Node sizedFloat() {
        if (in.take("16b")) {
            return tree.word("std::bfloat16_t");
        }
        Node bits = digits();
        if (in.take('x')) {
            return tree.join("_Float", bits, "x");
        }
        in.expect('_');
        return tree.join("_Float", bits);
    }

    /** {@code (DA | DR) <integer type>}, after the letter. */
    private Node fixedPoint(int letter) {
        String size = switch (in.next()) {
            case 's' -> "short ";
            case 't' -> "unsigned short ";
            case 'i' -> "";
            case 'j' -> "unsigned ";
            case 'l' -> "long ";
            case 'm' -> "unsigned long ";
            default -> throw Refusal.INSTANCE;
        };
        if (letter != 'A' && letter != 'R') {
            throw Refusal.INSTANCE;
        }
        return tree.join(size, tree.word(letter == 'A' ? "_Accum" : "_Fract"));
    }

    /** {@code Dv (<number> | [_] <expression>) _ (<type> | p)}. */
    private Node vector() {
        in.take('_');
        Node size = size();
        if (in.take('p')) {
            return tree.join("pixel vector[", size, "]");
        }
        return suffixed(type(), parser.gnu ? tree.join("__vector(", size, ")") : tree.join("vector[", size, "]"));
    }
}

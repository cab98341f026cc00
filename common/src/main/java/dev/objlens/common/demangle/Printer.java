package dev.objlens.common.demangle;

import dev.objlens.common.bytes.ByteSink;

/**
 * Writes a parsed C++ name. This class has what GNU's and LLVM's spellings share; a subclass for each
 * has the rest.
 *
 * <p>A C++ type surrounds what it declares, as in {@code void (*name)(int)}, so types print in two
 * halves, {@link #left} and {@link #right}.
 */
abstract class Printer {
    // What the left half of a type leaves open.

    /** Nothing: there is no right half. */
    static final int PLAIN = 0;

    /** A parameter list, before which a pointer needs parentheses. */
    static final int FUNCTION = 1;

    /** An array bound, likewise. */
    static final int ARRAY = 2;

    /** A parenthesis, inside which further pointers need none. */
    static final int OPEN = 4;

    /** Tells the right half of an array that it is the element of another. */
    static final int ELEMENT = 8;

    final Cursor in;
    final Tree tree;
    ByteSink out = new ByteSink();

    /** The {@link Kind#SCOPE} of the function template whose signature is being printed. */
    Node scope = Node.NONE;

    /** The element that a pack stands for within an expansion; negative for all of them. */
    int packIndex;

    private int depth;
    private int stepsLeft;
    private int outputLimit;

    Printer(Cursor in, Tree tree) {
        this.in = in;
        this.tree = tree;
    }

    void write(Node root, ByteSink sink) {
        out = sink;
        scope = Node.NONE;
        packIndex = 0;
        depth = 0;
        stepsLeft = Limits.steps(in.end);
        outputLimit = Limits.outputEnd(sink.size(), in.end);
        print(root);
        if (sink.size() > outputLimit) {
            throw Refusal.INSTANCE;
        }
    }

    final void enter() {
        if (++depth > Limits.PRINT_DEPTH || --stepsLeft < 0 || out.size() > outputLimit) {
            throw Refusal.INSTANCE;
        }
    }

    final void leave() {
        depth--;
    }

    final void print(Node node) {
        int kind = node.kind;
        if (kind == Kind.SOURCE) {
            out.put(in.text, node.x, node.y);
        } else if (kind == Kind.WORD) {
            out.ascii(node.word);
        } else if (kind != Kind.NONE) {
            enter();
            if (kind <= Kind.TEMPLATE) {
                scoped(node);
            } else if (kind < Kind.PARAMETER) {
                other(node);
            } else if (kind > Kind.FUNCTION) {
                expression(node);
            } else if (left(node, 0) != PLAIN) {
                right(node, 0);
            }
            depth--;
        }
    }

    /** Prints {@code a::b} or {@code a<b>}. Substitutions repeat these, so their text is copied if it can be. */
    private void scoped(Node node) {
        if (node.printedLength != 0) {
            out.put(out.array(), node.printedAt, node.printedLength);
            return;
        }
        int start = out.size();
        if (node.kind == Kind.NESTED) {
            print(node.a);
            out.put(':', ':');
            print(node.b);
        } else {
            template(node);
        }
        if (!node.dependent) {
            node.printedAt = start;
            node.printedLength = out.size() - start;
        }
    }

    private void other(Node node) {
        switch (node.kind) {
            case Kind.ENCODING -> encoding(node, showsReturnType(node));
            case Kind.LIST, Kind.PACK -> list(node);
            case Kind.LOCAL -> local(node);
            case Kind.STRUCTOR -> {
                if (node.x != 0) {
                    out.put('~');
                }
                print(constructorName(node));
            }
            case Kind.OPERATOR -> {
                out.ascii(Cursor.isLower(node.word.charAt(0)) ? "operator " : "operator");
                out.ascii(node.word);
            }
            case Kind.CONVERSION -> {
                out.ascii("operator ");
                conversionTarget(node.a);
            }
            case Kind.ABI_TAG -> {
                print(node.a);
                enclose("[abi:", node.b, ']');
            }
            case Kind.LAMBDA -> lambda(node);
            case Kind.EXPANSION -> expansion(node.a);
            case Kind.DECLARATION -> declaration(node);
            case Kind.DECLTYPE -> decltype(node.a);
            case Kind.CONSTRAINT -> constraint(node);
            default -> {
                print(node.a);
                out.ascii(node.word);
                print(node.b);
            }
        }
    }

    final void enclose(String before, Node node, char after) {
        out.ascii(before);
        print(node);
        out.put(after);
    }

    /** Counts work that involves no nesting. */
    final void step() {
        if (--stepsLeft < 0 || out.size() > outputLimit) {
            throw Refusal.INSTANCE;
        }
    }

    final void separator() {
        step();
        out.put(',', ' ');
    }

    final int lastByte() {
        return out.size() == 0 ? 0 : out.array()[out.size() - 1];
    }

    /** Prints a function's name inside its type. */
    final void encoding(Node node, boolean withReturnType) {
        Node outer = scope;
        Node inner = scopeOf(node.a);
        Node type = node.b;
        int shape = PLAIN;
        if (withReturnType && type.a.kind != Kind.NONE) {
            scope = inner;
            shape = left(type.a, 0);
            if (shape == PLAIN) {
                out.put(' ');
            }
            scope = outer;
        }
        print(node.a);
        scope = inner;
        signature(type, shape != PLAIN);
        print(node.c);
        scope = outer;
    }

    final void parameters(Node function) {
        out.put('(');
        if ((function.x & Qualifiers.EXPLICIT_OBJECT) != 0) {
            out.ascii("this ");
        }
        list(function.b);
        out.put(')');
    }

    final void qualifiers(int bits) {
        if ((bits & Qualifiers.CONST) != 0) {
            out.ascii(" const");
        }
        if (bits <= Qualifiers.CONST) {
            return;
        }
        if ((bits & Qualifiers.VOLATILE) != 0) {
            out.ascii(" volatile");
        }
        if ((bits & Qualifiers.RESTRICT) != 0) {
            out.ascii(" restrict");
        }
        if ((bits & (Qualifiers.LVALUE | Qualifiers.RVALUE)) != 0) {
            out.ascii((bits & Qualifiers.LVALUE) != 0 ? " &" : " &&");
        }
    }

    /**
     * Prints what precedes the declared name, and returns what that leaves open.
     *
     * @param outerQualifiers those that the caller is about to add
     */
    final int left(Node type, int outerQualifiers) {
        if (type.kind < Kind.PARAMETER || type.kind > Kind.FUNCTION) {
            print(type);
            return PLAIN;
        }
        enter();
        Node outer = scope;
        int shape = switch (type.kind) {
            case Kind.PARAMETER -> left(argument(type), outerQualifiers);
            case Kind.POINTER -> {
                int inner = open(left(type.a, 0), false);
                out.put('*');
                yield inner;
            }
            case Kind.REFERENCE, Kind.RVALUE_REFERENCE -> referenceLeft(type);
            case Kind.QUALIFIED -> qualifiedLeft(type, outerQualifiers);
            case Kind.SUFFIXED -> suffixedLeft(type);
            default -> compoundLeft(type, outerQualifiers);
        };
        scope = outer;
        depth--;
        return shape;
    }

    private int compoundLeft(Node type, int outerQualifiers) {
        if (type.kind == Kind.ARRAY) {
            left(type.a, outerQualifiers);
            return ARRAY;
        }
        int shape = left(type.a, 0);
        if (type.kind == Kind.FUNCTION) {
            afterReturnType(shape);
            return FUNCTION;
        }
        if (shape == PLAIN || shape == OPEN) {
            out.put(' ');
        }
        shape = open(shape, true);
        print(type.b);
        out.ascii("::*");
        return shape;
    }

    /** References to references collapse: the result is {@code &&} only if all are. */
    private int referenceLeft(Node reference) {
        boolean lvalue = false;
        Node type = reference;
        while (isReference(type)) {
            lvalue |= type.kind == Kind.REFERENCE;
            type = referent(type);
        }
        int shape = open(left(type, 0), false);
        out.put('&');
        if (!lvalue) {
            out.put('&');
        }
        return shape;
    }

    private static boolean isReference(Node type) {
        return type.kind == Kind.REFERENCE || type.kind == Kind.RVALUE_REFERENCE;
    }

    private Node referent(Node reference) {
        Node type = reference.a;
        while (type.kind == Kind.PARAMETER) {
            type = argument(type);
            // An argument that mentions its own parameter makes a cycle, which only the limits end.
            step();
        }
        return type;
    }

    final int open(int shape, boolean forMember) {
        if (shape == PLAIN || shape == OPEN) {
            return shape;
        }
        openParenthesis(shape, forMember);
        return OPEN;
    }

    /**
     * Prints what follows the declared name.
     *
     * @param context the shapes for which the left half has opened a parenthesis, and {@link #ELEMENT}
     */
    final void right(Node type, int context) {
        if (type.kind < Kind.PARAMETER || type.kind > Kind.FUNCTION) {
            return;
        }
        enter();
        Node outer = scope;
        switch (type.kind) {
            case Kind.PARAMETER -> right(argument(type), context);
            case Kind.POINTER, Kind.MEMBER_POINTER -> right(type.a, FUNCTION | ARRAY);
            case Kind.REFERENCE, Kind.RVALUE_REFERENCE -> right(referent(type), FUNCTION | ARRAY);
            case Kind.QUALIFIED -> qualifiedRight(type, context);
            case Kind.FUNCTION -> {
                if ((context & FUNCTION) != 0) {
                    out.put(')');
                }
                signature(type, true);
            }
            case Kind.ARRAY -> {
                if ((context & ARRAY) != 0) {
                    out.put(')');
                }
                enclose(spaceBeforeBound(context) ? " [" : "[", type.b, ']');
                right(type.a, ELEMENT);
            }
            default -> suffixedRight(type);
        }
        scope = outer;
        depth--;
    }

    /** Prints a pattern once for each element of the first pack that it mentions. */
    final void expansion(Node pattern) {
        Node pack = findPack(pattern);
        if (!pack.isPresent()) {
            unexpanded(pattern);
            out.ascii("...");
            return;
        }
        int outerIndex = packIndex;
        for (int i = 0; i < pack.y; i++) {
            if (i > 0) {
                separator();
            }
            packIndex = i;
            print(pattern);
        }
        packIndex = outerIndex;
    }

    final Node findPack(Node node) {
        if (!node.dependent || node.kind == Kind.EXPANSION || node.kind == Kind.LAMBDA) {
            return Node.NONE;
        }
        if (node.kind == Kind.PARAMETER) {
            Node argument = lookUp(node);
            return argument.kind == Kind.PACK ? argument : Node.NONE;
        }
        enter();
        Node pack = Node.NONE;
        if (node.kind == Kind.LIST || node.kind == Kind.PACK) {
            for (int i = 0; i < node.y && !pack.isPresent(); i++) {
                stepsLeft--;
                pack = findPack(tree.item(node, i));
            }
        } else {
            pack = findPack(node.a);
            pack = pack.isPresent() ? pack : findPack(node.b);
            pack = pack.isPresent() ? pack : findPack(node.c);
        }
        leave();
        return pack;
    }

    /** A parameter of a constraint has no known argument, and is shown as it was mangled. */
    final Node unbound(Node parameter) {
        if (!parameter.a.isPresent()) {
            throw Refusal.INSTANCE;
        }
        return parameter.a;
    }

    /** The argument for a template parameter, a pack being one; absent if there is none. */
    abstract Node lookUp(Node parameter);

    /** What to print for a template parameter. It may move to the {@link #scope} of that argument. */
    abstract Node argument(Node parameter);

    /** The {@link #scope} for the return type and parameters of the named function. */
    abstract Node scopeOf(Node name);

    abstract boolean showsReturnType(Node encoding);

    abstract void template(Node node);

    abstract void list(Node list);

    abstract void local(Node node);

    abstract Node constructorName(Node structor);

    abstract void conversionTarget(Node type);

    abstract void lambda(Node node);

    abstract void declaration(Node node);

    abstract void decltype(Node expression);

    abstract void constraint(Node node);

    abstract void unexpanded(Node pattern);

    abstract void expression(Node node);

    /** Prints parameters, qualifiers and, if asked, the right half of the return type. */
    abstract void signature(Node function, boolean withReturnType);

    abstract void afterReturnType(int shape);

    abstract void openParenthesis(int shape, boolean forMember);

    abstract int qualifiedLeft(Node type, int outerQualifiers);

    abstract void qualifiedRight(Node type, int context);

    abstract int suffixedLeft(Node type);

    abstract void suffixedRight(Node type);

    abstract boolean spaceBeforeBound(int context);
}

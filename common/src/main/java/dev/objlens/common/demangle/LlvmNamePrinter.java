package dev.objlens.common.demangle;

import dev.objlens.common.bytes.ByteSink;

/** LLVM's spelling. */
final class LlvmNamePrinter extends Printer {
    private static final Node AUTO = Node.constant("auto", 0);

    private final LlvmExpressions expressions = new LlvmExpressions(this);

    /** The template whose name is being printed; a conversion operator's type refers to its arguments. */
    private Node template = Node.NONE;

    LlvmNamePrinter(Cursor in, Tree tree) {
        super(in, tree);
    }

    @Override
    void write(Node root, ByteSink sink) {
        expressions.enclosure = LlvmExpressions.Enclosure.NO_TEMPLATE;
        template = Node.NONE;
        super.write(root, sink);
    }

    @Override
    Node lookUp(Node parameter) {
        Node owner = isRebound(parameter) ? scope : parameter.c;
        boolean ofLambda = owner.x != 0;
        if (parameter.x >= owner.a.y || (parameter.y != 0 && !ofLambda)) {
            return ofLambda ? AUTO : Node.NONE;
        }
        Node argument = tree.item(owner.a, parameter.x);
        return ofLambda ? argument.a : argument;
    }

    @Override
    Node argument(Node parameter) {
        Node argument = lookUp(parameter);
        if (isRebound(parameter)) {
            scope = scope.b;
        }
        if (argument.kind == Kind.PACK) {
            return packIndex < argument.y ? tree.item(argument, packIndex) : Node.NONE;
        }
        return argument.isPresent() ? argument : unbound(parameter);
    }

    /**
     * Tells whether a parameter is that of the function template or lambda whose signature is being printed. A
     * substitution may bring it there from another template, to which llvm-cxxfilt wrongly keeps it bound. A lambda's
     * own parameter stays {@code auto}, which is true wherever it is printed.
     */
    private boolean isRebound(Node parameter) {
        return scope.isPresent() && parameter.c.isPresent() && parameter.c.x == 0 && parameter.y == 0;
    }

    @Override
    Node scopeOf(Node name) {
        Node entity = NameParser.entity(name);
        return entity.kind == Kind.TEMPLATE ? tree.make(Kind.SCOPE, entity.b, scope) : Node.NONE;
    }

    @Override
    boolean showsReturnType(Node encoding) {
        return true;
    }

    @Override
    void template(Node node) {
        Node outer = template;
        template = node;
        print(node.a);
        template = outer;
        expressions.inAngleBrackets(node.b);
    }

    @Override
    void list(Node list) {
        int first = out.size();
        for (int i = 0; i < list.y; i++) {
            int end = out.size();
            if (end != first) {
                separator();
            }
            int start = out.size();
            expressions.operand(tree.item(list, i), Precedence.COMMA);
            if (out.size() == start) {
                out.truncate(end);
            }
        }
    }

    @Override
    void local(Node node) {
        print(node.a);
        out.ascii("::");
        print(node.b);
    }

    /** The last identifier of the class; an unnamed class has none. */
    @Override
    Node constructorName(Node structor) {
        Node name = structor.a;
        while (true) {
            step();
            switch (name.kind) {
                case Kind.NESTED -> name = name.b;
                case Kind.TEMPLATE, Kind.ABI_TAG, Kind.ATTACHED -> name = name.a;
                case Kind.SOURCE -> {
                    return name;
                }
                case Kind.WORD -> {
                    return name.a.isPresent() ? name.a : name;
                }
                default -> {
                    return Node.NONE;
                }
            }
        }
    }

    @Override
    void conversionTarget(Node type) {
        printIn(template.isPresent() ? tree.make(Kind.SCOPE, template.b, scope) : Node.NONE, type);
    }

    /** A constraint counts levels from the outermost template, so its parameters stay bound as they were written. */
    void printAsWritten(Node constraint) {
        printIn(Node.NONE, constraint);
    }

    private void printIn(Node inner, Node node) {
        Node outer = scope;
        scope = inner;
        print(node);
        scope = outer;
    }

    @Override
    void lambda(Node node) {
        out.ascii("'lambda");
        if (node.x > 0) {
            out.decimal(node.x - 1L);
        }
        out.put('\'');
        Node outer = scope;
        scope = tree.make(Kind.SCOPE, node.b, outer);
        // Marks the scope as a lambda's.
        scope.x = 1;
        expressions.lambdaSignature(node);
        scope = outer;
    }

    @Override
    void declaration(Node node) {
        int shape = left(node.b, 0);
        if (shape == PLAIN) {
            out.put(' ');
        }
        if (node.x != 0) {
            out.ascii("...");
        }
        print(node.a);
        right(node.b, 0);
    }

    @Override
    void decltype(Node expression) {
        out.ascii("decltype");
        expressions.parenthesized(expression);
    }

    @Override
    void constraint(Node node) {
        printAsWritten(node.a);
    }

    @Override
    void unexpanded(Node pattern) {
        print(pattern);
    }

    @Override
    void expression(Node node) {
        expressions.print(node);
    }

    @Override
    void signature(Node function, boolean withReturnType) {
        LlvmExpressions.Enclosure outer = expressions.enterParentheses();
        parameters(function);
        expressions.enclosure = outer;
        if (withReturnType) {
            right(function.a, 0);
        }
        qualifiers(function.x);
        print(function.c);
    }

    @Override
    void afterReturnType(int shape) {
        out.put(' ');
    }

    @Override
    void openParenthesis(int shape, boolean forMember) {
        out.ascii(shape == ARRAY && !forMember ? " (" : "(");
    }

    @Override
    int qualifiedLeft(Node type, int outerQualifiers) {
        int shape = left(type.a, 0);
        qualifiers(type.x);
        return shape;
    }

    @Override
    void qualifiedRight(Node type, int context) {
        right(type.a, context);
    }

    /** The suffix follows the whole type. */
    @Override
    int suffixedLeft(Node type) {
        print(type.a);
        out.put(' ');
        print(type.b);
        return PLAIN;
    }

    @Override
    void suffixedRight(Node type) {}

    @Override
    boolean spaceBeforeBound(int context) {
        return lastByte() != ']';
    }
}

package dev.objlens.common.demangle;

import dev.objlens.common.bytes.ByteSink;

/** Expressions in GNU's spelling: no spaces, and parentheses around every operand but a name. */
final class GnuExpressions {
    private final Printer printer;

    GnuExpressions(Printer printer) {
        this.printer = printer;
    }

    void print(Node node) {
        ByteSink out = printer.out;
        switch (node.kind) {
            case Kind.LITERAL -> literal(node);
            case Kind.PREFIX -> prefix(node);
            case Kind.POSTFIX -> {
                operand(node.a);
                out.ascii(node.word);
            }
            case Kind.BINARY -> binary(node);
            case Kind.SUBSCRIPT -> {
                operand(node.a);
                printer.enclose("[", node.b, ']');
            }
            case Kind.CALL -> {
                callee(node.a);
                operand(node.b);
            }
            case Kind.CONDITIONAL -> {
                operand(node.a);
                out.put('?');
                operand(node.b);
                out.ascii(" : ");
                operand(node.c);
            }
            case Kind.NAMED_CAST -> {
                out.ascii(node.word);
                printer.enclose("<", node.a, '>');
                printer.enclose("(", node.b, ')');
            }
            case Kind.CAST -> {
                printer.enclose("(", node.a, ')');
                operand(node.b);
            }
            case Kind.KEYWORD -> {
                out.ascii(node.word);
                operand(node.a, node.x != 0);
            }
            case Kind.NEW -> allocation(node);
            case Kind.PACK_SIZE -> out.decimal(packSize(node.a));
            case Kind.FOLD -> fold(node);
            case Kind.BRACED -> {
                printer.print(node.a);
                printer.enclose("{", node.b, '}');
            }
            case Kind.DESIGNATED -> designated(node);
            default -> {
                out.ascii("{parm#");
                out.decimal(node.x + 1L);
                out.put('}');
            }
        }
    }

    void operand(Node node) {
        operand(node, false);
    }

    private void operand(Node node, boolean alwaysParenthesized) {
        int kind = node.kind;
        boolean name = kind == Kind.SOURCE || kind == Kind.NESTED || (kind == Kind.WORD && node.x == 0);
        if (!alwaysParenthesized && (name || kind == Kind.BRACED || kind == Kind.ARGUMENT)) {
            printer.print(node);
        } else {
            printer.enclose("(", node, ')');
        }
    }

    private void prefix(Node node) {
        printer.out.ascii(node.word);
        if (Cursor.isLower(node.word.charAt(0))) {
            printer.out.put(' ');
        }
        Node operand = node.a;
        boolean member = operand.kind == Kind.ENCODING && operand.a.kind == Kind.NESTED && operand.b.x == 0;
        operand(member && node.word.equals("&") ? operand.a : operand);
    }

    private void binary(Node node) {
        // A bare ">" would seem to end the template arguments.
        boolean guarded = node.word.equals(">");
        if (guarded) {
            printer.out.put('(');
        }
        operand(node.a);
        printer.out.ascii(node.word);
        operand(node.b);
        if (guarded) {
            printer.out.put(')');
        }
    }

    /** A function that is called shows its arguments instead of its parameters. */
    private void callee(Node callee) {
        if (callee.kind != Kind.ENCODING) {
            operand(callee);
        } else if (callee.b.x == 0) {
            operand(callee.a);
        } else {
            printer.out.put('(');
            printer.print(callee.a);
            printer.qualifiers(callee.b.x);
            printer.out.put(')');
        }
    }

    private void allocation(Node node) {
        printer.out.ascii("new ");
        if (node.a.y > 0) {
            operand(node.a);
            printer.out.put(' ');
        }
        printer.print(node.b);
        if (node.c.isPresent()) {
            operand(node.c);
        }
    }

    private int packSize(Node operand) {
        if (operand.kind != Kind.LIST) {
            return printer.findPack(operand).y;
        }
        int size = 0;
        for (int i = 0; i < operand.y; i++) {
            printer.step();
            Node item = printer.tree.item(operand, i);
            size += item.kind == Kind.EXPANSION ? printer.findPack(item.a).y : 1;
        }
        return size;
    }

    private void fold(Node node) {
        ByteSink out = printer.out;
        int outerIndex = printer.packIndex;
        printer.packIndex = -1;
        out.put('(');
        if (node.a.isPresent()) {
            operand(node.a);
            out.ascii(node.word);
        }
        out.ascii("...");
        if (node.b.isPresent()) {
            out.ascii(node.word);
            operand(node.b);
        }
        out.put(')');
        printer.packIndex = outerIndex;
    }

    private void designated(Node node) {
        printer.print(node.a);
        if (node.b.kind == Kind.DESIGNATED) {
            printer.print(node.b);
        } else {
            printer.out.put('=');
            operand(node.b);
        }
    }

    private void literal(Node node) {
        int letter = Literals.typeLetter(node);
        if (node.b.y == 0) {
            printer.print(node.a);
        } else if (letter == 'f' || letter == 'd' || letter == 'e' || letter == 'g') {
            printer.enclose("(", node.a, ')');
            printer.enclose(node.x != 0 ? "-[" : "[", node.b, ']');
        } else {
            Literals.integer(printer, node);
        }
    }
}

package dev.objlens.common.demangle;

import dev.objlens.common.bytes.ByteSink;

/** Expressions in LLVM's spelling: as in source code, with parentheses where precedence needs them. */
final class LlvmExpressions {
    private final LlvmNamePrinter printer;

    /** The innermost bracket. LLVM leaves {@code >} bare only in parentheses within template arguments. */
    enum Enclosure {
        NO_TEMPLATE,
        TEMPLATE_ARGUMENTS,
        PARENTHESES
    }

    Enclosure enclosure = Enclosure.NO_TEMPLATE;

    LlvmExpressions(LlvmNamePrinter printer) {
        this.printer = printer;
    }

    void print(Node node) {
        ByteSink out = printer.out;
        switch (node.kind) {
            case Kind.LITERAL -> LlvmLiterals.print(printer, this, node);
            case Kind.PREFIX -> prefix(node);
            case Kind.POSTFIX -> {
                operand(node.a, node.y + 1);
                out.ascii(node.word);
            }
            case Kind.BINARY -> binary(node);
            case Kind.SUBSCRIPT -> {
                operand(node.a, node.y);
                bracketed('[', node.b, ']', false);
            }
            case Kind.CALL -> {
                printer.print(node.a);
                parenthesized(node.b);
            }
            case Kind.CONDITIONAL -> {
                operand(node.a, node.y);
                out.ascii(" ? ");
                printer.print(node.b);
                out.ascii(" : ");
                operand(node.c, Precedence.COMMA);
            }
            case Kind.NAMED_CAST -> {
                out.ascii(node.word);
                inAngleBrackets(node.a);
                parenthesized(node.b);
            }
            case Kind.CAST -> {
                parenthesized(node.a);
                parenthesized(node.b);
            }
            case Kind.KEYWORD -> {
                out.ascii(node.word);
                parenthesized(node.a);
            }
            case Kind.NEW -> allocation(node);
            case Kind.PACK_SIZE -> packSize(node.a);
            case Kind.FOLD -> fold(node);
            case Kind.BRACED -> braced(node);
            case Kind.DESIGNATED -> {
                printer.print(node.a);
                out.ascii(node.b.kind == Kind.DESIGNATED ? "" : " = ");
                printer.print(node.b);
            }
            default -> {
                out.ascii("fp");
                if (node.x > 0) {
                    out.decimal(node.x - 1L);
                }
            }
        }
    }

    /** Prints a node, in parentheses if it binds as loosely as {@code precedence} or more. */
    void operand(Node node, int precedence) {
        // LLVM parenthesizes a quotient wherever it would an assignment.
        boolean quotient = node.kind == Kind.BINARY && node.word.equals("/");
        if ((quotient ? Precedence.ASSIGNMENT : Precedence.of(node)) >= precedence) {
            parenthesized(node);
        } else {
            printer.print(node);
        }
    }

    void parenthesized(Node node) {
        bracketed('(', node, ')', false);
    }

    void inAngleBrackets(Node node) {
        bracketed('<', node, '>', true);
    }

    private void bracketed(char open, Node node, char close, boolean angle) {
        Enclosure outer = enterParentheses();
        if (angle) {
            enclosure = Enclosure.TEMPLATE_ARGUMENTS;
        }
        printer.out.put(open);
        printer.print(node);
        printer.out.put(close);
        enclosure = outer;
    }

    /** Returns the {@link #enclosure} to go back to. */
    Enclosure enterParentheses() {
        Enclosure outer = enclosure;
        if (outer == Enclosure.TEMPLATE_ARGUMENTS) {
            enclosure = Enclosure.PARENTHESES;
        }
        return outer;
    }

    void lambdaSignature(Node lambda) {
        if (lambda.b.y > 0) {
            inAngleBrackets(lambda.b);
        }
        printer.printAsWritten(lambda.b.a);
        parenthesized(lambda.a);
        printer.printAsWritten(lambda.c);
    }

    private void prefix(Node node) {
        printer.out.ascii(node.word);
        if (node.word.startsWith("delete")) {
            printer.out.put(' ');
            printer.print(node.a);
        } else {
            operand(node.a, node.y);
        }
    }

    private void binary(Node node) {
        ByteSink out = printer.out;
        boolean guarded = enclosure != Enclosure.PARENTHESES && (node.word.equals(">") || node.word.equals(">>"));
        Enclosure outer = guarded ? enterParentheses() : enclosure;
        out.ascii(guarded ? "(" : "");
        boolean assignment = node.y == Precedence.ASSIGNMENT;
        boolean spaced = node.y > Precedence.MEMBER_POINTER;
        operand(node.a, assignment ? Precedence.OR : node.y + 1);
        out.ascii(spaced && node.y != Precedence.COMMA ? " " : "");
        out.ascii(node.word);
        out.ascii(spaced ? " " : "");
        operand(node.b, assignment ? node.y + 1 : node.y);
        out.ascii(guarded ? ")" : "");
        enclosure = outer;
    }

    private void allocation(Node node) {
        printer.out.ascii(node.word);
        if (node.a.y > 0) {
            parenthesized(node.a);
        }
        printer.out.put(' ');
        printer.print(node.b);
        if (node.c.kind != Kind.LIST) {
            printer.print(node.c);
        } else if (node.c.y > 0) {
            parenthesized(node.c);
        }
    }

    private void packSize(Node operand) {
        if (operand.kind == Kind.PARAMETER) {
            printer.out.ascii("sizeof...");
            expanded(operand);
        } else {
            printer.out.ascii("sizeof... ");
            parenthesized(operand);
        }
    }

    private void expanded(Node pattern) {
        Enclosure outer = enterParentheses();
        printer.out.put('(');
        printer.expansion(pattern);
        printer.out.put(')');
        enclosure = outer;
    }

    private void fold(Node node) {
        ByteSink out = printer.out;
        out.put('(');
        if (node.a.isPresent()) {
            foldOperand(node.a, node.x == 0);
            out.put(' ');
            out.ascii(node.word);
            out.put(' ');
        }
        out.ascii("...");
        if (node.b.isPresent()) {
            out.put(' ');
            out.ascii(node.word);
            out.put(' ');
            foldOperand(node.b, node.x != 0);
        }
        out.put(')');
    }

    private void foldOperand(Node node, boolean isPack) {
        if (isPack) {
            expanded(node);
        } else {
            operand(node, Precedence.CAST + 1);
        }
    }

    private void braced(Node node) {
        if (!LlvmLiterals.printAsString(printer, node)) {
            printer.print(node.a);
            printer.enclose("{", node.b, '}');
        }
    }
}

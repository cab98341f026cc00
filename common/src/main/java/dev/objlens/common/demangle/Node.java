package dev.objlens.common.demangle;

/**
 * A piece of a parsed C++ name; {@link Kind} says what the fields mean. There is one mutable class so
 * that {@link Tree} can reuse the objects from name to name.
 */
final class Node {
    static final Node NONE = new Node();

    int kind;
    Node a = this;
    Node b = this;
    Node c = this;
    int x;
    int y;
    String word = "";

    /** Whether a template parameter occurs below, so that the text depends on where it is printed. */
    boolean dependent;

    /** Where the text already stands in the output, if {@link #printedLength} is not 0. */
    int printedAt;

    int printedLength;

    /** A node outside any tree. Threads share these, so they never change. */
    static Node constant(String word, int letter) {
        Node node = new Node();
        node.kind = Kind.WORD;
        node.a = NONE;
        node.b = NONE;
        node.c = NONE;
        node.word = word;
        node.x = letter;
        return node;
    }

    boolean isPresent() {
        return kind != Kind.NONE;
    }
}

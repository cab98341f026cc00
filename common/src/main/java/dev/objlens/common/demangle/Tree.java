package dev.objlens.common.demangle;

import java.util.Arrays;

/** The nodes, lists and substitutions of one C++ name, in storage that the next name reuses. */
final class Tree {
    private Node[] nodes = new Node[0];
    private int nodeCount;

    /** The items of finished lists. */
    private Node[] items = new Node[64];

    private int itemCount;

    /** The items of lists that are still being read, innermost last. */
    private Node[] pending = new Node[64];

    private int pendingCount;

    private Node[] substitutions = new Node[64];
    int substitutionCount;

    void clear() {
        nodeCount = 0;
        itemCount = 0;
        pendingCount = 0;
        substitutionCount = 0;
    }

    Node make(int kind, Node a, Node b) {
        if (nodeCount == nodes.length) {
            grow();
        }
        Node node = nodes[nodeCount++];
        node.kind = kind;
        node.a = a;
        node.b = b;
        node.c = Node.NONE;
        node.x = 0;
        node.y = 0;
        node.dependent = a.dependent || b.dependent;
        node.printedLength = 0;
        return node;
    }

    private void grow() {
        nodes = Arrays.copyOf(nodes, 2 * nodeCount + 64);
        for (int i = nodeCount; i < nodes.length; i++) {
            nodes[i] = new Node();
        }
    }

    Node make(int kind, Node a) {
        return make(kind, a, Node.NONE);
    }

    Node make(int kind, Node a, Node b, Node c) {
        Node node = make(kind, a, b);
        node.c = c;
        node.dependent |= c.dependent;
        return node;
    }

    Node make(int kind, Node a, String word, Node b) {
        Node node = make(kind, a, b);
        node.word = word;
        return node;
    }

    Node source(int start, int length) {
        Node node = make(Kind.SOURCE, Node.NONE, Node.NONE);
        node.x = start;
        node.y = length;
        return node;
    }

    Node word(String word) {
        return make(Kind.WORD, Node.NONE, word, Node.NONE);
    }

    Node join(Node a, String word, Node b) {
        return make(Kind.JOINED, a, word, b);
    }

    Node join(String before, Node node) {
        return join(Node.NONE, before, node);
    }

    Node join(Node node, String after) {
        return join(node, after, Node.NONE);
    }

    Node join(String before, Node node, String after) {
        return join(join(before, node), after);
    }

    /** Starts a list: {@link #add} its items, then pass the result to {@link #endList}. */
    int beginList() {
        return pendingCount;
    }

    void add(Node item) {
        if (pendingCount == pending.length) {
            pending = Arrays.copyOf(pending, 2 * pendingCount);
        }
        pending[pendingCount++] = item;
    }

    Node endList(int mark) {
        Node list = make(Kind.LIST, Node.NONE, Node.NONE);
        list.x = itemCount;
        list.y = pendingCount - mark;
        if (itemCount + list.y > items.length) {
            items = Arrays.copyOf(items, 2 * (itemCount + list.y));
        }
        for (int i = mark; i < pendingCount; i++) {
            Node item = pending[i];
            items[itemCount++] = item;
            list.dependent |= item.dependent;
        }
        pendingCount = mark;
        return list;
    }

    Node item(Node list, int index) {
        return items[list.x + index];
    }

    /** Makes a node the next candidate for substitution. */
    Node remember(Node node) {
        if (substitutionCount == substitutions.length) {
            substitutions = Arrays.copyOf(substitutions, 2 * substitutionCount);
        }
        substitutions[substitutionCount++] = node;
        return node;
    }

    Node substitution(int index) {
        if (index >= substitutionCount) {
            throw Refusal.INSTANCE;
        }
        return substitutions[index];
    }
}

package dev.objlens.common.demangle;

/**
 * The kinds of {@link Node}, each with the meaning of its fields. They are plain numbers because a
 * switch over an enum costs a call and a table look-up until it is compiled.
 */
final class Kind {
    /** Absent; prints nothing. */
    static final int NONE = 0;

    /** {@code y} bytes of the mangled name from {@code x}. */
    static final int SOURCE = 1;

    /** {@code word}. For a built-in type {@code x} is its letter; for {@code Ss} and its like {@code a} names the constructor. */
    static final int WORD = 2;

    /** {@code a::b}. */
    static final int NESTED = 3;

    /** {@code a<b>}. */
    static final int TEMPLATE = 4;

    /** Entity {@code b} within function {@code a}. */
    static final int LOCAL = 5;

    /** Constructor, or with {@code x} = 1 destructor, of class {@code a}; {@code b} is the identifier read last. */
    static final int STRUCTOR = 6;

    /** {@code operator word}. */
    static final int OPERATOR = 7;

    /** {@code operator a}, for a type. */
    static final int CONVERSION = 8;

    /** {@code a[abi:b]}. */
    static final int ABI_TAG = 9;

    /** Closure type {@code x} with parameters {@code a}, template head {@code b} and constraint {@code c}. */
    static final int LAMBDA = 10;

    /** {@code a}, {@code word} and {@code b} in a row: all the forms that need no more than that. {@code c}, if any, spells a pointer to it. */
    static final int JOINED = 11;

    /** Module {@code b} under {@code a}, separated by {@code word}. */
    static final int MODULE = 12;

    /** {@code a@b}: a name attached to a module. */
    static final int ATTACHED = 13;

    /** Function {@code a} of {@link #FUNCTION} type {@code b}, followed by constraints {@code c}; {@code x} = 1 within another name. */
    static final int ENCODING = 14;

    /** {@code y} items of the tree from {@code x}. Template arguments or declarations have their constraint in {@code a}. */
    static final int LIST = 15;

    /** A {@link #LIST} that is one template argument. */
    static final int PACK = 16;

    /** Pattern {@code a}, once for each element of the pack that it mentions. */
    static final int EXPANSION = 17;

    /** Declares template parameter {@code a}; {@code b} precedes the name, and {@code x} = 1 makes it a pack. */
    static final int DECLARATION = 18;

    /** Template arguments or declarations {@code a}, in force within scope {@code b}; {@code x} = 1 for a lambda's or a constraint's, and {@code y} is their level. */
    static final int SCOPE = 19;

    /** {@code decltype(a)}. */
    static final int DECLTYPE = 20;
    /** The requires-clause {@code a} of the function named {@code b}. */
    static final int CONSTRAINT = 21;

    // Types that may print on both sides of what they declare.

    /** Template parameter {@code x} of level {@code y}; {@code c} is the scope where it was written. {@code b} is its mangled text, and in a constraint {@code a} too. */
    static final int PARAMETER = 22;

    static final int POINTER = 23;
    static final int REFERENCE = 24;
    static final int RVALUE_REFERENCE = 25;

    /** {@code a} with the {@link Qualifiers} in {@code x}. */
    static final int QUALIFIED = 26;

    /** {@code a}, then a space and {@code b}: vendor qualifiers, complex numbers and vectors. */
    static final int SUFFIXED = 27;

    /** Pointer to a member of type {@code a} in class {@code b}. */
    static final int MEMBER_POINTER = 28;

    /** {@code a[b]}. */
    static final int ARRAY = 29;

    /** Returns {@code a}, takes {@code b}, has exception specification {@code c} and {@link Qualifiers} {@code x}. */
    static final int FUNCTION = 30;

    // Expressions. Each has its Precedence in y.

    /** {@code word a}. */
    static final int PREFIX = 31;

    /** {@code a word}. */
    static final int POSTFIX = 32;

    /** {@code a word b}. */
    static final int BINARY = 33;

    /** {@code a[b]}. */
    static final int SUBSCRIPT = 34;

    /** {@code a(b)}. */
    static final int CALL = 35;

    /** {@code a ? b : c}. */
    static final int CONDITIONAL = 36;

    /** {@code word<a>(b)}. */
    static final int NAMED_CAST = 37;

    /** {@code (a)b}. */
    static final int CAST = 38;

    /** {@code word(a)}, as for sizeof. */
    static final int KEYWORD = 39;

    /** {@code word (a) b (c)}. */
    static final int NEW = 40;

    /** {@code sizeof...(a)}. */
    static final int PACK_SIZE = 41;

    /** {@code (a word ... word b)}; either may be absent. {@code x} = 1 if the pack is {@code b}. */
    static final int FOLD = 42;

    /** Type {@code a}, if any, and {@code b} in braces. */
    static final int BRACED = 43;

    /** Designator {@code a} with value {@code b}. */
    static final int DESIGNATED = 44;

    /** Value {@code b} of type {@code a}; {@code x} = 1 if negative. */
    static final int LITERAL = 45;

    /** Function parameter {@code x}, from 0. */
    static final int ARGUMENT = 46;

    private Kind() {}
}

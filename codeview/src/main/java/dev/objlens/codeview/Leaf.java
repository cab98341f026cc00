package dev.objlens.codeview;

/** The kinds of type records, and of the members in a field list, spelled as in Microsoft's cvinfo.h. */
final class Leaf {
    /** The index of a stream's first record. Smaller ones are built-in types. */
    static final int FIRST_INDEX = 0x1000;

    static final int LF_VTSHAPE = 0x000a;
    static final int LF_LABEL = 0x000e;
    static final int LF_ENDPRECOMP = 0x0014;
    static final int LF_MODIFIER = 0x1001;
    static final int LF_POINTER = 0x1002;
    static final int LF_PROCEDURE = 0x1008;
    static final int LF_MFUNCTION = 0x1009;
    static final int LF_ARGLIST = 0x1201;
    static final int LF_FIELDLIST = 0x1203;
    static final int LF_BITFIELD = 0x1205;
    static final int LF_METHODLIST = 0x1206;
    static final int LF_ARRAY = 0x1503;
    static final int LF_CLASS = 0x1504;
    static final int LF_STRUCTURE = 0x1505;
    static final int LF_UNION = 0x1506;
    static final int LF_ENUM = 0x1507;
    static final int LF_PRECOMP = 0x1509;
    static final int LF_TYPESERVER2 = 0x1515;
    static final int LF_INTERFACE = 0x1519;
    static final int LF_VFTABLE = 0x151d;
    static final int LF_FUNC_ID = 0x1601;
    static final int LF_MFUNC_ID = 0x1602;
    static final int LF_BUILDINFO = 0x1603;
    static final int LF_SUBSTR_LIST = 0x1604;
    static final int LF_STRING_ID = 0x1605;
    static final int LF_UDT_SRC_LINE = 0x1606;
    static final int LF_UDT_MOD_SRC_LINE = 0x1607;

    static final int LF_BCLASS = 0x1400;
    static final int LF_VBCLASS = 0x1401;
    static final int LF_IVBCLASS = 0x1402;
    static final int LF_INDEX = 0x1404;
    static final int LF_VFUNCTAB = 0x1409;
    static final int LF_ENUMERATE = 0x1502;
    static final int LF_MEMBER = 0x150d;
    static final int LF_STMEMBER = 0x150e;
    static final int LF_METHOD = 0x150f;
    static final int LF_NESTTYPE = 0x1510;
    static final int LF_ONEMETHOD = 0x1511;
    /** A byte of padding is this plus the number of bytes to skip. */
    static final int LF_PAD0 = 0xf0;

    private Leaf() {}

    /** Tells whether a record belongs in a PDB's IPI stream rather than its TPI stream. */
    static boolean isId(int kind) {
        return kind >= LF_FUNC_ID && kind <= LF_UDT_MOD_SRC_LINE;
    }

    static boolean isUserDefined(int kind) {
        return (kind >= LF_CLASS && kind <= LF_ENUM) || kind == LF_INTERFACE;
    }

    static String name(int kind) {
        return switch (kind) {
            case LF_VTSHAPE -> "LF_VTSHAPE";
            case LF_LABEL -> "LF_LABEL";
            case LF_ENDPRECOMP -> "LF_ENDPRECOMP";
            case LF_MODIFIER -> "LF_MODIFIER";
            case LF_POINTER -> "LF_POINTER";
            case LF_PROCEDURE -> "LF_PROCEDURE";
            case LF_MFUNCTION -> "LF_MFUNCTION";
            case LF_ARGLIST -> "LF_ARGLIST";
            case LF_FIELDLIST -> "LF_FIELDLIST";
            case LF_BITFIELD -> "LF_BITFIELD";
            case LF_METHODLIST -> "LF_METHODLIST";
            case LF_ARRAY -> "LF_ARRAY";
            case LF_CLASS -> "LF_CLASS";
            case LF_STRUCTURE -> "LF_STRUCTURE";
            case LF_UNION -> "LF_UNION";
            case LF_ENUM -> "LF_ENUM";
            case LF_PRECOMP -> "LF_PRECOMP";
            case LF_TYPESERVER2 -> "LF_TYPESERVER2";
            case LF_INTERFACE -> "LF_INTERFACE";
            case LF_VFTABLE -> "LF_VFTABLE";
            case LF_FUNC_ID -> "LF_FUNC_ID";
            case LF_MFUNC_ID -> "LF_MFUNC_ID";
            case LF_BUILDINFO -> "LF_BUILDINFO";
            case LF_SUBSTR_LIST -> "LF_SUBSTR_LIST";
            case LF_STRING_ID -> "LF_STRING_ID";
            case LF_UDT_SRC_LINE -> "LF_UDT_SRC_LINE";
            case LF_UDT_MOD_SRC_LINE -> "LF_UDT_MOD_SRC_LINE";
            default -> "0x" + Integer.toHexString(kind);
        };
    }
}

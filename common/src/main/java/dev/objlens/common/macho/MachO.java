package dev.objlens.common.macho;

/** The Mach-O constants that the readers act on, spelled as in Apple's headers. */
public final class MachO {
    public static final int MH_MAGIC = 0xfeedface;
    public static final int MH_MAGIC_64 = 0xfeedfacf;

    public static final int MH_OBJECT = 1;
    public static final int MH_EXECUTE = 2;
    public static final int MH_DSYM = 10;

    public static final int CPU_TYPE_X86 = 7;
    public static final int CPU_TYPE_X86_64 = 0x01000007;
    public static final int CPU_TYPE_ARM = 12;
    public static final int CPU_TYPE_ARM64 = 0x0100000c;
    public static final int CPU_TYPE_ARM64_32 = 0x0200000c;
    public static final int CPU_TYPE_POWERPC = 18;
    public static final int CPU_TYPE_POWERPC64 = 0x01000012;
    public static final int CPU_SUBTYPE_MASK = 0xff000000;

    public static final int LC_SEGMENT = 0x1;
    public static final int LC_SYMTAB = 0x2;
    public static final int LC_DYSYMTAB = 0xb;
    public static final int LC_LOAD_DYLIB = 0xc;
    public static final int LC_ID_DYLIB = 0xd;
    public static final int LC_LOAD_WEAK_DYLIB = 0x80000018;
    public static final int LC_SEGMENT_64 = 0x19;
    public static final int LC_UUID = 0x1b;
    public static final int LC_CODE_SIGNATURE = 0x1d;
    public static final int LC_REEXPORT_DYLIB = 0x8000001f;
    public static final int LC_LAZY_LOAD_DYLIB = 0x20;
    public static final int LC_LOAD_UPWARD_DYLIB = 0x80000023;
    public static final int LC_FUNCTION_STARTS = 0x26;
    public static final int LC_DYLD_CHAINED_FIXUPS = 0x80000034;

    public static final int VM_PROT_READ = 1;
    public static final int VM_PROT_WRITE = 2;
    public static final int VM_PROT_EXECUTE = 4;

    public static final int S_ZEROFILL = 0x1;
    public static final int S_GB_ZEROFILL = 0xc;
    public static final int S_THREAD_LOCAL_REGULAR = 0x11;
    public static final int S_THREAD_LOCAL_ZEROFILL = 0x12;
    public static final int S_ATTR_PURE_INSTRUCTIONS = 0x80000000;
    public static final int S_ATTR_DEBUG = 0x02000000;
    public static final int S_ATTR_SOME_INSTRUCTIONS = 0x400;

    public static final int N_STAB = 0xe0;
    public static final int N_PEXT = 0x10;
    public static final int N_TYPE = 0x0e;
    public static final int N_EXT = 0x01;
    public static final int N_SECT = 0xe;
    public static final int N_WEAK_DEF = 0x80;

    public static final int N_GSYM = 0x20;
    public static final int N_FUN = 0x24;
    public static final int N_STSYM = 0x26;
    public static final int N_OSO = 0x66;

    private MachO() {}
}

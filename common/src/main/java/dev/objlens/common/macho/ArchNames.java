package dev.objlens.common.macho;

import java.util.Locale;

/** Architectures as lipo spells them. */
final class ArchNames {
    private ArchNames() {}

    static String of(int cpuType, int cpuSubtype) {
        int subtype = cpuSubtype & ~MachO.CPU_SUBTYPE_MASK;
        return switch (cpuType) {
            case MachO.CPU_TYPE_X86 -> "i386";
            case MachO.CPU_TYPE_X86_64 -> subtype == 8 ? "x86_64h" : "x86_64";
            case MachO.CPU_TYPE_ARM -> arm(subtype);
            case MachO.CPU_TYPE_ARM64 -> subtype == 2 ? "arm64e" : "arm64";
            case MachO.CPU_TYPE_ARM64_32 -> "arm64_32";
            case MachO.CPU_TYPE_POWERPC -> "ppc";
            case MachO.CPU_TYPE_POWERPC64 -> "ppc64";
            default -> "unknown(" + cpuType + "," + subtype + ")";
        };
    }

    /** Translates the names that other tools and target triples use. */
    static String normalize(String typed) {
        String name = typed.strip().toLowerCase(Locale.ROOT);
        return switch (name) {
            case "aarch64" -> "arm64";
            case "aarch64_32" -> "arm64_32";
            case "amd64", "x86-64", "x64" -> "x86_64";
            case "x86", "i486", "i586", "i686" -> "i386";
            case "powerpc" -> "ppc";
            case "powerpc64" -> "ppc64";
            default -> name.startsWith("thumb") ? "arm" + name.substring("thumb".length()) : name;
        };
    }

    private static String arm(int subtype) {
        return switch (subtype) {
            case 5 -> "armv4t";
            case 6 -> "armv6";
            case 7 -> "armv5e";
            case 8 -> "xscale";
            case 9 -> "armv7";
            case 10 -> "armv7f";
            case 11 -> "armv7s";
            case 12 -> "armv7k";
            case 14 -> "armv6m";
            case 15 -> "armv7m";
            case 16 -> "armv7em";
            default -> "arm";
        };
    }
}

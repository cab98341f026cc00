import org.jspecify.annotations.NullMarked;

/** Object file readers, demanglers and what all commands share. */
@NullMarked
module dev.objlens.common {
    requires static transitive org.jspecify;
    requires transitive com.fasterxml.jackson.core;
    requires transitive jopt.simple;
    requires com.github.luben.zstd_jni;
    requires jlibdeflate;
    requires org.tukaani.xz;

    exports dev.objlens.common.archive;
    exports dev.objlens.common.bytes;
    exports dev.objlens.common.coff;
    exports dev.objlens.common.debugfile;
    exports dev.objlens.common.demangle;
    exports dev.objlens.common.elf;
    exports dev.objlens.common.macho;
    exports dev.objlens.common.object;
    exports dev.objlens.common.cli to
            dev.objlens.addr2line,
            dev.objlens.codeview,
            dev.objlens.dist,
            dev.objlens.profiler,
            dev.objlens.readobj,
            dev.objlens.stackmap;
    exports dev.objlens.common.hash to
            dev.objlens.codeview,
            dev.objlens.readobj;
    exports dev.objlens.common.demangle.cli to
            dev.objlens.dist;
    exports dev.objlens.common.util to
            dev.objlens.addr2line,
            dev.objlens.codeview,
            dev.objlens.profiler,
            dev.objlens.readobj,
            dev.objlens.stackmap;
}

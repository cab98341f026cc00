import org.jspecify.annotations.NullMarked;

/** Turns addresses into functions and lines. */
@NullMarked
module dev.objlens.addr2line {
    requires transitive dev.objlens.common;
    requires com.carrotsearch.hppc;
    requires dev.objlens.codeview;
    requires static dev.objlens.cli;

    exports dev.objlens.addr2line;
    exports dev.objlens.addr2line.names;
    exports dev.objlens.addr2line.variables;
    exports dev.objlens.addr2line.go to
            dev.objlens.profiler;
    exports dev.objlens.addr2line.cli to
            dev.objlens.backtrace,
            dev.objlens.dist,
            dev.objlens.profiler;
}

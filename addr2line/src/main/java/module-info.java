import org.jspecify.annotations.NullMarked;

/** Turns addresses into functions and lines. */
@NullMarked
module dev.objlens.addr2line {
    requires transitive dev.objlens.common;

    exports dev.objlens.addr2line;
    exports dev.objlens.addr2line.names;
    exports dev.objlens.addr2line.variables;
    exports dev.objlens.addr2line.command to
            dev.objlens.dist,
            dev.objlens.profiler;
}

import org.jspecify.annotations.NullMarked;

/** LLVM stack map tables, lookup by return address, and the stackmap command. */
@NullMarked
module dev.objlens.stackmap {
    requires transitive dev.objlens.common;

    exports dev.objlens.stackmap;
    exports dev.objlens.stackmap.cli to
            dev.objlens.dist,
            dev.objlens.readobj;
}

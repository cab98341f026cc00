import org.jspecify.annotations.NullMarked;

/** Needed only on the module path. */
@NullMarked
module example {
    requires dev.objlens.addr2line;
}

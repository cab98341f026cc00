package dev.objlens.profiler;

/**
 * Where a kernel lay, which gives its KASLR offset.
 *
 * @param address that of {@code symbol}, or 0 if unknown
 * @param textSize the distance from there to {@code _etext}, or 0 if unknown
 */
record KernelAnchor(String symbol, long address, long textSize) {
    static final KernelAnchor UNKNOWN = new KernelAnchor("", 0, 0);
}

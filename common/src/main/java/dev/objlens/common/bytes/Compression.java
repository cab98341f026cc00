package dev.objlens.common.bytes;

/** The ways in which a section can be compressed. */
public enum Compression {
    ZLIB,
    ZSTD
}

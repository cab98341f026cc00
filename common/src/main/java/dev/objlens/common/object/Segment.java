package dev.objlens.common.object;

/** A part of a file that a loader maps at a link address. */
public record Segment(long address, long memorySize, long fileOffset, long fileSize, boolean executable) {}

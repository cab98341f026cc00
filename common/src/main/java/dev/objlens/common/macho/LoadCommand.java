package dev.objlens.common.macho;

/**
 * A load command, whose fields {@link MachOFile#fields} reads.
 *
 * @param offset where it starts in the file; its own fields follow the eight bytes of type and size
 */
public record LoadCommand(int index, int type, long offset, long size) {}

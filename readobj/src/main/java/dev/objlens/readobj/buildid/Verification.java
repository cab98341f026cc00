package dev.objlens.readobj.buildid;

/** The verdict on one file, or on one slice of a universal file. */
public record Verification(Identity identity, Verdict verdict) {}

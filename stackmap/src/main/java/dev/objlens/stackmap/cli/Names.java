package dev.objlens.stackmap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.demangle.Demangler;

/** Demangles one function's name after another, for one thread, with the same memory. */
final class Names {
    private final Demangler demangler = new Demangler(Demangler.Spelling.GNU);
    private final ByteSink text = new ByteSink();

    String demangled(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        text.truncate(0);
        return demangler.demangle(bytes, 0, bytes.length, text) ? text.toString() : name;
    }
}

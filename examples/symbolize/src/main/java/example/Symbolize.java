package example;

import dev.objlens.addr2line.Frame;
import dev.objlens.addr2line.Lookup;
import dev.objlens.addr2line.Symbolizer;
import java.nio.file.Path;

/** Prints the frames of an address, innermost first: {@code Symbolize FILE HEX_ADDRESS}. */
public final class Symbolize {
    private Symbolize() {}

    public static void main(String[] arguments) {
        long address = Long.parseUnsignedLong(arguments[1].replaceFirst("^0[xX]", ""), 16);
        try (Symbolizer symbolizer = Symbolizer.open(Path.of(arguments[0]))) {
            switch (symbolizer.lookup(address)) {
                case Lookup.Found found -> found.frames().forEach(Symbolize::print);
                case Lookup.Missing missing -> System.out.println(missing.reason());
            }
        }
    }

    private static void print(Frame frame) {
        System.out.println(frame.demangledFunction());
        System.out.println(frame.file() + ":" + frame.line());
    }
}

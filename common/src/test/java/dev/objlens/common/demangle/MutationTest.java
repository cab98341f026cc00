package dev.objlens.common.demangle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.demangle.Demangler.Option;
import dev.objlens.common.demangle.Demangler.Spelling;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MutationTest {
    private static final String BEFORE = "kept";

    /** A damaged name throws nothing, writes nothing if refused, and leaves no trace for the next name. */
    @Property(seed = "3", tries = 200)
    void damageCostsOnlyThatName(@ForAll long seed, @ForAll Spelling spelling, @ForAll boolean types) {
        Random random = new Random(seed);
        Option[] options = types ? new Option[] {Option.TYPES} : new Option[0];
        Demangler reused = new Demangler(spelling, options);
        for (int i = 0; i < 200; i++) {
            String name = mutate(random);
            assertThat(outcome(reused, name)).as(name).isEqualTo(outcome(new Demangler(spelling, options), name));
        }
    }

    private static String outcome(Demangler demangler, String name) {
        ByteSink out = new ByteSink().ascii(BEFORE);
        boolean accepted = demangler.demangle(name.getBytes(ISO_8859_1), 0, name.length(), out);
        String text = out.toString();
        assertThat(accepted ? text.substring(0, BEFORE.length()) : text)
                .as(name)
                .isEqualTo(BEFORE);
        return accepted + text;
    }

    private static String mutate(Random random) {
        StringBuilder name = new StringBuilder(anyName(random));
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(name.length() + 1);
            String donor = anyName(random);
            int from = random.nextInt(donor.length());
            String piece = donor.substring(from, Math.min(donor.length(), from + 1 + random.nextInt(8)));
            switch (random.nextInt(5)) {
                case 0 -> name.setLength(at);
                case 1 -> name.delete(at, at + piece.length());
                case 2 -> name.insert(at, piece);
                case 3 -> name.replace(at, at + 1, piece.substring(0, 1));
                default -> name.insert(at, (char) random.nextInt(256));
            }
        }
        return name.toString();
    }

    private static String anyName(Random random) {
        return Samples.ALL.get(random.nextInt(Samples.ALL.size())).mangled();
    }
}

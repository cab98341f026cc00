package dev.objlens.addr2line;

import dev.objlens.common.object.Section;
import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Files from toolchains that the fixtures cannot be built with, against llvm-symbolizer. Left out are two with no
 * symbols, and the big-endian ARM one, where LLVM takes the mapping symbol {@code $m} for a function.
 */
class OutsideFilesTest {
    private static final int SAMPLES = 1500;

    @ParameterizedTest
    @CsvSource({
        "macho/Example, arm64",
        "macho/Example, x86_64",
        "macho/helloworld, arm64",
        "elf/dwarf_debug_types.elf, any",
        "elf/dwarf_test_versions_mix.so.elf, any",
        "elf/dwarf_v4_ticcs.elf, any",
        "elf/libjemalloc.so.debug, any",
        "elf/mips64-relocs-le.o.elf, any",
        "elf/note_gnu_property.elf, any",
        "elf/s390x-relocs.o.elf, any",
        "elf/tls.so.elf, any"
    })
    void codeHasTheFramesThatLlvmSymbolizerGives(String name, String architecture) {
        Peers.tool("llvm-symbolizer");
        Path file = Fixtures.outside(name);
        SymbolizerOptions options = SymbolizerOptions.standard()
                .withArchitecture(architecture)
                .withDamageListener(damage -> {
                    throw new AssertionError(damage);
                });
        try (Symbolizer symbolizer = Symbolizer.open(file, options)) {
            // One file has only constants. Sections in which LLVM lets a symbol with no size run on are left out.
            Section.Kind kind = name.equals("macho/Example") ? Section.Kind.DATA : Section.Kind.CODE;
            StringBuilder addresses = new StringBuilder();
            for (Section section : symbolizer.sections()) {
                if (section.kind() == kind && !section.name().matches("\\.(init|fini|plt.*)|__unwind_info")) {
                    for (long offset = 0; offset < section.size(); offset += 1 + section.size() / SAMPLES) {
                        addresses.append("0x%x\n".formatted(section.statedAddress() + offset));
                    }
                }
            }
            ProcessBuilder expect = new ProcessBuilder(
                    Fixtures.path("symbolize/expect").toString(), file.toString(), "--default-arch=" + architecture);
            List<Case.Expected> expected =
                    Case.parse(Run.process(expect, addresses.toString()).succeeded());
            // Between lines LLVM guesses: it takes a label within a function for one, and runs past a section's end.
            List<Case.Expected> withLines = expected.stream()
                    .filter(one -> one.frames().getFirst().line() != 0)
                    .toList();
            Agreement.assertAgrees(symbolizer, withLines.isEmpty() ? expected : withLines, false);
        }
    }
}

package dev.objlens.addr2line;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class HardCasesTest {
    static Stream<Case> casesWithOneAnswer() throws IOException {
        return Case.all().filter(one -> !one.name().matches("icf-.*"));
    }

    @ParameterizedTest
    @MethodSource("casesWithOneAnswer")
    void everyInstructionHasTheFramesOfItsReference(Case one) {
        try (Symbolizer symbolizer = one.open()) {
            Agreement.assertAgrees(symbolizer, one.expected(), one.checksGaps());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"icf-gold", "icf-lld"})
    void foldedCodeHasOneFunctionsNameWithThatFunctionsLines(String name) {
        Map<String, Set<Integer>> linesInTheSource = Map.of(
                "count_apples",
                Set.of(5, 6, 7, 8),
                "count_pears",
                Set.of(10, 11, 12, 13),
                "start",
                Set.of(15, 16, 17, 18));
        List<Frame> frames = frames(name).toList();
        assertThat(frames).anyMatch(frame -> frame.function().startsWith("count_"));
        assertThat(frames)
                .allSatisfy(frame ->
                        assertThat(linesInTheSource.get(frame.function())).contains(frame.line()));
    }

    @Test
    void foldedCodeThatOpensWithAnInlinedCallKeepsItsOwnLines() {
        Map<String, Set<Integer>> linesInTheSource =
                Map.of("body", Set.of(1), "one", Set.of(4, 5, 6), "two", Set.of(8, 9, 10), "start", Set.of(12));
        assertThat(frames("icf-inlined"))
                .isNotEmpty()
                .allSatisfy(frame ->
                        assertThat(linesInTheSource.get(frame.function())).contains(frame.line()));
    }

    @Test
    void aFunctionWithNoSymbolAndNoLinkageNameIsNamedByItsScopes() {
        assertThat(names("lto-hidden")).contains("util::splitPath", "util::splitPath::{lambda}::operator()");
        assertThat(names("nested"))
                .containsExactlyInAnyOrder(
                        "outer::run::Local::twice",
                        "outer::run::{lambda}::operator()",
                        "_ZN5outer3runEj",
                        "outer::(anonymous namespace)::Hidden::get",
                        "start");
    }

    @Test
    void aSymbolSpellsAFunctionThatHasNoLinkageName() {
        assertThat(names("lto-twin")).contains("_ZN4utilL9splitPathEPKc");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gc-sections", "gc-at-zero"})
    void discardedCodeNeverAppears(String name) {
        assertThat(names(name)).contains("kept").doesNotContain("unused");
    }

    private static Set<String> names(String name) {
        return frames(name).map(Frame::function).collect(Collectors.toSet());
    }

    private static Stream<Frame> frames(String name) {
        Case one = new Case(name);
        try (Symbolizer symbolizer = one.open()) {
            return Arrays.stream(one.addresses())
                    .mapToObj(symbolizer::lookup)
                    .flatMap(answer -> answer instanceof Lookup.Found found ? found.frames().stream() : Stream.empty())
                    .filter(frame -> frame.function() != null)
                    .toList()
                    .stream();
        }
    }
}

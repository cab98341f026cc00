package dev.objlens.common.demangle;

import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.common.demangle.Demangler.Option;
import dev.objlens.common.demangle.Demangler.Spelling;
import dev.objlens.common.demangle.Samples.Sample;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeerAgreementTest {
    @Test
    void spellsAsAddr2lineByDefault() {
        compare(sample -> true, Sample::cxxfiltShort, Spelling.GNU);
    }

    @Test
    void expandsTypedefsAsCxxfilt() {
        compare(not(Sample::isRust), Sample::cxxfilt, Spelling.GNU, Option.EXPAND_TYPEDEFS);
    }

    @Test
    void dropsParametersAsCxxfilt() {
        compare(
                not(Sample::isRust),
                Sample::cxxfiltNoParameters,
                Spelling.GNU,
                Option.EXPAND_TYPEDEFS,
                Option.NO_PARAMETERS);
    }

    @Test
    void spellsAsLlvm() {
        compare(not(Sample::isRustLegacy), Sample::llvm, Spelling.LLVM);
    }

    @ParameterizedTest
    @CsvSource({"GNU, c++filt, -i", "LLVM, llvm-cxxfilt, -n"})
    void agreesWithTheInstalledPeerOnLlvmsOwnSymbols(Spelling spelling, String peer, String flag) {
        String nm = Peers.tool("llvm-nm");
        Path library = Path.of(Peers.tool("clang-22")).resolveSibling("../lib/libclang-cpp.so.22.1");
        List<String> names = Run.process(nm, "-Dj", "--defined-only", library)
                .succeeded()
                .lines()
                .filter(name -> name.startsWith("_Z"))
                .map(name -> name.replaceFirst("@.*", ""))
                .toList();
        List<String> expected = Run.process(new ProcessBuilder(Peers.tool(peer), flag), String.join("\n", names))
                .succeeded()
                .lines()
                .toList();
        Demangler demangler = new Demangler(spelling);
        List<String> different = IntStream.range(0, names.size())
                .filter(i -> !expected.get(i).equals(names.get(i)))
                .filter(i ->
                        !Samples.corrected(spelling, expected.get(i)).equals(Samples.demangle(demangler, names.get(i))))
                .mapToObj(names::get)
                .toList();
        assertThat(names).hasSizeGreaterThan(10_000);
        // In these templates llvm-cxxfilt makes the mistake that the next test shows.
        Pattern misbound = Pattern.compile(
                "variadicMatcherDescriptor|makeMatcherAutoMarshall|make_\\w+_range|runDataflowAnalysis|llvm6all_of");
        assertThat(different)
                .allMatch(name ->
                        spelling == Spelling.LLVM && misbound.matcher(name).find());
    }

    /** Clang's header declares {@code BindableMatcher<T> makeDynCastAllOfComposite(ArrayRef<const Matcher<InnerT> *>)}. */
    @Test
    void aSubstitutedParameterBelongsToTheFunctionInWhoseSignatureItStands() {
        String name =
                "_ZN5clang12ast_matchers7dynamic8internal25variadicMatcherDescriptorINS0_8internal15BindableMatcher"
                        + "INS_4TypeEEENS4_7MatcherINS_9UsingTypeEEETnPFT_N4llvm8ArrayRefIPKT0_EEEXadL_ZNS4_25makeDynCastAllOfComposite"
                        + "IS6_S9_EENS5_ISB_EENSD_IPKNS8_ISE_EEEEEEEENS1_14VariantMatcherENSC_9StringRefENS1_11SourceRangeENSD_INS1_"
                        + "11ParserValueEEEPNS1_11DiagnosticsE";
        assertThat(Samples.demangle(new Demangler(Spelling.LLVM), name).replaceAll("\\w+::", ""))
                .contains("&BindableMatcher<Type> makeDynCastAllOfComposite<Type, UsingType>"
                        + "(ArrayRef<Matcher<UsingType> const*>)");
    }

    /** Compares on the chosen samples that the peer could demangle. */
    private static void compare(
            Predicate<Sample> chosen, Function<Sample, String> peer, Spelling spelling, Option... options) {
        List<Sample> samples = Samples.ALL.stream()
                .filter(chosen)
                .filter(sample -> !peer.apply(sample).equals(sample.mangled()))
                .toList();
        assertThat(samples).hasSizeGreaterThan(400);
        Demangler demangler = new Demangler(spelling, options);
        List<String> differences = new ArrayList<>();
        for (Sample sample : samples) {
            String expected = Samples.corrected(spelling, peer.apply(sample));
            String actual = Samples.demangle(demangler, sample.mangled());
            if (!actual.equals(expected)) {
                differences.add("%s%n  expected %s%n  but was  %s%n".formatted(sample.mangled(), expected, actual));
            }
        }
        assertThat(differences).isEmpty();
    }
}

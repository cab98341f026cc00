package dev.objlens.common.demangle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.demangle.Demangler.Spelling;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What no peer shows; the expected names follow from the Itanium ABI and the rustc book. */
class DemanglerTest {
    @Test
    void readsARangeAndAppends() {
        ByteSink out = new ByteSink().ascii("A<B>");
        assertThat(new Demangler(Spelling.GNU).demangle("xx_Z1fIiEvT_ii".getBytes(UTF_8), 2, 10, out))
                .isTrue();
        assertThat(out).hasToString("A<B>void f<int>(int)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "main",
                "i",
                "_Z",
                "_ZN",
                "_ZN1AE1",
                "_Z9short",
                "_Z1fS_",
                "_Z1fT_",
                "_Z1fIiEvT0_",
                "_Z1fv.",
                "_Z1fv junk",
                "_Z99999999999f",
                "_ZC1v",
                "_ZERO",
                "_GLOBAL_OFFSET_TABLE_",
                "_GLOBAL__sub_I_main",
                "_R",
                "_RTLD",
                "_RNvC1a",
                "_RNvC1a1bx",
                "_RNvB9_1a",
                "_R1NvC1a1b",
                "_RINvC1a1bRL0_hE",
                "_RINvC1a1bKcd800_E",
                "_RNvC1au3a_9",
                "___",
                "__Z1fv"
            })
    void leavesAloneWhatIsNotAWholeMangledName(String name) {
        assertThat(Demangler.demangle(name)).isEqualTo(name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            _Z1fv@plt                        | f()@plt
            _Z1fv.cold@@LIB_1.0              | f() [clone .cold]@@LIB_1.0
            _ZL5table.0                      | table [clone .0]
            _Z7größev                        | größe()
            _Z1fITk5SmalliEvT_               | void f<int>(int)
            _Z1fITnDaLi1EEvv                 | void f<1>()
            _Z1fIiEvT_Q5SmallIT_E            | void f<int>(int) requires Small<int>
            _Z1fIiQ1AIT_EEvT_Q1BIS1_E        | void f<int>(int) requires B<int> requires A<int>
            _ZN1AIiE1fIfEEvT_Q4LikeIS2_TL0__E | void A<int>::f<float>(float) requires Like<T, float>
            _ZN1AIiE1fIfQ4LikeIT_TL0__EEEvS2_ | void A<int>::f<float>(float) requires Like<T, float>
            _ZN1AIZ1gvEUlT_E_E1fEvQ1CIS0_E   | A<g()::{lambda(auto:1)#1}>::f() requires C<T>
            _Z1fILi1EJicEEvDyT0_T_           | void f<1, int, char>((int, char)[1])
            _Z1fIJLi4ELi5EEEv1AIXsyT_Lm1EEE  | void f<4, 5>(A<(4, 5)[1ul]>)
            _ZNH1A3runERS_i                  | A::run(this A&, int)
            _ZN1AC1B2v2IiEET_                | A::A[abi:v2]<int>(int)
            _ZN1Acv1BIT_EIiEEv               | A::operator B<int><int>()
            _ZN1a17h0123456789abcdefEv       | a::h0123456789abcdef()
            """)
    void readsCxxNamesThatCxxfiltDoesNot(String mangled, String expected) {
        assertThat(Demangler.demangle(mangled)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            _RINvC1a1fKRe616263_E                     | a::f::<"abc">
            _RINvC1a1fKRe220ac3a9_E                   | a::f::<"\\"\\n\\u{e9}">
            _RINvC1a1fKRh7b_E                         | a::f::<{&123}>
            _RINvC1a1fKAh1_h2_EE                      | a::f::<{[1, 2]}>
            _RINvC1a1fKTb1_EE                         | a::f::<{(true,)}>
            _RINvC1a1fKVNtC1a4NoneUE                  | a::f::<{a::None}>
            _RINvC1a1fKVNtC1a4SomeTj0_EE              | a::f::<{a::Some(0)}>
            _RINvC1a1fKVNtC1a1PS1xan1_1ypEE           | a::f::<{a::P { x: -1, y: _ }}>
            _RINvC1a1fKo10000000000000000_E           | a::f::<0x10000000000000000>
            _RINvC1a1fWmRm1_mff_E                     | a::f::<u32 is 1..=255>
            _RINvC1a1fWaORan3_a5_Ra7_a9_EE            | 'a::f::<i8 is -3..=5 | 7..=9>'
            _RINvC1a1fWPhuE                           | a::f::<*const u8 is !null>
            _RNvC1a1f.llvm.1@plt                      | a::f@plt
            _ZN1a7b$XX$$C17h0123456789abcdefE         | a::b$XX$$C
            _ZN1a1f17h0123456789abcdefE.cold.1        | a::f
            """)
    void readsRustConstantsAndSuffixes(String mangled, String expected) {
        assertThat(Demangler.demangle(mangled)).isEqualTo(expected);
    }

    @Test
    void decodesLegacyRustNamesInLlvmsSpellingToo() {
        assertThat(Samples.demangle(new Demangler(Spelling.LLVM), "_ZN10_$LT$T$GT$1f17h0123456789abcdefE.llvm.7"))
                .isEqualTo("<T>::f (.llvm.7)");
    }

    @Test
    void threadsMayShareTheStaticMethod() {
        assertThat(IntStream.range(0, 100_000)
                        .parallel()
                        .filter(i -> !Demangler.demangle("_Z1fILi" + i + "EEvv").equals("void f<" + i + ">()")))
                .isEmpty();
    }

    @Test
    void namesAllProtocolsOfAnObjectiveCType() {
        assertThat(Samples.demangle(new Demangler(Spelling.LLVM), "_Z1fPU13objcproto1A1B11objc_object"))
                .isEqualTo("f(id<A, B>)");
    }
}

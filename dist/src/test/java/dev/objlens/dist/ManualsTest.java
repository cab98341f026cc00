package dev.objlens.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The generated manual pages and completion scripts, as the programs that read them see them. */
class ManualsTest {
    /** Types a line into an interactive zsh, presses Tab, and prints the line as it then stands. */
    private static final String TYPE_INTO_ZSH = """
            zmodload zsh/zpty
            zpty shell zsh -f -i
            zpty -w shell "fpath=($1 \\$fpath); autoload compinit; compinit -u -D; objlens() { print -r -- LINE: \\$* :END }"
            zpty -w shell "objlens $2"$'\\t'
            zpty -r shell seen '*LINE: [a-z-]* :END*'
            print -r -- ${${seen##*LINE: }%% :END*}
            """;

    @TempDir
    static Path share;

    @BeforeAll
    static void generate() throws IOException {
        Manuals.main(new String[] {share.toString()});
    }

    @Test
    void readsEachWayOfListingAnOption() {
        HelpPage page = HelpPage.parse("tool", "", """
                Usage: objlens tool show FILE
                       objlens tool --list
                  -e, --exe FILE          the binary,
                                          or its debug file
                  -C, --demangle[=STYLE]  takes no separate value
                      --dyn-symbols, --dt  two long names
                  --[no-]color            two flags
                  --format FORMAT         top (the default), folded or pprof
                Values:     rbx           a register
                            -4096         a constant

                Examples:
                  objlens tool show -e  a.out
                """);
        assertThat(page.options())
                .map(option -> option.flags() + " " + option.value() + " " + option.choices())
                .containsExactly(
                        "[-e, --exe] FILE []",
                        "[-C, --demangle]  []",
                        "[--dyn-symbols, --dt]  []",
                        "[--color, --no-color]  []",
                        "[--format] FORMAT [top, folded, pprof]",
                        "[--help]  []");
        assertThat(page.options().getFirst().meaning()).isEqualTo("the binary, or its debug file");
        assertThat(page.subcommands()).containsExactly("show");
        assertThat(page.examples()).containsExactly("objlens tool show -e  a.out");
    }

    @ParameterizedTest
    @CsvSource({
        "addr, addr2line",
        "addr2line --inl, --inlines",
        "build-id ver, verify",
        "demangle --spelling l, llvm",
        "demangle --spelling = l, llvm",
        "readobj --needed, --needed-libs",
        "build-id show ver, ''"
    })
    void bashCompletes(String typed, String offered) {
        String script = ". \"$0\"; COMP_WORDS=(objlens $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _objlens;"
                + " printf %s \"${COMPREPLY[*]}\"";
        Path completion = share.resolve("bash-completion/completions/objlens");
        assertThat(Run.process(Peers.tool("bash"), "-c", script, completion, typed))
                .isEqualTo(new Run(0, offered, ""));
    }

    @ParameterizedTest
    @CsvSource({"stackm, stackmap", "build-id ver, build-id verify", "demangle --spelling=l, demangle --spelling=llvm"})
    void zshCompletes(String typed, String completed) {
        Run run =
                Run.process(Peers.tool("zsh"), "-fc", TYPE_INTO_ZSH, "zsh", share.resolve("zsh/site-functions"), typed);
        assertThat(run.succeeded()).isEqualTo(completed + "\n");
    }

    @Test
    void aManualPageHoldsEveryWordOfTheHelp() throws IOException {
        List<Path> pages;
        try (Stream<Path> files = Files.list(share.resolve("man/man1"))) {
            pages = files.filter(page -> !page.endsWith("objlens.1")).toList();
        }
        assertThat(pages).contains(share.resolve("man/man1/objlens-addr2line.1"));
        for (Path page : pages) {
            String command = page.getFileName().toString().replaceAll("^objlens-|\\.1$", "");
            String shown = Run.process(Peers.tool("mandoc"), "-Tascii", "-Werror", page)
                    .succeeded()
                    .replaceAll(".\b", "");
            String help = Manuals.help(command, "--help").replaceAll("Usage:|Examples?:", "");
            assertThat(shown.split("\\s+", -1))
                    .as(command)
                    .contains(help.strip().split("\\s+", -1));
        }
    }
}

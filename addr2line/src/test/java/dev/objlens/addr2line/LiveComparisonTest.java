package dev.objlens.addr2line;

import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles a program with the installed compilers, and compares every third instruction with llvm-symbolizer. */
class LiveComparisonTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "g++ -O2 -g -flto",
                "g++ -O1 -gdwarf-4 -fdebug-types-section -ffunction-sections -Wl,--gc-sections",
                "clang++ -O2 -gline-tables-only -fuse-ld=lld",
                "clang++ -O2 -g -fbasic-block-sections=all -mllvm -minimize-addr-in-v5=Form -fuse-ld=lld"
            })
    void agreesWithLlvmSymbolizer(String commandLine, @TempDir Path folder) {
        Path program = folder.resolve("words");
        List<Object> compile = new ArrayList<>(List.of(commandLine.split(" ", -1)));
        compile.set(0, Peers.tool(compile.getFirst().toString()));
        compile.addAll(List.of("-std=c++17", Fixtures.path("symbolize/src/words.cpp"), "-o", program));
        Run.process(compile.toArray()).succeeded();

        String addresses = Run.process(Peers.tool("llvm-objdump"), "-d", "-j", ".text", "--no-show-raw-insn", program)
                .succeeded()
                .lines()
                .filter(line -> line.matches(" +[0-9a-f]+:.*"))
                .map(line -> Long.parseLong(line.substring(0, line.indexOf(':')).strip(), 16))
                .filter(address -> address % 3 == 0)
                .map(address -> "0x" + Long.toHexString(address))
                .collect(Collectors.joining("\n"));
        ProcessBuilder expect = new ProcessBuilder(
                Peers.tool("python3"), Fixtures.path("symbolize/expect").toString(), program.toString());
        try (Symbolizer symbolizer = Symbolizer.open(program)) {
            Agreement.assertAgrees(
                    symbolizer, Case.parse(Run.process(expect, addresses).succeeded()), false);
        }
    }
}

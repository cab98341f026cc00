package dev.objlens.stackmap;

import static dev.objlens.stackmap.Cases.special;
import static dev.objlens.stackmap.Cases.stackmap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.JsonTree;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StackMapCommandTest {
    /** The numbers are those of exe.readobj; the names, and what each location is, those of special.ll. */
    @Test
    void readableView() {
        assertThat(stackmap("--statepoints", special("exe")).succeeded()).isEqualTo(special("exe") + """
                : table 1 of 1 at offset 0x0: 3 functions, 4 records

                replaceable at 0x201340, frame of 8 bytes
                  0x201344 +0x4 id 1
                    0: rdi (8 bytes)
                    1: -1
                    2: -4294967296
                  0x201344 +0x4 id 18446744073709551614

                gc::walk(void*) at 0x201350, frame of 24 bytes
                  0x20136b +0x1b id 3, statepoint, calling convention 8 (fast)
                    deopt 0: -7
                    base [rsp+8] (8 bytes), derived [rsp+0] (8 bytes)
                    alloca rsp+16

                vector at 0x201380, frame of 24 bytes
                  0x20138a +0xa id 4, statepoint, calling convention 0 (C)
                    base [rsp+0] (16 bytes), derived [rsp+0] (16 bytes)
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "elf.o",
                "sections.o",
                "exe",
                "bfd-pie",
                "rel.so",
                "android.so",
                "macho.o",
                "chained.dylib",
                "opcodes.dylib",
                "flat.dylib",
                "coff.obj",
                "bigobj.obj"
            })
    void namesAndAddressesAreThoseOfLlvmNm(String name) throws IOException {
        List<String> symbols = Files.readAllLines(special(name + ".nm"));
        List<JsonTree> functions = Cases.functions(special(name));
        assertThat(functions)
                .extracting(function -> function.text("symbol"))
                .containsExactly("replaceable", "_ZN2gc4walkEPv", "vector");
        for (JsonTree function : functions) {
            String address = function.text("address").substring(2);
            String symbol = "(_|\\.weak\\.)?" + function.text("symbol") + "(\\.default.*)?";
            assertThat(symbols).anyMatch(line -> line.matches("0*" + address + " . " + symbol));
        }
        stackmap("--check", special(name)).succeeded();
    }

    @Test
    void statepointsLieAfterTheCallsThatLlvmObjdumpShows() throws IOException {
        List<String> code = Files.readAllLines(special("exe.objdump"));
        List<String> ids = IntStream.range(1, code.size())
                .filter(line -> code.get(line - 1).contains("callq"))
                .mapToObj(line -> code.get(line).replaceAll(":.*", ""))
                .flatMap(address -> ids("--address", address).stream())
                .toList();
        assertThat(ids).containsExactly("3", "4");
    }

    @ParameterizedTest
    @CsvSource({
        "powerpc64.o, r3, f1",
        "powerpc64le.o, r3, f1",
        "riscv64.o, a0, fa0",
        "s390x.o, r2, f0",
        "aarch64.o, x0, v0"
    })
    void argumentsAreInTheRegistersThatTheAbiNames(String file, String integer, String floating) {
        JsonTree function = Cases.functions(special(file)).getFirst();
        assertThat(function.text("name")).isEqualTo("arguments");
        assertThat(function.get("records").get(0).items("locations"))
                .extracting(location -> location.text("register"))
                .containsExactly(integer, floating);
    }

    @Test
    void anObjectsAddressesNameTheirSection() {
        assertThat(stackmap(special("sections.o")).succeeded()).contains("\nvector at 0x0 in .text.vector, frame");
    }

    @Test
    void withoutSymbolsThereAreAddressesAndNoNeighboursName() {
        assertThat(stackmap(special("stripped")).succeeded()).contains("\n?? at 0x201350, frame");
        assertThat(Cases.functions(special("exports.dll")))
                .extracting(function -> function.text("name"))
                .containsExactly("null", "null", "vector");
    }

    @Test
    void archivesAndUniversalFilesAreWalked() {
        JsonTree files =
                JsonTree.parse(stackmap("--json", special("members.a"), special("universal"), special("exports.lib"))
                        .succeeded());
        assertThat(files.items())
                .filteredOn(file -> !file.items("tables").isEmpty())
                .extracting(file -> file.text("file").replaceAll(".*/", ""))
                .containsExactly(
                        "members.a(elf.o)", "members.a(sections.o)", "universal (x86_64)", "universal (arm64)");
    }

    @Test
    void filters() {
        for (String name : List.of("_ZN2gc4walkEPv", "__ZN2gc4walkEPv", "gc::walk(void*)", " gc::walk", "other_name")) {
            assertThat(ids("--function", name)).as(name).containsExactly("3");
        }
        assertThat(ids("--id", "4", "--id=0X3")).containsExactly("3", "4");
        assertThat(ids("--id=-2")).isEqualTo(ids("--id=18446744073709551614")).containsExactly("18446744073709551614");
        assertThat(ids("--address", "0x201344")).hasSize(2);
        assertThat(ids("--address", "20136B", "--function", "vector")).isEmpty();
        assertThat(stackmap("--id=99", special("exe"))).isEqualTo(new Run(0, "", "objlens: no record matches\n"));
    }

    @Test
    void wrongUsage() {
        assertThat(stackmap().status()).isEqualTo(2);
        assertThat(stackmap("--check", "--id=1", special("exe")).status()).isEqualTo(2);
        assertThat(stackmap("--id=one", special("exe")).err()).contains("--id takes a number of 64 bits, not 'one'");
    }

    @Test
    void anUnreadableFileCostsOnlyItself() {
        Run run = stackmap("--json", "missing", special("exe.nm"), special("exe"));
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("missing: no such file", "exe.nm: file format not recognized");
        assertThat(JsonTree.parse(run.out()).items()).hasSize(1);
    }

    private static List<String> ids(String... filters) {
        Object[] arguments = Stream.concat(Stream.of(filters), Stream.of("--json", special("exe")))
                .toArray();
        return JsonTree.parse(stackmap(arguments).succeeded()).get(0).get("tables").get(0).items("functions").stream()
                .flatMap(function -> function.items("records").stream())
                .map(record -> record.text("id"))
                .toList();
    }
}

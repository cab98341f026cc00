package dev.objlens.dist.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.common.object.ObjectFile;
import dev.objlens.stackmap.RecordCursor;
import dev.objlens.stackmap.RecordFinder;
import dev.objlens.stackmap.StackMapFunction;
import dev.objlens.stackmap.StackMapTable;
import dev.objlens.stackmap.StackMaps;
import dev.objlens.testdata.JsonTree;
import java.io.IOException;
import java.util.List;

/** Stack map sections, with the relocations and symbols that place their functions, through every view. */
final class StackMapTarget extends FuzzTarget {
    @Override
    List<byte[]> seeds() throws IOException {
        return fixtures(
                "stackmaps/special/elf.o",
                "stackmaps/special/rel.so",
                "stackmaps/special/android.so",
                "stackmaps/special/riscv64.o",
                "stackmaps/special/powerpc64.o",
                "stackmaps/special/macho.o",
                "stackmaps/special/chained.dylib",
                "stackmaps/special/coff.obj",
                "stackmaps/special/exports.dll",
                "stackmaps/generated/aarch64_be-elf/partial.o");
    }

    @Override
    void run(Trial trial) throws IOException {
        trial.command("stackmap", "--statepoints", trial.file());
        trial.command("stackmap", "--check", trial.file());
        trial.command("readobj", "--stackmap", trial.file());
        trial.command("stackmap", "--function=gc::walk", "--id=3", trial.file());
        String json = trial.command("stackmap", "--json", "--statepoints", trial.file())
                .out();
        // A trial keeps only the start of a long output.
        if (json.length() < 1 << 19) {
            JsonTree.parse(json);
        }
        findEachRecord(StackMaps.salvage(ObjectFile.parse(trial.bytes())));
    }

    @Override
    int quickRounds() {
        return 100;
    }

    private static void findEachRecord(StackMaps maps) {
        RecordFinder finder = maps.finder();
        for (StackMapTable table : maps.tables()) {
            for (int index = 0; index < table.functionCount(); index++) {
                StackMapFunction function = table.function(index);
                RecordCursor record = table.records(function.firstRecord(), function.recordCount());
                while (function.address() != StackMapFunction.UNKNOWN && record.next()) {
                    boolean found = finder.find(function.address() + record.instructionOffset());
                    while (found && finder.id() != record.id()) {
                        found = finder.findNext();
                    }
                    assertThat(found).as("the record is found at its address").isTrue();
                }
            }
        }
    }
}

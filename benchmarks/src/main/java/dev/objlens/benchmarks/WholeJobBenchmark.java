package dev.objlens.benchmarks;

import dev.objlens.addr2line.Lookup;
import dev.objlens.addr2line.Symbolizer;
import dev.objlens.addr2line.SymbolizerOptions;
import dev.objlens.codeview.CodeViewTypes;
import dev.objlens.codeview.MergeSummary;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.readobj.buildid.Verdict;
import dev.objlens.readobj.buildid.Verifier;
import dev.objlens.readobj.relocs.OverflowAnalysis;
import dev.objlens.readobj.relocs.OverflowReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Jobs from opening a file to closing it, which a command would start a JVM for. */
@State(Scope.Thread)
public class WholeJobBenchmark {
    @Param({})
    public String file = "";

    /** Where a merge writes. */
    @State(Scope.Thread)
    public static class Output {
        @Param({})
        public String output = "";
    }

    @Benchmark
    public void symbolize(AddressList addresses, Blackhole sink) {
        try (Symbolizer symbolizer =
                Symbolizer.open(Path.of(file), SymbolizerOptions.standard().withoutIndex())) {
            for (Lookup lookup : symbolizer.lookup(addresses.all())) {
                if (lookup instanceof Lookup.Found found) {
                    found.frames().forEach(frame -> sink.consume(frame.demangledFunction()));
                }
            }
        }
    }

    @Benchmark
    public void verify() {
        Verdict verdict = Verifier.standard().verify(Path.of(file)).getFirst().verdict();
        if (!(verdict instanceof Verdict.Verified)) {
            throw new IllegalStateException(file + " is " + verdict);
        }
    }

    @Benchmark
    public OverflowReport overflows() {
        OverflowAnalysis analysis = new OverflowAnalysis(null, 3);
        analysis.add(Path.of(file));
        return analysis.report();
    }

    /** The file lists the objects, one on each line. */
    @Benchmark
    public MergeSummary merge(Output pdb) throws IOException {
        List<Path> objects =
                Files.readAllLines(Path.of(file)).stream().map(Path::of).toList();
        Files.deleteIfExists(Path.of(pdb.output));
        try (Lifetime lifetime = new Lifetime()) {
            return CodeViewTypes.open(objects, lifetime).merge(Path.of(pdb.output));
        }
    }
}

package dev.objlens.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.flatten;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.sum;

import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.object.ObjectFile;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The steps of spark/benchmark. Each is a Spark application of its own, so that no run finds anything cached. */
public final class FleetBenchmark {
    /** A build's samples come from one place for every so many bytes of its code. */
    private static final int BYTES_PER_PLACE = 32;

    private static final int STACK_DEPTH = 20;
    private static final int FILES = 8;

    private record Code(String build, long start, long size) implements Serializable {}

    private FleetBenchmark() {}

    /** Takes a step, the work folder, and then the step's own arguments. */
    public static void main(String[] arguments) throws IOException {
        String step = arguments[0];
        Path work = Path.of(arguments[1]);
        String store = work.resolve("store").toString();
        String indexes = work.resolve("indexes").toString();
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            switch (step) {
                case "generate" ->
                    generate(
                            spark,
                            work,
                            Long.parseLong(arguments[2]),
                            Arrays.asList(arguments).subList(3, arguments.length));
                case "index" -> {
                    long start = System.nanoTime();
                    int files = FleetIndexer.index(spark, store, indexes).size();
                    System.out.printf("index: %.1f s, %d files%n", (System.nanoTime() - start) / 1e9, files);
                }
                case "debug-files", "indexes", "stacks" -> {
                    var sources = step.equals("indexes") ? SymbolSources.of(indexes, store) : SymbolSources.of(store);
                    var symbolizer =
                            new FleetSymbolizer(spark, sources, AddressForm.LINK_ADDRESS, ReturnAddresses.NONE);
                    time(spark, work, step, rows -> symbolizer.addFrames(rows, "build_id", "address"));
                    System.out.println("  builds opened: " + symbolizer.buildsOpened() + ", with problems: "
                            + symbolizer.problems().size());
                }
                case "llvm-every-row" -> time(spark, work, step, everyRow(new LlvmPipeLookup(arguments[2], store)));
                case "llvm-same-plan" -> time(spark, work, step, withPlan(new LlvmPipeLookup(arguments[2], store)));
                case "no-lookup" ->
                    time(
                            spark,
                            work,
                            step,
                            withPlan((_, addresses) ->
                                    Collections.nCopies(addresses.length, Answer.without(Unresolved.MISSING_BUILD))));
                default -> throw new IllegalArgumentException(step);
            }
        }
    }

    private static UnaryOperator<Dataset<Row>> withPlan(BatchLookup lookup) {
        LookupPlan plan = new LookupPlan(lookup, ReturnAddresses.NONE, FleetSymbolizer.SHARD_SIZE);
        return rows -> plan.addAnswers(rows, "build_id", "address", FleetSymbolizer.OUTPUT_COLUMN);
    }

    private static UnaryOperator<Dataset<Row>> everyRow(LlvmPipeLookup peer) {
        MapPartitionsFunction<Row, Row> pipe = peer::answerEveryRow;
        return rows ->
                rows.mapPartitions(pipe, Encoders.row(rows.schema().add(FleetSymbolizer.OUTPUT_COLUMN, Answer.TYPE)));
    }

    private static void time(SparkSession spark, Path work, String title, UnaryOperator<Dataset<Row>> job) {
        boolean stacks = title.equals("stacks");
        Dataset<Row> samples =
                spark.read().parquet(work.resolve(stacks ? "stacks" : "samples").toString());
        String output = work.resolve("output").toString();
        long start = System.nanoTime();
        job.apply(samples).write().mode("overwrite").parquet(output);
        double seconds = (System.nanoTime() - start) / 1e9;
        Dataset<Row> written = spark.read().parquet(output);
        Column lines = stacks ? flatten(col("symbols.frames")) : col("symbols.frames.line");
        long frames = written.agg(sum(size(lines))).first().getLong(0);
        System.out.printf(
                "%s: %.1f s, %,d rows, %,d frames with the inlined ones%n", title, seconds, written.count(), frames);
    }

    /** Links the debug files into a store, and writes samples. A build's share of them is its share of all code. */
    private static void generate(SparkSession spark, Path work, long count, List<String> folders) throws IOException {
        TreeMap<Long, Code> byFirstPlace = new TreeMap<>();
        long places = 0;
        for (String folder : folders) {
            try (Stream<Path> files = Files.walk(Path.of(folder))) {
                for (Path file : files.filter(path -> path.toString().endsWith(".debug"))
                        .sorted()
                        .toList()) {
                    Code code = addToStore(file, work.resolve("store"));
                    if (code != null) {
                        byFirstPlace.put(places, code);
                        places += Math.ceilDiv(code.size, BYTES_PER_PLACE);
                    }
                }
            }
        }
        long allPlaces = places;
        MapFunction<Long, Row> sample = n -> sample(n, byFirstPlace, allPlaces);
        String path = work.resolve("samples").toString();
        write(spark.range(0, count, 1, FILES), sample, "n long, build_id string, address long", path);
        MapFunction<Long, Row> stack = n -> {
            List<Row> frames = LongStream.range(n * STACK_DEPTH, (n + 1) * STACK_DEPTH)
                    .mapToObj(frame -> sample(frame, byFirstPlace, allPlaces))
                    .toList();
            return RowFactory.create(
                    n,
                    frames.stream().map(frame -> frame.get(1)).toArray(),
                    frames.stream().map(frame -> frame.get(2)).toArray());
        };
        write(
                spark.range(0, count / STACK_DEPTH, 1, FILES),
                stack,
                "n long, build_id array<string>, address array<long>",
                work.resolve("stacks").toString());
        long distinct = spark.read()
                .parquet(path)
                .select("build_id", "address")
                .distinct()
                .count();
        System.out.printf("%,d samples at %,d distinct addresses in %d builds%n", count, distinct, byFirstPlace.size());
    }

    private static Row sample(long n, NavigableMap<Long, Code> byFirstPlace, long allPlaces) {
        SplittableRandom random = new SplittableRandom(n);
        Code code = byFirstPlace.floorEntry(random.nextLong(allPlaces)).getValue();
        // The fourth power makes a few places hot, and the remainder spreads those over the code.
        long ownPlaces = Math.ceilDiv(code.size, BYTES_PER_PLACE);
        long rank = (long) (Math.pow(random.nextDouble(), 4) * ownPlaces);
        return RowFactory.create(n, code.build, code.start + rank * 1_000_003 % ownPlaces * BYTES_PER_PLACE);
    }

    private static void write(Dataset<Long> numbers, MapFunction<Long, Row> row, String schema, String path) {
        numbers.map(row, Encoders.row(StructType.fromDDL(schema)))
                .write()
                .mode("overwrite")
                .parquet(path);
    }

    /** Returns null for a file without code, such as a dwz file, and for a second file of one build. */
    private static Code addToStore(Path file, Path store) throws IOException {
        try (Lifetime lifetime = new Lifetime()) {
            ObjectFile object = ObjectFile.open(file, lifetime);
            Path link =
                    object.buildId() == null ? null : store.resolve(RemoteStore.treePath(object.buildId()) + ".debug");
            if (link == null || Files.exists(link)) {
                return null;
            }
            Files.createDirectories(link.getParent());
            Files.createSymbolicLink(link, file.toRealPath());
            return object.sections().stream()
                    .filter(section -> section.name().equals(".text") && section.size() > 0)
                    .map(text -> new Code(object.buildId().hex(), text.address(), text.size()))
                    .findFirst()
                    .orElse(null);
        }
    }
}

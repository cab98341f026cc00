package dev.objlens.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.net.httpserver.HttpServer;
import dev.objlens.addr2line.cli.Addr2lineCommand;
import dev.objlens.cli.Console;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.bytes.Resources;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.object.Section;
import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs on a cluster of two executor processes, which listens on loopback only. */
class FleetSymbolizerTest {
    private static final String MISSING = "00112233445566778899aabbccddeeff00112233";
    private static final String DAMAGED = "ff112233445566778899aabbccddeeff00112233";
    private static final String ADDRESSES = "n long, build_id string, address long";

    @TempDir
    static Path folder;

    private static SparkSession spark;
    private static Path store;
    private static final List<Path> PROGRAMS = new ArrayList<>();

    @BeforeAll
    static void start() throws IOException {
        Path target = Path.of(System.getenv("SPARK_HOME")).getParent();
        spark = SparkSession.builder()
                .master("local-cluster[2,1,1024]")
                .config("spark.ui.enabled", false)
                .config("spark.sql.shuffle.partitions", 4)
                .config(
                        "spark.executor.extraClassPath",
                        target.resolve("objlens-spark.jar") + File.pathSeparator + target.resolve("test-classes"))
                .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .config("spark.hadoop.fs.flaky.impl", FlakyFileSystem.class.getName())
                .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .config("spark.shuffle.io.maxRetries", 0)
                .getOrCreate();
        store = Files.createDirectory(folder.resolve("store"));
        // Each build has another layout in the store; the third has zstd sections, and the last went through dwz.
        for (String name : List.of(
                "symbolize/cases/dwarf5-clang/prog",
                "symbolize/cases/dwarf2/prog",
                "symbolize/cases/zstd/prog",
                "debugfile/dwz")) {
            PROGRAMS.add(Fixtures.path(name));
        }
        place(PROGRAMS.get(0), store, RemoteStore.treePath(idOf(PROGRAMS.get(0))) + ".debug");
        place(PROGRAMS.get(1), store, idOf(PROGRAMS.get(1)) + "/debuginfo");
        place(PROGRAMS.get(2), store, idOf(PROGRAMS.get(2)) + ".debug");
        place(PROGRAMS.get(3), store, idOf(PROGRAMS.get(3)) + ".debug");
        Path supplement = Fixtures.path("debugfile/dwz.common");
        place(supplement, store, idOf(supplement) + ".debug");
        Files.write(store.resolve(DAMAGED + ".debug"), Arrays.copyOf(Files.readAllBytes(PROGRAMS.getFirst()), 300));
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    @Test
    void everyRowGetsTheCommandsAnswerOrItsReason() {
        FleetSymbolizer symbolizer = symbolizer(SymbolSources.of(store.toString()), AddressForm.LINK_ADDRESS);
        Map<Long, String> expected = new TreeMap<>();
        List<Row> rows = samples(expected);
        for (String build : Arrays.asList(MISSING, DAMAGED, "../store", null)) {
            expected.put(
                    (long) rows.size(),
                    MISSING.equals(build)
                            ? "MISSING_BUILD"
                            : DAMAGED.equals(build) ? "DAMAGED_BUILD" : "INVALID_INPUT");
            rows.add(RowFactory.create((long) rows.size(), build, 0x1000L));
        }
        Dataset<Row> result = symbolizer.addFrames(dataset(rows, ADDRESSES), "build_id", "address");
        assertThat(result.columns()).containsExactly("n", "build_id", "address", "symbols");
        assertThat(answers(result)).isEqualTo(expected);
        assertThat(symbolizer.problems())
                .extracting(BuildProblem::buildId, BuildProblem::reason)
                .containsExactly(tuple(MISSING, Unresolved.MISSING_BUILD), tuple(DAMAGED, Unresolved.DAMAGED_BUILD));
        assertThat(symbolizer.buildsOpened()).isLessThanOrEqualTo(PROGRAMS.size());
    }

    @Test
    void theRowsAreTheSameAfterAnExecutorIsKilled() {
        Map<Long, String> expected = new TreeMap<>();
        Dataset<Row> result = symbolizer(SymbolSources.of(store.toString()), AddressForm.LINK_ADDRESS)
                .addFrames(dataset(samples(expected), ADDRESSES), "build_id", "address");
        String marker = folder.resolve("killed").toString();
        UDF1<Long, Long> killOnce = n -> {
            if (new File(marker).createNewFile()) {
                Runtime.getRuntime().halt(137);
            }
            return n;
        };
        // The first row comes when all replies lie in shuffle files, which are lost with their executor.
        Column killing = udf(killOnce, DataTypes.LongType).asNondeterministic().apply(col("n"));
        assertThat(answers(result.withColumn("n", killing))).isEqualTo(expected);
        assertThat(Path.of(marker)).exists();
    }

    @Test
    void eachDistinctAddressIsLookedUpOnceAndOnlyAHotBuildIsSplit() {
        CollectionAccumulator<String> asked = spark.sparkContext().collectionAccumulator();
        BatchLookup counting = (build, addresses) -> {
            for (long address : addresses) {
                asked.add(build + " " + TaskContext.getPartitionId() + " " + address);
            }
            return Collections.nCopies(addresses.length, Answer.without(Unresolved.MISSING_BUILD));
        };
        // All three partitions ask for the same addresses: 50 of a cold build and 950 of a hot one, 64 KiB apart.
        Dataset<Row> input = spark.range(0, 6000, 1, 3)
                .selectExpr("id", "if(id % 1000 < 50, 'cold', 'hot') as build", "id % 1000 * 65536 as address");
        List<Row> rows = new LookupPlan(counting, ReturnAddresses.NONE, 300)
                .addAnswers(input, "build", "address", "symbols")
                .collectAsList();
        assertThat(rows).map(row -> row.getLong(0)).isSorted().hasSize(6000);
        assertThat(asked.value()).hasSize(1000);
        assertThat(asked.value().stream()
                        .map(text -> text.substring(0, text.lastIndexOf(' ')))
                        .distinct())
                .map(buildAndTask -> buildAndTask.substring(0, 3))
                .containsExactlyInAnyOrder("col", "hot", "hot", "hot", "hot");
    }

    @Test
    void aBuildThatManyPartitionsAskForIsSplitThoughItHasFewAddresses() {
        long[] few = LongStream.range(0, 100).toArray();
        assertThat(Shard.counts(
                        Collections.nCopies(10, new Request(0, "libc", few)).iterator(), 1000))
                .containsEntry("libc", 1);
        assertThat(Shard.counts(
                        Collections.nCopies(1000, new Request(0, "libc", few)).iterator(), 1000))
                .containsEntry("libc", 3);
    }

    @Test
    void aBuildOverTheDiskLimitIsOpenedOnceForAllItsRequests() {
        Path program = PROGRAMS.getFirst();
        List<Row> rows = codeOf(program).stream()
                .map(address -> RowFactory.create(address, idOf(program).hex(), address))
                .toList();
        FleetSymbolizer symbolizer =
                symbolizer(SymbolSources.of(store.toString()).withDiskLimit(0), AddressForm.LINK_ADDRESS);
        assertThat(answers(symbolizer.addFrames(dataset(rows, ADDRESSES), "build_id", "address")))
                .hasSameSizeAs(rows);
        assertThat(symbolizer.buildsOpened()).isOne();
    }

    @Test
    void aCopyThatTheExecutorCannotReadFailsTheTaskAndIsNotKept() throws IOException {
        ExecutorBuilds builds = new ExecutorBuilds(1 << 30, Resources.shared());
        LocalBuild build = builds.acquire(idOf(PROGRAMS.getFirst()));
        assertThat(build.fetch(new RemoteStore(SymbolSources.of(store.toString()), new Configuration())))
                .isTrue();
        build.noteDamage(new InputException(build.folder().resolve("debug-data"), new IOException("I/O error")));
        assertThatThrownBy(build::requireReadable).hasMessageContaining("I/O error");
        builds.release(build.id());
        assertThat(build.folder()).doesNotExist();
    }

    @Test
    void addressesOfOtherTypesKeepTheirValueOrAreInvalid() {
        Map<String, Long> values = new LinkedHashMap<>();
        values.put("cast(-16 as int)", 0xffff_fff0L);
        values.put("cast(-16 as short)", 0xfff0L);
        values.put("18446744073709551600BD", -16L);
        values.put("18446744073709555744BD", null);
        values.forEach((expression, expected) -> {
            Dataset<Row> input = spark.sql("select " + expression + " as address");
            Column address = InputColumns.addresses(
                    col("address"), input.schema().fields()[0].dataType());
            assertThat(input.select(address).first().get(0)).as(expression).isEqualTo(expected);
        });
    }

    @Test
    void anInputThatChangesBetweenReadsOrIsEmptyGetsItsAnswers() {
        Path program = PROGRAMS.getFirst();
        Section text = textOf(program);
        long start = text.address();
        long size = text.size();
        UDF1<Long, Long> anywhere = _ -> start + ThreadLocalRandom.current().nextLong(size);
        Dataset<Row> input = spark.range(0, 20, 1, 2)
                .withColumn("build_id", lit(idOf(program).hex()))
                .withColumn("address", udf(anywhere, DataTypes.LongType).apply(col("id")));
        FleetSymbolizer symbolizer = symbolizer(SymbolSources.of(store.toString()), AddressForm.LINK_ADDRESS);
        assertThat(symbolizer.addFrames(input, "build_id", "address").collectAsList())
                .hasSize(20)
                .allSatisfy(row -> assertThat(text(row.getStruct(3))).isEqualTo(command(program, row.getLong(2))));
        assertThat(symbolizer.addFrames(input.limit(0), "build_id", "address").count())
                .isZero();
    }

    @Test
    void stacksKeepTheirOrderAndCallersAreLookedUpLessOne() {
        Path program = PROGRAMS.getFirst();
        List<Long> code = codeOf(program);
        List<String> hex =
                code.stream().map(address -> "0x" + Long.toHexString(address)).toList();
        byte[][] builds =
                Collections.nCopies(code.size(), idOf(program).toByteArray()).toArray(byte[][]::new);
        List<Row> rows = List.of(
                RowFactory.create(0L, builds, hex.toArray()),
                RowFactory.create(1L, builds, hex.toArray()),
                RowFactory.create(2L, builds, new String[0]),
                RowFactory.create(3L, builds, null),
                RowFactory.create(4L, builds, new String[] {"0xffffffffffffff00", "4096"}));
        // A shard size of 10 splits the build.
        List<Row> result = new FleetSymbolizer(
                        spark,
                        SymbolSources.of(store.toString()),
                        AddressForm.LINK_ADDRESS,
                        ReturnAddresses.CALLERS,
                        10)
                .addFrames(dataset(rows, "n long, builds array<binary>, stack array<string>"), "builds", "stack")
                .orderBy("n")
                .collectAsList();
        List<String> expected = code.stream()
                .map(address -> command(program, address.equals(code.getFirst()) ? address : address - 1))
                .toList();
        assertThat(result)
                .map(row -> row.isNullAt(3)
                        ? null
                        : row.<Row>getList(3).stream()
                                .map(FleetSymbolizerTest::text)
                                .toList())
                .containsExactly(expected, expected, List.of(), null, List.of("??", "INVALID_INPUT"));
    }

    @Test
    void fileOffsetsGoByTheExecutablesSegments() throws IOException {
        Path program = Fixtures.path("cores/ledger");
        BuildId id = idOf(program);
        Path own = Files.createDirectory(folder.resolve("offsets"));
        Run.process(Peers.tool("objcopy"), "--only-keep-debug", program, own.resolve(id + ".debug"))
                .succeeded();
        Section text = textOf(program);
        assertThat(text.address()).isNotEqualTo(text.fileOffset());
        Dataset<Row> input = dataset(
                List.of(RowFactory.create(0L, id.hex(), BigDecimal.valueOf(text.fileOffset() + 4))),
                "n long, build_id string, address decimal(20,0)");
        assertThat(answers(symbolizer(SymbolSources.of(own.toString()), AddressForm.FILE_OFFSET)
                        .addFrames(input, "build_id", "address")))
                .containsEntry(0L, "MISSING_EXECUTABLE");
        Path binaries = Files.createDirectory(folder.resolve("binaries"));
        place(program, binaries, id + "/executable");
        assertThat(answers(symbolizer(SymbolSources.of(own.toString(), binaries.toString()), AddressForm.FILE_OFFSET)
                        .addFrames(input, "build_id", "address")))
                .containsEntry(0L, command(program, text.address() + 4));
    }

    @Test
    void aPassingFailureIsTriedAgainButAServersWrongFileMarksItsRows() throws IOException {
        Path flaky = Files.createDirectory(folder.resolve("flaky"));
        Path stored = PROGRAMS.get(0);
        Path served = PROGRAMS.get(1);
        place(stored, flaky, idOf(stored) + ".debug");
        AtomicInteger failuresLeft = new AtomicInteger(4);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/buildid/" + idOf(served) + "/debuginfo", exchange -> {
            try (exchange) {
                boolean fails = failuresLeft.getAndDecrement() > 0;
                exchange.sendResponseHeaders(fails ? 503 : 200, fails ? -1 : Files.size(served));
                if (!fails) {
                    Files.copy(served, exchange.getResponseBody());
                }
            }
        });
        server.createContext("/buildid/" + DAMAGED + "/debuginfo", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, Files.size(served));
                Files.copy(served, exchange.getResponseBody());
            }
        });
        server.start();
        try {
            long first = textOf(stored).address();
            long second = textOf(served).address();
            List<Row> rows = List.of(
                    RowFactory.create(0L, idOf(stored).hex(), first),
                    RowFactory.create(1L, idOf(served).hex(), second),
                    RowFactory.create(2L, MISSING, 1L),
                    RowFactory.create(3L, DAMAGED, 1L));
            SymbolSources sources = SymbolSources.of("flaky://" + flaky)
                    .withDebuginfod("http://127.0.0.1:" + server.getAddress().getPort());
            assertThat(answers(symbolizer(sources, AddressForm.LINK_ADDRESS)
                            .addFrames(dataset(rows, ADDRESSES), "build_id", "address")))
                    .isEqualTo(Map.of(
                            0L,
                            command(stored, first),
                            1L,
                            command(served, second),
                            2L,
                            "MISSING_BUILD",
                            3L,
                            "DAMAGED_BUILD"));
        } finally {
            server.stop(0);
        }
        assertThat(flaky.resolve(idOf(stored) + ".debug.failed")).exists();
        assertThatThrownBy(() -> symbolizer(SymbolSources.of(flaky + "-unmounted"), AddressForm.LINK_ADDRESS))
                .hasMessageContaining("unmounted");
    }

    @Test
    void indexesGiveTheSameAnswers() throws IOException {
        String indexes = folder.resolve("indexes").toString();
        assertThat(FleetIndexer.index(spark, store.toString(), indexes))
                .map(file -> file.status().name())
                .containsExactlyInAnyOrder("INDEXED", "INDEXED", "INDEXED", "INDEXED", "SKIPPED", "FAILED");
        Map<Long, String> expected = new TreeMap<>();
        Dataset<Row> input = dataset(samples(expected), ADDRESSES);
        assertThat(answers(symbolizer(SymbolSources.of(indexes), AddressForm.LINK_ADDRESS)
                        .addFrames(input, "build_id", "address")))
                .isEqualTo(expected);
    }

    @Test
    void anExecutorKeepsItsCopiesWithinTheDiskLimit() throws IOException {
        List<Path> programs = PROGRAMS.subList(0, 3);
        long limit = Files.size(programs.get(1)) + Files.size(programs.get(2));
        ExecutorBuilds builds = new ExecutorBuilds(limit, Resources.shared());
        RemoteStore remote = new RemoteStore(SymbolSources.of(store.toString()), new Configuration());
        List<Path> copies = new ArrayList<>();
        for (Path program : programs) {
            LocalBuild build = builds.acquire(idOf(program));
            assertThat(build.fetch(remote)).isTrue();
            builds.release(idOf(program));
            copies.add(build.folder());
        }
        assertThat(copies).map(Files::exists).containsExactly(false, true, true);
    }

    private static FleetSymbolizer symbolizer(SymbolSources sources, AddressForm form) {
        return new FleetSymbolizer(spark, sources, form, ReturnAddresses.NONE);
    }

    /** Returns rows for the code of all programs, each address twice, and notes what the command answers for each row. */
    private static List<Row> samples(Map<Long, String> expected) {
        List<Row> rows = new ArrayList<>();
        for (Path program : PROGRAMS) {
            for (long address : codeOf(program)) {
                String answer = command(program, address);
                for (int copy = 0; copy < 2; copy++) {
                    expected.put((long) rows.size(), answer);
                    rows.add(RowFactory.create((long) rows.size(), idOf(program).hex(), address));
                }
            }
        }
        assertThat(expected.values())
                .as("some call is inlined")
                .anyMatch(answer -> answer.lines().count() > 2);
        return rows;
    }

    private static String command(Path program, long address) {
        List<String> arguments = List.of("-fiC", "-e", program.toString(), "0x" + Long.toHexString(address));
        String text = Run.capture(
                        "",
                        (in, out, err) -> new Console(in, out, err, Map.of()).run(new Addr2lineCommand(), arguments))
                .succeeded();
        return text.startsWith("??\n??")
                ? "??"
                : text.replaceAll(" \\(discriminator \\d+\\)", "")
                        .replace(":?\n", ":0\n")
                        .strip();
    }

    /** Spells an answer as addr2line does, or gives the reason if that concerns the whole build. */
    private static String text(Row answer) {
        if (!answer.isNullAt(1)) {
            return List.of("NOT_COVERED", "OUTSIDE_FILE").contains(answer.getString(1)) ? "??" : answer.getString(1);
        }
        return answer.<Row>getList(0).stream()
                .map(frame -> Objects.requireNonNullElse(frame.getString(0), "??") + "\n"
                        + Objects.requireNonNullElse(frame.getString(1), "??") + ":" + frame.getInt(2))
                .collect(Collectors.joining("\n"));
    }

    /** Fails if a row comes out twice. */
    private static Map<Long, String> answers(Dataset<Row> result) {
        return result.collectAsList().stream()
                .collect(Collectors.toMap(row -> row.getLong(0), row -> text(row.getStruct(3))));
    }

    private static Dataset<Row> dataset(List<Row> rows, String schema) {
        return spark.createDataFrame(
                JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(rows, 2),
                StructType.fromDDL(schema));
    }

    private static List<Long> codeOf(Path program) {
        Section text = textOf(program);
        return Stream.iterate(text.address(), address -> address < text.address() + text.size(), address -> address + 7)
                .limit(80)
                .toList();
    }

    private static Section textOf(Path program) {
        return ObjectFile.open(program, Lifetime.automatic()).sections().stream()
                .filter(section -> section.name().equals(".text"))
                .findFirst()
                .orElseThrow();
    }

    private static BuildId idOf(Path program) {
        return ObjectFile.open(program, Lifetime.automatic()).buildId();
    }

    private static void place(Path file, Path root, String name) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.copy(file, root.resolve(name));
    }
}

package dev.objlens.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.LongAccumulator;
import org.apache.spark.util.SerializableConfiguration;

/** Adds functions, files and lines to a data set of build ids and addresses. It is used on the driver. */
public final class FleetSymbolizer {
    /** The name of the column that {@link #addFrames} adds. */
    public static final String OUTPUT_COLUMN = "symbols";

    /** A task of this many lookups takes a few seconds, which is about what decoding a large build once more costs. */
    static final long SHARD_SIZE = 250_000;

    private final CollectionAccumulator<BuildProblem> problems;
    private final LongAccumulator opened;
    private final LookupPlan plan;

    /**
     * Makes a symbolizer. Nothing is fetched yet.
     *
     * @throws UncheckedIOException if one of the folders does not exist
     */
    public FleetSymbolizer(
            SparkSession spark, SymbolSources sources, AddressForm form, ReturnAddresses returnAddresses) {
        this(spark, sources, form, returnAddresses, SHARD_SIZE);
    }

    FleetSymbolizer(
            SparkSession spark,
            SymbolSources sources,
            AddressForm form,
            ReturnAddresses returnAddresses,
            long shardSize) {
        if (sources.folders().isEmpty() && sources.debuginfodUrls().isEmpty()) {
            throw new IllegalArgumentException("name a folder of debug files or a debuginfod server");
        }
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        try {
            new RemoteStore(sources, context.hadoopConfiguration()).requireFolders();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        problems = context.sc().collectionAccumulator();
        opened = context.sc().longAccumulator("objlens: builds opened");
        var hadoop = context.broadcast(new SerializableConfiguration(context.hadoopConfiguration()));
        plan = new LookupPlan(
                new SymbolizerLookup(sources, form, hadoop, problems, opened), returnAddresses, shardSize);
    }

    /**
     * Returns every row once, in its partition and order, with the further column {@value #OUTPUT_COLUMN}. For an address that is a struct of {@code
     * frames} (function, file, line, column, inlined; the innermost first) and, if there are none, a {@code reason}. For an
     * array of addresses it is an array of those.
     *
     * @param buildIdColumn hex strings or bytes; for stacks, one id or an array with an id for each address
     * @param addressColumn integers, or strings with {@code 0x}; or an array of them, the innermost frame's first
     */
    public Dataset<Row> addFrames(Dataset<Row> input, String buildIdColumn, String addressColumn) {
        return plan.addAnswers(input, buildIdColumn, addressColumn, OUTPUT_COLUMN);
    }

    /** Returns the builds that were missing or damaged in the jobs that have run, once each and sorted by id. */
    public List<BuildProblem> problems() {
        Map<String, BuildProblem> byBuild = new TreeMap<>();
        for (BuildProblem problem : problems.value()) {
            byBuild.putIfAbsent(problem.buildId(), problem);
        }
        return List.copyOf(byBuild.values());
    }

    /** Returns how often an executor has opened a build for decoding, in the jobs that have run. */
    public long buildsOpened() {
        return opened.sum();
    }
}

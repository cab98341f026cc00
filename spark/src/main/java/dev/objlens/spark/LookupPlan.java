package dev.objlens.spark;

import static org.apache.spark.sql.functions.col;

import java.io.IOException;
import java.io.Serializable;
import java.lang.foreign.Arena;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The Spark plan that adds answers to rows. The rows are never shuffled, since a join would cost many times the lookups.
 * Each partition sends its distinct addresses to the tasks that hold their builds, and is then read again beside the
 * replies.
 *
 * @param shardSize a build with more distinct addresses than this is split among tasks
 */
record LookupPlan(BatchLookup lookup, ReturnAddresses returnAddresses, long shardSize) implements Serializable {
    private static final String BUILD = "_objlens_build";
    private static final String ADDRESS = "_objlens_address";

    Dataset<Row> addAnswers(Dataset<Row> input, String buildColumn, String addressColumn, String outputColumn) {
        DataType buildType = input.select(buildColumn).schema().fields()[0].dataType();
        DataType addressType = input.select(addressColumn).schema().fields()[0].dataType();
        RowAddresses addresses =
                new RowAddresses(addressType instanceof ArrayType, buildType instanceof ArrayType, returnAddresses);
        if (addresses.hasBuildPerAddress() && !addresses.isStack()) {
            throw new IllegalArgumentException("an array of build ids needs an array of addresses");
        }
        for (String name : input.columns()) {
            if (Stream.of(outputColumn, BUILD, ADDRESS).anyMatch(name::equalsIgnoreCase)) {
                throw new IllegalArgumentException("the input already has a column named " + name);
            }
        }
        Dataset<Row> keyed = input.withColumn(BUILD, InputColumns.buildIds(col(buildColumn), buildType))
                .withColumn(ADDRESS, InputColumns.addresses(col(addressColumn), addressType));
        SparkSession spark = (SparkSession) input.sparkSession();
        JavaRDD<InternalRow> rows = keyed.queryExecution().toRdd().toJavaRDD();
        JavaRDD<Request> requests = rows.mapPartitionsWithIndex(
                (partition, ofPartition) ->
                        PartitionRequests.of(partition, ofPartition, addresses).iterator(),
                false);
        var tasks = new HashPartitioner(spark.sessionState().conf().defaultNumShufflePartitions());
        JavaRDD<Reply> replies = serializedByJava(
                        reply(byShard(requests, tasks)).partitionBy(new HashPartitioner(rows.getNumPartitions())))
                .values();
        JavaRDD<InternalRow> answered =
                rows.zipPartitions(replies, (ofPartition, own) -> withAnswers(ofPartition, own, addresses));
        DataType outputType = addresses.isStack() ? DataTypes.createArrayType(Answer.TYPE) : Answer.TYPE;
        return spark.internalCreateDataFrame(answered.rdd(), keyed.schema().add(outputColumn, outputType), false)
                .drop(BUILD, ADDRESS);
    }

    /** Brings each build's requests together, and reads them twice: to count its addresses, and to split them. */
    private JavaPairRDD<Shard, Request> byShard(JavaRDD<Request> requests, HashPartitioner tasks) {
        JavaRDD<Request> byBuild = serializedByJava(
                        requests.keyBy(Request::build).partitionBy(tasks))
                .values();
        return serializedByJava(byBuild.zipPartitions(byBuild, (counted, toSplit) -> {
                    Map<String, Integer> counts = Shard.counts(counted, shardSize);
                    return IteratorUtils.transformedIterator(
                            toSplit, request -> Shard.split(request, counts.getOrDefault(request.build(), 1)));
                })
                .flatMapToPair(parts -> parts.entrySet().stream()
                        .map(part -> new Tuple2<>(part.getKey(), part.getValue()))
                        .iterator())
                .repartitionAndSortWithinPartitions(tasks));
    }

    /** Returns the replies, each under the number of the partition that asked. */
    private JavaPairRDD<Integer, Reply> reply(JavaPairRDD<Shard, Request> requests) {
        return requests.mapPartitionsToPair(sorted -> {
            ShardAnswers answers = new ShardAnswers(lookup);
            return IteratorUtils.transformedIterator(
                    sorted,
                    asked -> new Tuple2<>(
                            asked._2().partition(),
                            answers.reply(asked._1(), asked._2().addresses())));
        });
    }

    private Iterator<InternalRow> withAnswers(
            Iterator<InternalRow> rows, Iterator<Reply> replies, RowAddresses addresses) throws IOException {
        Arena arena = Arena.ofShared();
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> arena.close());
        PartitionAnswers answers = new PartitionAnswers(replies, lookup, arena);
        return IteratorUtils.transformedIterator(
                rows,
                row -> new JoinedRow(
                        row, new GenericInternalRow(new @Nullable Object[] {addresses.map(row, answers)})));
    }

    /**
     * Sets a shuffle's serializer, whatever the application uses: Spark's Kryo cannot write records. By default an object
     * stream would also hold on to its last hundred objects.
     */
    private static <K, V> JavaPairRDD<K, V> serializedByJava(JavaPairRDD<K, V> shuffled) {
        SparkConf settings = new SparkConf(false).set("spark.serializer.objectStreamReset", "1");
        ((ShuffledRDD<?, ?, ?>) shuffled.rdd()).setSerializer(new JavaSerializer(settings));
        return shuffled;
    }
}

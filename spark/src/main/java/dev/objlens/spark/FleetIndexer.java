package dev.objlens.spark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/** Builds the indexes for a folder of debug files, a task for each file. An index needs no decoding when it is used. */
public final class FleetIndexer {
    /** What became of one file. */
    public enum Status {
        INDEXED,
        /** The target folder had an index for its build id already. */
        PRESENT,
        /** It is no binary, or has no build id, no debug data or no code. */
        SKIPPED,
        /** It is damaged, or its dwz supplementary file is not in the folder. */
        FAILED
    }

    /**
     * The result for one file.
     *
     * @param detail the index's path, or else why there is none
     */
    public record IndexedFile(String path, Status status, String detail) {}

    /** Larger folders get several files in each task. */
    private static final int TASK_LIMIT = 10_000;

    private FleetIndexer() {}

    /** Indexes all files below {@code source}, in any layout, into {@code target/BUILD_ID.objlens}. Both are Hadoop paths. */
    public static List<IndexedFile> index(SparkSession spark, String source, String target) throws IOException {
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        Configuration configuration = context.hadoopConfiguration();
        Path folder = new Path(source);
        List<String> files = new ArrayList<>();
        for (RemoteIterator<LocatedFileStatus> all =
                        folder.getFileSystem(configuration).listFiles(folder, true);
                all.hasNext(); ) {
            files.add(all.next().getPath().toString());
        }
        Collections.sort(files);
        new Path(target).getFileSystem(configuration).mkdirs(new Path(target));
        IndexTask task = new IndexTask(
                source,
                target,
                context.broadcast(files),
                context.broadcast(new SerializableConfiguration(configuration)));
        // Results travel as strings, because Kryo, which many applications use, cannot write records.
        return context
                .parallelize(files, Math.clamp(files.size(), 1, TASK_LIMIT))
                .map(task::index)
                .map(file -> new String[] {file.path(), file.status().name(), file.detail()})
                .collect()
                .stream()
                .map(fields -> new IndexedFile(fields[0], Status.valueOf(fields[1]), fields[2]))
                .toList();
    }
}

package dev.objlens.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.addr2line.Frame;
import dev.objlens.common.object.BuildId;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** The benchmark's peer: pipes batches to an llvm-symbolizer that the executor keeps running and that caches binaries. */
record LlvmPipeLookup(String tool, String store) implements BatchLookup {
    private static final int ROWS_PER_BATCH = 10_000;
    private static Process process;

    @Override
    public List<Answer> lookUp(String buildId, long[] addresses) {
        return ask(Arrays.stream(addresses)
                .mapToObj(address -> request(buildId, address))
                .toList());
    }

    /** The job without objlens's plan: every (n, build id, address) row goes through the pipe, and gains its answer. */
    Iterator<Row> answerEveryRow(Iterator<Row> rows) {
        return Stream.generate(() -> rows.hasNext() ? rows.next() : null)
                .takeWhile(row -> row != null)
                .gather(Gatherers.windowFixed(ROWS_PER_BATCH))
                .flatMap(this::answer)
                .iterator();
    }

    private Stream<Row> answer(List<Row> batch) {
        List<Answer> answers = ask(batch.stream()
                .map(row -> request(row.getString(1), row.getLong(2)))
                .toList());
        return IntStream.range(0, batch.size()).mapToObj(i -> {
            Row row = batch.get(i);
            Row[] frames = answers.get(i).frames().stream()
                    .map(frame -> RowFactory.create(
                            frame.function(), frame.file(), frame.line(), frame.column(), frame.inlined()))
                    .toArray(Row[]::new);
            return RowFactory.create(row.get(0), row.get(1), row.get(2), RowFactory.create(frames, null));
        });
    }

    private String request(String buildId, long address) {
        return store + "/" + RemoteStore.treePath(new BuildId(buildId)) + ".debug 0x" + Long.toHexString(address)
                + "\n";
    }

    private List<Answer> ask(List<String> requests) {
        try {
            Process running = start(tool, store);
            Thread.startVirtualThread(() -> write(requests, running.outputWriter(UTF_8)));
            List<Answer> answers = new ArrayList<>();
            while (answers.size() < requests.size()) {
                answers.add(read(running.inputReader(UTF_8)));
            }
            return answers;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The benchmark's executors run one task at a time, so they need one process each. */
    private static synchronized Process start(String tool, String store) throws IOException {
        if (process == null) {
            process = new ProcessBuilder(tool, "--debug-file-directory=" + store, "--cache-size=" + (4L << 30))
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        }
        return process;
    }

    private static Answer read(BufferedReader out) throws IOException {
        List<Frame> frames = new ArrayList<>();
        String function = out.readLine();
        while (!function.isEmpty()) {
            String place = out.readLine();
            String next = out.readLine();
            int column = place.lastIndexOf(':');
            int line = place.lastIndexOf(':', column - 1);
            frames.add(new Frame(
                    function,
                    place.substring(0, line),
                    Integer.parseInt(place, line + 1, column, 10),
                    Integer.parseInt(place, column + 1, place.length(), 10),
                    0,
                    !next.isEmpty()));
            function = next;
        }
        return new Answer(frames, null);
    }

    private static void write(List<String> requests, BufferedWriter in) {
        try {
            for (String request : requests) {
                in.write(request);
            }
            in.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.objlens.profiler;

import dev.objlens.profiler.Location.Reason;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** A process's generated code, named by the first perf map that exists. That may appear late, or be deleted. */
final class GeneratedCode implements Source {
    private final List<Path> places;
    private final Function<Path, PerfMap> maps;
    private Source last = new Missing(Reason.NOT_FOUND, "generated code, and no perf map names it");

    GeneratedCode(List<Path> places, Function<Path, PerfMap> maps) {
        this.places = places;
        this.maps = maps;
    }

    @Override
    public List<Location> resolve(Mapping mapping, long[] addresses) {
        return current().resolve(mapping, addresses);
    }

    @Override
    public Coverage coverage() {
        return current().coverage();
    }

    private synchronized Source current() {
        for (Path file : places) {
            if (Files.isRegularFile(file)) {
                last = maps.apply(file).refreshed();
                break;
            }
        }
        return last;
    }
}

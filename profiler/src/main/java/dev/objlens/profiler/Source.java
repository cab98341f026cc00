package dev.objlens.profiler;

import dev.objlens.profiler.Location.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/** An opened image. Threads share it. */
interface Source extends AutoCloseable {
    /** Returns the locations of addresses that all lie in one mapping of the image. */
    List<Location> resolve(Mapping mapping, long[] addresses);

    Coverage coverage();

    @Override
    default void close() {}

    static List<Location> each(long[] addresses, LongFunction<Location> locate) {
        List<Location> locations = new ArrayList<>(addresses.length);
        for (long address : addresses) {
            locations.add(locate.apply(address));
        }
        return locations;
    }

    /** An image of which nothing can be told. */
    record Missing(Reason reason, String cause) implements Source {
        @Override
        public List<Location> resolve(Mapping mapping, long[] addresses) {
            return each(addresses, address -> Location.missing(address, mapping, reason));
        }

        @Override
        public Coverage coverage() {
            return new Coverage(Coverage.Level.NOTHING, cause);
        }
    }

    /** An image that is one function. */
    record OneFunction(String name) implements Source {
        @Override
        public List<Location> resolve(Mapping mapping, long[] addresses) {
            return each(addresses, address -> Location.named(address, mapping, name, address - mapping.start()));
        }

        @Override
        public Coverage coverage() {
            return Coverage.GENERATED;
        }
    }
}

package dev.objlens.profiler.samples;

import dev.objlens.profiler.Mapping;
import java.util.List;
import java.util.function.Consumer;

/** An input, which is read once. */
public interface Recording {
    /** Hears what a reader has to say besides samples. */
    interface Listener {
        /** Tells of a limit of the recording. */
        void note(String message);

        /** Tells of a part that could not be read. The samples of the other parts are still delivered. */
        void damage(String message);

        void progress(long samples);
    }

    void read(Sites sites, Consumer<Sample> sink, Listener listener);

    /** Returns the events that are known so far, in the order of the input. */
    List<Event> events();

    /** Adds to a mapping what the input has told of its build so far, which may come later than the mapping. */
    default Mapping identify(Mapping mapping) {
        return mapping;
    }
}

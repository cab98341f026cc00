package dev.objlens.common.debugfile;

import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
import org.jspecify.annotations.Nullable;

/** What a search looks for, and how it knows the right file. */
sealed interface Wanted {
    /** Returns the id under which build-id trees and servers keep the file. */
    @Nullable
    BuildId id();

    /** Returns why a file is not from the wanted build, or null if it is. */
    @Nullable
    String mismatch(ObjectFile candidate);

    /** Tells whether a file from the right build ends the search. */
    boolean isSatisfiedBy(ObjectFile candidate);

    /** Tells whether a file from the right build is, even without DWARF, better than none. */
    boolean gainsSymbolsFrom(ObjectFile candidate);

    /** A binary's debug file. */
    record DebugFile(@Nullable BuildId id, @Nullable DebugLink link, boolean lacksSymbols) implements Wanted {
        @Override
        public @Nullable String mismatch(ObjectFile candidate) {
            BuildId actual = candidate.buildId();
            if (id != null && actual != null) {
                return id.equals(actual) ? null : "is from another build: its id is " + actual + ", not " + id;
            }
            if (link != null) {
                return link.matches(candidate) ? null : "is from another build: its CRC is not the debug link's";
            }
            return "has no build id to check";
        }

        @Override
        public boolean isSatisfiedBy(ObjectFile candidate) {
            return candidate.hasDebugSection(".debug_info") || candidate.hasDebugSection(".debug_line");
        }

        @Override
        public boolean gainsSymbolsFrom(ObjectFile candidate) {
            return lacksSymbols && candidate.hasSymbolTable();
        }
    }

    /** The file that debug files share. */
    record Supplement(SupplementLink link) implements Wanted {
        @Override
        public BuildId id() {
            return link.id();
        }

        @Override
        public @Nullable String mismatch(ObjectFile candidate) {
            return link.matches(candidate) ? null : "is from another build: its id is not " + link.id();
        }

        @Override
        public boolean isSatisfiedBy(ObjectFile candidate) {
            return candidate.hasDebugSection(".debug_info") || candidate.hasDebugSection(".debug_str");
        }

        @Override
        public boolean gainsSymbolsFrom(ObjectFile candidate) {
            return false;
        }
    }
}

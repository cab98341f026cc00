package dev.objlens.common.archive;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.macho.UniversalFile;
import java.util.function.Consumer;

/** Walks through universal files and archives to the files inside. */
public final class Containers {
    private Containers() {}

    /**
     * Passes each slice of a universal file and each member of an archive to {@code action}, and any other file as it
     * is. An input fault, the action's own included, goes to {@code onFault} and costs only that part.
     */
    public static void forEachFile(Bytes bytes, Consumer<Bytes> action, Consumer<InputException> onFault) {
        try {
            if (!UniversalFile.recognizes(bytes)) {
                forEachMember(bytes, action, onFault);
                return;
            }
            UniversalFile universal = UniversalFile.parse(bytes);
            for (UniversalFile.Slice slice : universal.slices()) {
                try {
                    forEachMember(universal.contents(slice), action, onFault);
                } catch (InputException e) {
                    onFault.accept(e);
                }
            }
        } catch (InputException e) {
            onFault.accept(e);
        }
    }

    private static void forEachMember(Bytes bytes, Consumer<Bytes> action, Consumer<InputException> onFault) {
        if (!Archive.recognizes(bytes)) {
            action.accept(bytes);
            return;
        }
        for (Archive.Member member : Archive.parse(bytes)) {
            try {
                action.accept(member.contents());
            } catch (InputException e) {
                onFault.accept(e);
            }
        }
    }
}

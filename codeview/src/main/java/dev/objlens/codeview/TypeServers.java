package dev.objlens.codeview;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The PDBs to merge, each once: those that are inputs themselves, and those that /Zi objects name. */
final class TypeServers {
    private final Lifetime lifetime;
    private final List<Pdb> all = new ArrayList<>();
    private final Map<String, Pdb> byGuid = new HashMap<>();
    /** Thousands of objects can name the same wrong file. */
    private final Map<Path, String> guidByPath = new HashMap<>();

    TypeServers(Lifetime lifetime) {
        this.lifetime = lifetime;
    }

    /** Returns them in the order in which they were first needed. */
    List<Pdb> all() {
        return all;
    }

    void add(Pdb pdb) {
        all.add(pdb);
        byGuid.putIfAbsent(pdb.guid(), pdb);
    }

    /** Looks among the PDBs so far, at the path that the object gives, and beside the object or its archive. */
    void require(TypeObject object, TypeObject.UsesServer server, Path container) {
        if (byGuid.containsKey(server.guid())) {
            return;
        }
        String cause = "its type server " + server.path() + " is neither there nor beside the object";
        for (Path candidate : candidates(server.path(), container)) {
            String guid = guidByPath.get(candidate);
            if (guid == null || guid.equals(server.guid())) {
                Pdb pdb = read(candidate, object);
                guid = pdb.guid();
                guidByPath.put(candidate, guid);
                if (guid.equals(server.guid())) {
                    add(pdb);
                    return;
                }
            }
            cause = "its type server has the GUID " + server.guid() + ", but " + candidate + " has " + guid;
        }
        throw new InputException(object.file(), cause);
    }

    /** Returns what follows the last separator of a Windows or a POSIX path. */
    static String fileName(String path) {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    private Pdb read(Path path, TypeObject object) {
        Bytes bytes = Bytes.map(path, lifetime);
        if (!MsfReader.recognizes(bytes)) {
            throw new InputException(object.file(), "its type server " + path + " is not a PDB");
        }
        return Pdb.read(bytes);
    }

    private static List<Path> candidates(String stated, Path container) {
        List<Path> found = new ArrayList<>();
        try {
            found.add(Path.of(stated.replace('\\', '/')));
            found.add(inAnyCase(container.resolveSibling(fileName(stated))));
        } catch (InvalidPathException e) {
            // No file has such a name.
        }
        found.removeIf(path -> !Files.isRegularFile(path));
        return found;
    }

    /** The name was written on a system that ignores letter case. */
    private static Path inAnyCase(Path path) {
        File wanted = path.toFile();
        String[] names =
                wanted.exists() ? null : path.resolveSibling(".").toFile().list();
        for (int i = 0; names != null && i < names.length; i++) {
            if (names[i].equalsIgnoreCase(wanted.getName())) {
                return path.resolveSibling(names[i]);
            }
        }
        return path;
    }
}

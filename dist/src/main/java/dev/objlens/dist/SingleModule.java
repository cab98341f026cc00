package dev.objlens.dist;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.ModuleAttribute;
import java.lang.constant.ModuleDesc;
import java.lang.reflect.AccessFlag;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Merges the program's jars into one module, because jlink refuses libraries that declare none. */
final class SingleModule {
    /** How libraries spell this system and this processor in the paths of their native code. */
    private static final String SYSTEM =
            System.getProperty("os.name").equals("Linux") ? ".*linux.*" : ".*(darwin|osx|mac).*";

    private static final String PROCESSOR = System.getProperty("os.arch").replaceAll("amd64|x86_64", "amd64|x86_64");

    private SingleModule() {}

    /** Takes the jar to write, a folder for the licences, and the jars to merge. */
    static void main(String[] arguments) throws IOException {
        Path merged = Path.of(arguments[0]);
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(merged)))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (String jar : List.of(arguments).subList(2, arguments.length)) {
                add(Path.of(jar), out, Path.of(arguments[1]));
            }
        }
        byte[] descriptor = descriptor(jdkModulesUsedBy(merged));
        try (FileSystem jar = FileSystems.newFileSystem(merged)) {
            Files.write(jar.getPath("module-info.class"), descriptor);
        }
    }

    private static List<String> jdkModulesUsedBy(Path jar) {
        StringWriter answer = new StringWriter();
        PrintWriter out = new PrintWriter(answer);
        ToolProvider jdeps = ToolProvider.findFirst("jdeps").orElseThrow();
        if (jdeps.run(out, out, "--ignore-missing-deps", "--print-module-deps", jar.toString()) != 0) {
            throw new IllegalStateException("jdeps failed: " + answer);
        }
        return List.of(answer.toString().strip().split(",", -1));
    }

    private static byte[] descriptor(List<String> required) {
        return ClassFile.of().buildModule(ModuleAttribute.of(ModuleDesc.of("objlens"), module -> {
            // Libraries find their resources through the class loader, which sees only those of open packages.
            module.moduleFlags(AccessFlag.OPEN);
            required.forEach(name -> module.requires(ModuleDesc.of(name), 0, null));
        }));
    }

    private static void add(Path path, ZipOutputStream out, Path licences) throws IOException {
        try (JarFile jar = new JarFile(path.toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
            for (JarEntry entry : jar.versionedStream().toList()) {
                String name = entry.getName();
                try (InputStream in = jar.getInputStream(entry)) {
                    if (name.matches("(META-INF/)?[^/]*(LICENSE|NOTICE|COPYING)[^/]*")) {
                        Path folder = licences.resolve(path.toFile().getName().replace(".jar", ""));
                        Files.copy(in, Files.createDirectories(folder).resolve(name.replace("META-INF/", "")));
                    } else if (!entry.isDirectory() && belongsInModule(name)) {
                        out.putNextEntry(new ZipEntry(name));
                        in.transferTo(out);
                    }
                }
            }
        }
    }

    private static boolean belongsInModule(String name) {
        if (name.matches(".*\\.(so|dylib|dll)")) {
            return name.matches(SYSTEM) && name.matches(".*(" + PROCESSOR + ").*");
        }
        // A module can hold no class outside a package.
        return !name.startsWith("META-INF/") && !name.matches("[^/]*\\.class");
    }
}

package dev.objlens.profiler;

import static dev.objlens.profiler.Layout.BASE;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.objlens.addr2line.SymbolizerOptions;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.object.BuildId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResolverTest {
    private static final Layout PIE = Layout.of("pie");
    private static final Layout VMLINUX = Layout.of("vmlinux");
    private static final long TEXT = 0xffff_ffff_8100_0000L;
    private static final long SLIDE = 0x1a00_0000;
    private static final long MODULE = 0xffff_ffff_c000_0000L;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"pie", "lld", "two-segments", "lld-two-segments"})
    void everyInstructionHasTheFramesOfItsLinkAddress(String name) {
        Layout layout = Layout.of(name);
        assertResolves(layout, options(), Image.file(layout.file().toString()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pie", "lld", "two-segments", "lld-two-segments"})
    void aDebugOnlyFileStandsInForAMissingBinary(String name) throws IOException {
        Layout layout = Layout.of(name);
        copy(name + ".debug", byId(layout.id()) + ".debug");
        DebugSearch search = DebugSearch.standard().withDirectories(List.of(folder));
        assertResolves(
                layout,
                options().withSymbolizerOptions(SymbolizerOptions.standard().withSearch(search)),
                Image.file("/gone/app").withBuildId(layout.id()));
    }

    @Test
    void returnAddressesAreLookedUpInTheirCalls() {
        long afterCall = PIE.at("_start");
        try (Resolver resolver = new Resolver(options())) {
            AddressSpace space = PIE.loaded(Image.file(PIE.file().toString()));
            assertThat(resolver.resolveStack(space, new long[] {afterCall, afterCall}))
                    .map(Layout::describe)
                    .containsExactly("_start:34", "ends_in_call:30");
        }
    }

    @Test
    void anotherBuildIsNeverUsedAndTheFrameKeepsModuleOffsetAndReason() {
        String path = Layout.of("other-build").file().toString();
        AddressSpace space = PIE.loaded(Image.file(path).withBuildId(PIE.id()));
        try (Resolver resolver = new Resolver(options())) {
            Location location =
                    resolver.resolve(space, new long[] {PIE.at("outer")}).getFirst();
            assertThat(location.frames()).isEmpty();
            assertThat(location.reason()).isEqualTo(Location.Reason.OTHER_BUILD);
            assertThat(location.module()).isEqualTo(path);
            assertThat(location.offset()).isEqualTo(PIE.start("outer"));
            assertThat(resolver.coverage(location.mapping()).detail())
                    .contains(PIE.id().hex());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"other-build", "pie.stripped"})
    void perfsCopyServesWhereTheFileWasReplacedOrStripped(String successor) throws IOException {
        copy("pie", byId(PIE.id()) + "/elf");
        assertResolves(
                PIE, options(), Image.file(copy(successor, "app").toString()).withBuildId(PIE.id()));
    }

    @Test
    void withoutABuildIdTheInodeAndTimeDecide() throws IOException {
        String path = copy("pie", "app").toString();
        long inode = (Long) Files.getAttribute(Path.of(path), "unix:ino");
        Instant later = Instant.now().plusSeconds(60);
        assertResolves(PIE, options(), Image.file(path).withInode(inode, later));
        for (Image stale : List.of(
                Image.file(path).withInode(inode + 1, later),
                Image.file(path).withInode(inode, Instant.EPOCH),
                Image.file(path + " (deleted)"),
                Image.file(path + " (deleted)").withInode(inode, later))) {
            assertThat(resolve(options(), PIE.loaded(stale), PIE.at("leaf"))).containsExactly("OTHER_BUILD");
        }
    }

    @Test
    void anotherRootHasItsOwnFilesAndDebugFiles() throws IOException {
        copy("pie.stripped", "root/bin/sh");
        Image image = Image.file("/bin/sh");
        ResolverOptions options = options().withRoot(folder.resolve("root"));
        assertThat(resolve(options, PIE.loaded(image), PIE.at("leaf"))).containsExactly("NO_DEBUG_DATA");
        assertThat(resolve(options, PIE.loaded(Image.file("/bin/cat")), PIE.at("leaf")))
                .containsExactly("NOT_FOUND");
        copy("pie.debug", "root/usr/lib/debug/" + byId(PIE.id()) + ".debug");
        assertResolves(PIE, options, image);
    }

    @Test
    void eachKindOfGapHasItsReason() throws IOException {
        Image text =
                Image.file(Files.writeString(folder.resolve("text"), "text").toString());
        AddressSpace space = PIE.loaded(Image.file(PIE.file().toString())).add(new Mapping(0x1000, 0x2000, 0, text));
        assertThat(resolve(options(), space, 0x10, 0x1000, BASE + 0x1800))
                .containsExactly("UNMAPPED", "UNREADABLE", "NOT_COVERED");
    }

    @Test
    void aLaterMappingHidesJustWhatItCovers() {
        Random random = new Random(1);
        AddressSpace space = new AddressSpace();
        Mapping[] model = new Mapping[80];
        for (int i = 0; i < 500; i++) {
            int start = random.nextInt(60);
            int end = start + 1 + random.nextInt(20);
            // The addresses straddle the sign bit.
            long base = Long.MAX_VALUE - 30;
            Mapping mapping = new Mapping(base + start, base + end, i, Image.file("/a"));
            space.add(mapping);
            Arrays.fill(model, start, end, mapping);
            assertThat(LongStream.range(0, 80).mapToObj(at -> space.mappingAt(base + at)))
                    .containsExactly(model);
        }
    }

    @Test
    void vmlinuxIsSlidByTheKaslrOffset() {
        assertThat(resolve(options().withVmlinux(VMLINUX.file()), slidKernel(VMLINUX.id()), VMLINUX.addresses(SLIDE)))
                .containsExactlyElementsOf(VMLINUX.frames().values());
        assertThat(resolve(options().withVmlinux(VMLINUX.file()), slidKernel(PIE.id()), TEXT + SLIDE))
                .containsExactly("OTHER_BUILD");
    }

    @Test
    void kallsymsOfAnotherBootIsSlidToo() throws IOException {
        copy("kallsyms", byId(VMLINUX.id()) + "/kallsyms");
        long[] addresses = {VMLINUX.start("helper") + SLIDE, VMLINUX.start("_start") + SLIDE - 1};
        assertThat(resolve(options(), slidKernel(VMLINUX.id()), addresses))
                .containsExactly("outer:0", "ends_in_call:0");
    }

    @Test
    void kallsymsNamesAModuleOnlyWhereItWasLoadedAndNothingAfterTheText() throws IOException {
        Path list = Files.writeString(folder.resolve("list"), """
                ffffffffc0000040 t second\t[my_module]\r
                ffffffffc0000000 t first\t[my_module]\r
                ffffffff81000000 T _text\r
                ffffffff81000100 T _etext\r
                """);
        Image kernel = Image.kernel("_text", TEXT, 0x100);
        Image module = Image.kernelModule("/lib/modules/my-module.ko.xz").withParent(kernel);
        ResolverOptions options = options().withKallsyms(list);
        AddressSpace space = new AddressSpace().add(Mapping.inPlace(TEXT, -1, kernel));
        space.add(new Mapping(MODULE, MODULE + 0x1000, 0, module));
        assertThat(resolve(options, space, MODULE + 0x3f, MODULE + 0x40, TEXT + 0x100))
                .containsExactly("first:0", "second:0", "NOT_COVERED");
        space.add(new Mapping(MODULE - 0x2000, MODULE + 0x1000, 0, module));
        assertThat(resolve(options, space, MODULE)).containsExactly("NOT_FOUND");
    }

    @Test
    void aModulesCodeSectionsFollowEachOther() {
        // The module has the code of the PIE, where too .far follows .text with no padding.
        AddressSpace space = new AddressSpace()
                .add(new Mapping(MODULE, MODULE + 0x1000, 0, Image.kernelModule("/lib/modules/my-module.ko")));
        assertThat(resolve(options().withRoot(Layout.FOLDER), space, PIE.addresses(MODULE - PIE.start("leaf"))))
                .containsExactlyElementsOf(PIE.frames().values());
    }

    @Test
    void aPerfMapIsFollowedAsItGrowsOrIsWrittenAnew() throws IOException {
        Path map = folder.resolve("perf-7.map");
        AddressSpace space = new AddressSpace().add(Mapping.inPlace(0x1000, 0x2000, Image.named("//anon", 7)));
        long[] addresses = {0x1000, 0x1010, 0x1020};
        try (Resolver resolver = new Resolver(options())) {
            assertThat(resolver.resolve(space, addresses)).map(Layout::describe).containsOnly("NOT_FOUND");
            Files.writeString(map, "0x1000 0x20 long A.f(int, int)\r\nnot a line\n");
            assertThat(resolver.resolve(space, addresses))
                    .map(Layout::describe)
                    .containsExactly("long A.f(int, int):0", "long A.f(int, int):0", "NOT_COVERED");
            Files.writeString(map, "1010 18 g\n", APPEND);
            assertThat(resolver.resolve(space.forkedAs(8), addresses))
                    .isNotEmpty()
                    .map(Layout::describe)
                    .isEqualTo(resolver.resolve(space, addresses).stream()
                            .map(Layout::describe)
                            .toList())
                    .containsExactly("long A.f(int, int):0", "g:0", "g:0");
            Files.writeString(map, "1020 8 " + "h".repeat(80));
            assertThat(resolver.resolve(space, addresses))
                    .map(Layout::describe)
                    .containsExactly("NOT_COVERED", "NOT_COVERED", "h".repeat(80) + ":0");
        }
    }

    @Test
    void threadsShareAResolverThatKeepsOneImageOpen() {
        List<Layout> layouts =
                Stream.of("pie", "lld", "two-segments").map(Layout::of).toList();
        Resolver resolver = new Resolver(options().withOpenLimit(1));
        IntStream.range(0, 150).parallel().forEach(i -> {
            Layout layout = layouts.get(i % 3);
            assertThat(resolver.resolve(layout.loaded(Image.file(layout.file().toString())), layout.addresses(BASE)))
                    .map(Layout::describe)
                    .containsExactlyElementsOf(layout.frames().values());
        });
        resolver.close();
        assertThatThrownBy(() -> resolver.resolve(PIE.loaded(Image.file("/a")), PIE.addresses(BASE)))
                .isInstanceOf(IllegalStateException.class);
    }

    private ResolverOptions options() {
        return ResolverOptions.standard().withBuildIdCache(folder).withPerfMapDirectory(folder);
    }

    private static AddressSpace slidKernel(BuildId id) {
        Image kernel = Image.kernel("_text", TEXT + SLIDE, 0x1000).withBuildId(id);
        return new AddressSpace().add(Mapping.inPlace(TEXT + SLIDE, -1, kernel));
    }

    private static String byId(BuildId id) {
        return ".build-id/" + id.hex().substring(0, 2) + "/" + id.hex().substring(2);
    }

    private Path copy(String fixture, String name) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.copy(Layout.FOLDER.resolve(fixture), folder.resolve(name));
    }

    private static void assertResolves(Layout layout, ResolverOptions options, Image image) {
        assertThat(resolve(options, layout.loaded(image), layout.addresses(BASE)))
                .isNotEmpty()
                .containsExactlyElementsOf(layout.frames().values());
    }

    private static List<String> resolve(ResolverOptions options, AddressSpace space, long... addresses) {
        try (Resolver resolver = new Resolver(options)) {
            return resolver.resolve(space, addresses).stream()
                    .map(Layout::describe)
                    .toList();
        }
    }
}

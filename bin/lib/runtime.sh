# What every start needs, in a checkout and in the release archive. Sourced, with $root set.

# Sets $java, $build, which is the folder of the start-up caches, and $module, which holds the program in a release.
load_release() {
    java=$1/runtime/bin/java build=$1/lib module=objlens
}

# Sets the same for a checkout's last build, and fails if there is none.
load_last_build() {
    [ -f "$root/target/run/current" ] || return 1
    { read -r build && read -r java; } <"$root/target/run/current"
    build=$root/target/run/$build module=
    [ -x "$java" ] && [ -f "$build/checked" ]
}

# Also fails if a file was touched since the build was last checked. This is the one fork of a start.
load_current_build() {
    # The change time also catches a file put back with an old date; a folder's catches a deletion.
    # A recent date on objlens.jar, which pin_dates makes old, shows that the checkout was copied.
    load_last_build && [ -z "$(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main "$root/bin/lib" "$java" \
        "$build/objlens.jar" \( -name objlens.jar -mtime -3650 -o ! -name objlens.jar -cnewer "$build/checked" \) 2>&1)" ]
}

# Sets $cache to the name of a command's start-up cache.
# Every class in a cache is loaded at each start, so the commands that clients wait for have their own.
choose_cache() {
    case ${1:-} in
    addr2line | symbolizer | demangle | index) cache=lookup ;;
    backtrace | profile) cache=report ;;
    readobj | stackmap) cache=dump ;;
    *) cache=general ;;
    esac
}

# Sets $tuning to the JVM options for a command line. docs/architecture.md says what each one earns.
choose_tuning() {
    case ${1:-} in
    build-id | relocs)
        tuning="-Xmn4m -XX:Tier4BackEdgeThreshold=2000000000 -XX:FreqInlineSize=35 -XX:MaxInlineLevel=2 -XX:InlineSmallCode=500"
        return
        ;;
    readobj | stackmap)
        previous=
        for word; do
            case $previous=$word in
            *=--json | *-elf-output-style=JSON) tuning= && return ;;
            esac
            previous=$word
        done
        ;;
    esac
    tuning="-XX:TieredStopAtLevel=1 -XX:Tier3BackEdgeThreshold=1500 -Xmn16m -XX:PretenureSizeThreshold=512k
        -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages"
    export GLIBC_TUNABLES="glibc.malloc.hugetlb=1${GLIBC_TUNABLES:+:$GLIBC_TUNABLES}"
}

# run_java CACHE_OPTION CLASS ARGUMENT... replaces this shell with the JVM.
# A start-up cache is valid only for the options it was trained with.
run_java() {
    cache_option=$1 class=dev.objlens.dist.$2
    shift 2
    if [ -n "$module" ]; then
        # Cached adapters are machine code for the processor that made them, and a release runs on others.
        set -- -XX:-AOTAdapterCaching -m "$module/$class" "$@"
    else
        set -- -cp "$build/objlens.jar" "$class" "$@"
    fi
    # In the C locale the JVM cannot open a file whose name is not ASCII. On macOS it can, and C.UTF-8 may be missing.
    [ -d /System/Library/CoreServices ] || export LC_ALL=C.UTF-8 LANGUAGE=
    # These are meant for other programs: a collector or an agent named there would keep this JVM from starting.
    unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS CLASSPATH
    case $build in /*) native=$build/native ;; *) native=$PWD/$build/native ;; esac
    # The heap may take most of a container's memory, but stays within what compressed pointers reach, as in the cache.
    # shellcheck disable=SC2086 # Both variables hold lists of options.
    exec "$java" -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-UsePerfData -XX:+UseSerialGC \
        -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 -XX:-AOTReplayTraining \
        --enable-native-access="${module:-ALL-UNNAMED}" \
        -XX:MaxRAMPercentage=70 -XX:ErgoHeapSizeLimit=28g \
        -DZstdNativePath="$native/libzstd-jni" -Djlibdeflate.library.path="$native" \
        $tuning ${OBJLENS_JAVA_OPTS:-} "$cache_option" "$@"
}

# What every start needs. Sourced, with $root set; the one fork is the search for changed sources.

# Sets $build and $java, and fails if there is no build or it is older than its sources.
load_current_build() {
    [ -f "$root/target/run/current" ] || return 1
    { read -r build && read -r java; } <"$root/target/run/current"
    build=$root/target/run/$build
    [ -x "$java" ] && [ -f "$build/started" ] || return 1
    # The change time also catches a file put back with an old date; a folder's catches a deletion.
    [ -z "$(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main "$root/bin/lib" "$java" \
        -cnewer "$build/started" -print 2>&1)" ]
}

# Sets $tuning, which names the start-up cache of a command line, and $tuning_options. See docs/architecture.md.
choose_tuning() {
    # Unlike readobj's text, its JSON runs long enough in library code for the optimizing compiler to pay.
    case "$*" in readobj*--json* | readobj*JSON*) set -- json ;; esac
    case ${1:-} in
    addr2line | symbolizer | demangle | index | readobj | profile)
        tuning=lookup
        tuning_options="-XX:TieredStopAtLevel=1 -XX:Tier3BackEdgeThreshold=4000 -XX:-AOTReplayTraining -Xmn16m -XX:MaxTenuringThreshold=0
            -XX:PretenureSizeThreshold=512k -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages"
        export GLIBC_TUNABLES="glibc.malloc.hugetlb=1${GLIBC_TUNABLES:+:$GLIBC_TUNABLES}"
        ;;
    relocs)
        # A log is read in less time than the compiler takes to inline the whole parser into one method.
        tuning=general
        tuning_options="-XX:-AOTReplayTraining -Xmn4m -XX:FreqInlineSize=35 -XX:MaxInlineLevel=2
            -XX:InlineSmallCode=500 -XX:LoopUnrollLimit=0"
        ;;
    json)
        tuning=general
        tuning_options=-XX:-AOTReplayTraining
        ;;
    *)
        tuning=general
        tuning_options=
        ;;
    esac
}

# Replaces this shell with the JVM. A start-up cache is valid only for the options it was trained with.
run_java() {
    # In the C locale the JVM cannot open a file whose name is not ASCII.
    export LC_ALL=C.UTF-8 LANGUAGE=
    exec "$java" -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-UsePerfData -XX:+UseSerialGC \
        -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 --enable-native-access=ALL-UNNAMED \
        $tuning_options ${OBJLENS_JAVA_OPTS:-} -cp "$build/objlens.jar" "$@"
}

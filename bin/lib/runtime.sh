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

# Replaces this shell with the JVM. The start-up cache is valid only for the options it was trained with.
run_java() {
    # In the C locale the JVM cannot open a file whose name is not ASCII.
    export LC_ALL=C.UTF-8 LANGUAGE=
    exec "$java" -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-UsePerfData -XX:+UseSerialGC \
        --enable-native-access=ALL-UNNAMED ${OBJLENS_JAVA_OPTS:-} -cp "$build/objlens.jar" "$@"
}

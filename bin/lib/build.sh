# Finding a JDK, and building. Sourced, with $root set.
# shellcheck disable=SC2034,SC2154 # It shares variables with runtime.sh.

# Without -P, a link to bin/ would lead to the folder that holds the link.
root=$(CDPATH='' cd -P "$root" && pwd)

fail() {
    echo "objlens: $*" >&2
    exit 1
}

# Exports JAVA_HOME as the first JDK 25 or later among the usual places.
find_jdk() {
    on_path=$(command -v javac) && on_path=$(dirname "$(dirname "$(readlink -f "$on_path")")")
    for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/jdk* \
        /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home "${HOME:-}"/Library/Java/*/*/Contents/Home \
        "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
        if [ ! -x "$home/bin/javac" ] || [ ! -f "$home/release" ]; then continue; fi
        version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release")
        if [ "${version:-0}" -ge 25 ]; then
            JAVA_HOME=$(CDPATH='' cd "$home" && pwd)
            export JAVA_HOME
            return
        fi
    done
    fail "no JDK 25 found: install one (Temurin 25, for example) or point JAVA_HOME at it"
}

find_tools() {
    find_jdk
    command -v mvn >/dev/null || fail "Maven not found: install Maven 3.8 or later and put mvn on PATH"
}

maven() (
    find_tools
    cd "$root" || exit
    export MAVEN_OPTS="--sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED \
        -XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS:-}"
    mvn --batch-mode --no-transfer-progress "$@"
)

# Runs a command while no other build uses this checkout. The kernel frees the lock when its last holder ends.
locked() (
    # A test under bin/mvn may start bin/objlens, which must not wait for its own parent.
    if [ "${OBJLENS_LOCKED:-}" != "$root" ]; then
        mkdir -p "$root/target" 2>/dev/null
        [ -w "$root/target" ] || fail "cannot build: $root/target is not writable"
        exec 9>>"$root/target/build.lock"
        # macOS has no flock command.
        if command -v flock >/dev/null; then flock 9; else perl -e 'flock STDIN, 2 or die "$!\n"' <&9; fi || exit
        export OBJLENS_LOCKED="$root"
    fi
    "$@"
)

# checksum FOLDER PATH... sums the names and contents of the files at these paths within the folder.
checksum() (
    cd "$1" && shift && find "$@" -type f -exec cksum {} + | LC_ALL=C sort | cksum
)

# Prints a checksum of all that a build is made from.
fingerprint() (
    cd "$root" && checksum . pom.xml ./*/pom.xml ./*/src/main bin/lib "${java%/bin/java}/release"
)

# The JVM drops a start-up cache if the date of its jar has changed, so that gets one that can be put back.
pin_dates() {
    TZ=UTC0 touch -t 200001010000 "$build/objlens.jar"
}

# Accepts the last build if the sources were only touched, as by chmod or a copy. Notes that where it may write.
reuse_last_build() {
    load_last_build && [ -f "$build/fingerprint" ] || return 1
    touch "$build/checked.$$" 2>/dev/null
    if [ "$(fingerprint)" != "$(cat "$build/fingerprint")" ]; then
        rm -f "$build/checked.$$"
        return 1
    fi
    { pin_dates && mv -f "$build/checked.$$" "$build/checked"; } 2>/dev/null || rm -f "$build/checked.$$"
}

# Maven would take a class or a jar that a killed build left half written for up to date.
discard_killed_build() {
    [ -L "$runs/unfinished" ] || return 0
    rm -rf "$root"/*/target/classes "$root"/*/target/maven-status "$root"/*/target/*.jar \
        "${runs:?}/$(readlink "$runs/unfinished")" && rm "$runs/unfinished"
}

# Maven goes by dates, and would miss a source that was put back with an old one.
discard_changed_modules() {
    for pom in "$root"/*/pom.xml; do
        folder=${pom%/pom.xml}
        sum=$(checksum "$folder" pom.xml src/main)
        [ "$sum" = "$(cat "$folder/target/checksum" 2>/dev/null)" ] && continue
        rm -rf "$folder/target/classes" && mkdir -p "$folder/target" && echo "$sum" >"$folder/target/checksum" || return
    done
}

# Each build gets a folder of its own, so a running objlens keeps its files.
build_anew() {
    { load_current_build || reuse_last_build; } && return
    find_tools
    echo "objlens: building, which takes about half a minute" >&2
    runs=$root/target/run java=$JAVA_HOME/bin/java module=
    mkdir -p "$runs" && discard_killed_build && discard_changed_modules && build=$(mktemp -d "$runs/XXXXXX") &&
        ln -s "${build##*/}" "$runs/unfinished" && chmod 755 "$build" && touch "$build/checked" || return
    sources=$(fingerprint)
    rm -rf "$root/dist/target/lib" "$root"/dist/target/*.jar
    { maven -Dmaven.test.skip -pl dist -am package && assemble && pin_dates && train; } >"$build/log" 2>&1
    status=$?
    # Above 128 is death by a signal, which leaves the build unfinished.
    [ $status -gt 128 ] || rm "$runs/unfinished"
    if [ $status != 0 ]; then
        mv "$build/log" "$root/target/build.log"
        rm -rf "$build"
        grep ERROR "$root/target/build.log" | head -n 10 >&2
        fail "the build failed; its log is $root/target/build.log"
    fi
    printf '%s\n' "${build##*/}" "$java" >"$runs/next" && mv "$runs/next" "$runs/current"
    [ "$(fingerprint)" = "$sources" ] || fail "a source changed during the build; try again"
    echo "$sources" >"$build/fingerprint"
    # shellcheck disable=SC2012 # Only ls sorts by date, and mktemp chose the names.
    ls -td "$runs"/*/ | tail -n +4 | while read -r old; do rm -rf "$old"; done
}

# run_step CLASS ARGUMENT... runs a step that is written in Java.
run_step() {
    class=dev.objlens.dist.$1
    shift
    "$java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "$build/lib/*" "$class" "$@"
}

assemble() {
    mv "$root/dist/target/lib" "$build/lib" && cp "$root"/dist/target/objlens-dist-*.jar "$build/lib" &&
        run_step MergedJar "$build/objlens.jar" "$build/native" "$build"/lib/*.jar
}

# Makes each start-up cache from the runs of its commands.
train() (
    cd "$root" && OBJLENS_JAVA_OPTS= && export DEBUGINFOD_URLS='' OBJLENS_CACHE="$build/scratch" || exit
    for runs in dist/src/main/training/*.txt; do
        choose_cache "$(basename "$runs" .txt)"
        grep '^[^#]' "$runs" >>"$build/$cache.runs"
    done
    for runs in "$build"/*.runs; do
        (choose_tuning help && run_java -XX:AOTCacheOutput="${runs%.runs}.aot" Training "$runs") || exit
    done
    rm -rf "$build/scratch" "$build"/*.runs
)

build_if_stale() {
    load_current_build || reuse_last_build || { locked build_anew && load_last_build; }
}

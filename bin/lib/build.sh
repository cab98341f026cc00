# Finding a JDK, and building. Sourced, with $root set.

fail() {
    echo "objlens: $*" >&2
    exit 1
}

# Exports JAVA_HOME as the first JDK 25 or later among the usual places.
find_jdk() {
    on_path=$(command -v javac) && on_path=$(dirname "$(dirname "$(readlink -f "$on_path")")")
    for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/jdk* \
        /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
        [ -x "$home/bin/javac" ] && [ -f "$home/release" ] || continue
        version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release")
        if [ "${version:-0}" -ge 25 ]; then
            JAVA_HOME=$(cd "$home" && pwd)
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

# Runs a command while no other build uses this checkout. The lock is a link that names its owner.
locked() (
    mkdir -p "$root/target" 2>/dev/null && [ -w "$root/target" ] || fail "cannot build: $root/target is not writable"
    lock=$root/target/lock
    until ln -s $$ "$lock" 2>/dev/null; do
        owner=$(readlink "$lock") || continue
        if kill -0 "$owner" 2>/dev/null; then
            sleep 1
        elif mkdir "$lock.$owner" 2>/dev/null; then
            # Only the waiter that made this folder clears the dead owner's lock.
            rm -f "$lock"
        fi
    done
    trap 'rm -f "$lock"' EXIT
    trap 'exit 1' HUP INT TERM
    "$@"
)

# Each build gets a folder of its own, so a running objlens keeps its files.
build_anew() {
    load_current_build && return
    find_tools
    echo "objlens: building, which takes about half a minute" >&2
    root=$(cd "$root" && pwd)
    runs=$root/target/run
    mkdir -p "$runs" && build=$(mktemp -d "$runs/XXXXXX") && chmod 755 "$build" && touch "$build/started" || return
    java=$JAVA_HOME/bin/java
    rm -rf "$root/dist/target/lib"
    if ! { maven -Dmaven.test.skip -pl dist -am package && assemble && train; } >"$build/log" 2>&1; then
        mv "$build/log" "$root/target/build.log"
        rm -rf "$build"
        grep ERROR "$root/target/build.log" | head -n 10 >&2
        fail "the build failed; its log is $root/target/build.log"
    fi
    printf '%s\n' "${build##*/}" "$java" >"$runs/next" && mv "$runs/next" "$runs/current"
    ls -td "$runs"/*/ | tail -n +4 | while read -r old; do rm -rf "$old"; done
}

# objlens.jar only names the other jars, which keeps the class path short and the same for every start.
assemble() (
    cd "$build" && mv "$root/dist/target/lib" lib && cp "$root"/dist/target/objlens-dist-*.jar lib &&
        { echo "Class-Path: " && printf '  %s\n' lib/*.jar; } >manifest &&
        "$JAVA_HOME/bin/jar" --create --file objlens.jar --manifest manifest
)

# Makes one start-up cache for each tuning, from the runs of its commands.
train() (
    cd "$root" && OBJLENS_JAVA_OPTS= && export DEBUGINFOD_URLS= OBJLENS_CACHE="$build/scratch" || exit
    grep '^[^#]' dist/src/main/training.txt | while read -r command arguments; do
        choose_tuning "$command" "$arguments"
        echo "$command $arguments" >>"$build/$tuning.runs"
    done
    for runs in "$build"/*.runs; do
        read -r command arguments <"$runs"
        (
            choose_tuning "$command" "$arguments"
            run_java -XX:AOTCacheOutput="$build/$tuning.aot" dev.objlens.dist.Training "$runs"
        ) || exit
    done
    rm -rf "$build/scratch"
)

build_if_stale() {
    load_current_build && return
    locked build_anew || return
    load_current_build || fail "a source changed during the build or is dated in the future; try again"
}

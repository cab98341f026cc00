// The program of the constructed recordings. It is never run.
volatile int sink;

__attribute__((noinline)) static int leaf(int n) {
    return sink * n + 1;
}

__attribute__((always_inline)) static inline int helper(int n) {
    int result = leaf(n + sink);
    sink = result;
    return result;
}

__attribute__((noinline)) int outer(int n) {
    return helper(n) + sink;
}

// Some layouts give this section a segment of its own.
__attribute__((noinline, section(".far"))) int far(int n) {
    return outer(n) ^ sink;
}

__attribute__((noinline, noreturn)) void stop(void) {
    for (;;) sink++;
}

// Its return address is the first byte of the next function.
__attribute__((noinline)) void ends_in_call(void) {
    sink = far(sink);
    stop();
}

void _start(void) {
    ends_in_call();
}

static inline int body(int x) { return x * 11 + 3; }

/* Opens with inlined code, so its line sequence starts before its own declaration. */
__attribute__((noinline)) int one(int x) {
    return body(x);
}

__attribute__((noinline)) int two(int x) {
    return x * 11 + 3;
}

int start(int x) { return one(x) + two(x + 1); }

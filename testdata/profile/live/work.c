static inline unsigned scramble(unsigned x) {
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ x << 5;
}

__attribute__((noinline)) static unsigned grind(unsigned x) {
    for (int i = 0; i < 50; i++) x = scramble(x);
    return x;
}

__attribute__((noinline, visibility("hidden"))) unsigned churn(unsigned seed, int depth) {
    unsigned x = grind(seed);
    return depth == 0 ? x : grind(churn(x, depth - 1)) | 1;
}

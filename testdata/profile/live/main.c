// With work.c, a program for link-time optimization whose hot functions are not exported.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

unsigned churn(unsigned seed, int depth);

int main(int argc, char **argv) {
    if (argc < 2) {
        // For tests of a live process: tell two addresses, and wait.
        printf("%p %p\n", (void *)churn, (void *)main);
        fflush(stdout);
        return getchar() == 0;
    }
    unsigned state = 1;
    struct timespec now;
    while (clock() < atol(argv[1]) * (CLOCKS_PER_SEC / 1000)) {
        for (int i = 0; i < 100; i++) {
            clock_gettime(CLOCK_MONOTONIC, &now);
            state = churn(state, state >> 8 & 7);
        }
    }
    return state == 0;
}

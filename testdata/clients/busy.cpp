// Spends its time in inlined calls. Given an argument, it reads past the end of a heap block instead.
#include <stdlib.h>

namespace work {
__attribute__((always_inline)) inline unsigned scramble(const volatile unsigned *cells, int index) {
    return cells[index] * 2654435761u;
}

__attribute__((always_inline)) inline unsigned accumulate(const volatile unsigned *cells, int count) {
    unsigned total = 0;
    for (int index = 0; index < count; index++) {
        total = (total >> 3) + scramble(cells, index);
    }
    return total;
}

__attribute__((noinline)) unsigned repeat(const unsigned *cells, int count, int rounds) {
    unsigned total = 0;
    while (rounds-- > 0) {
        total += accumulate(cells, count);
    }
    return total;
}
} // namespace work

int main(int count, char **) {
    unsigned *cells = static_cast<unsigned *>(calloc(1000, sizeof(unsigned)));
    return work::repeat(cells, 999 + count, 200000) != 0;
}

#include "calc.h"

volatile unsigned sink;

#ifndef TIDY
/* Never called, and all in one section, which is longer than the address of the live code. */
#define ONE(n) unsigned dead##n(unsigned x) { return mix(x, n); }
#define FOUR(n) ONE(n##1) ONE(n##2) ONE(n##3) ONE(n##4)
#define SIXTEEN(n) FOUR(n##1) FOUR(n##2) FOUR(n##3) FOUR(n##4)
SIXTEEN(1) SIXTEEN(2) SIXTEEN(3)
#endif

__attribute__((section(".text.live"))) void start(void) {
    for (;;)
        sink = mix(mix(mix(sink, 1), sink), mix(sink, mix(sink, 2)));
}

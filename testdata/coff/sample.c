int counter = 1;
static __attribute__((noinline)) int step(int x) { return x + counter; }
__attribute__((section(".text$with_a_long_name"))) int a_long_function_name(int x) { return step(x) * 3; }
__declspec(dllexport) int eight888(int x) { return a_long_function_name(x) + 1; }

// One of each kind of symbol and relocation, with no need of a runtime library.
extern "C" int imported(int);
extern "C" int importedData;

namespace shapes {
template <typename T> __attribute__((noinline)) T twice(T value) { return value + value; }

__attribute__((noinline)) static int local(int value) { return imported(value) + importedData; }

int area(int side) { return twice(side) + local(side); }

__attribute__((visibility("hidden"))) int perimeter(int side) { return imported(4 * side); }
} // namespace shapes

static int cells[80];
// Pointers one after another, a gap and one more: packed tables use each of their forms.
struct Table { int *row[10]; char gap[600]; int *last; int *outside; } table = {
    {cells, cells + 1, cells + 2, cells + 3, cells + 4, cells + 5, cells + 6, cells + 7, cells + 8, cells + 9},
    {}, cells + 79, &importedData - 1};
extern "C" void *firstRow() { return &table; }
#if defined(__ELF__) && defined(__x86_64__)
__asm__(".symver firstRow, row@V1");
#endif
const char *greeting = "hello,\tworld";

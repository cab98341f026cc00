// Globals and locals of each kind of type, some in an inlined call.
namespace ns {
int table[10] = {1};
struct Shape {
    static long made;
    int sides[3];
    int measure(int scale);
};
long Shape::made = 3;
} // namespace ns

static const char text[] = "hello";

__attribute__((noinline)) void use(const void *pointer) { asm volatile("" : : "r"(pointer) : "memory"); }

__attribute__((always_inline)) inline int inner(int start) {
    char buffer[7];
    use(buffer);
    return start + buffer[0];
}

__attribute__((noinline)) int ns::Shape::measure(int scale) {
    static int calls;
    int grid[2][3];
    int (Shape::*method)(int) = &Shape::measure;
    use(&calls), use(grid), use(&method), use(text), use(table), use(&made);
    for (int i = 0; i < scale; i++) {
        const Shape copy = *this;
        use(&copy);
    }
    return inner(scale);
}

extern "C" int start() {
    ns::Shape shape{};
    return shape.measure(2) + 1;
}

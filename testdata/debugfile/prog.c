struct shape {
    long width, height, depth;
    struct shape *parent, *first_child, *next_sibling;
    const char *name;
};

struct shape box;

static __attribute__((noinline)) long volume(struct shape *shape) {
    return shape->width * shape->height * shape->depth;
}

long start(void) {
    return volume(&box) + BUILD;
}

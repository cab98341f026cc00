// Functions whose entries lie inside another function's or a class's.
volatile unsigned sink;

namespace outer {

unsigned run(unsigned seed) {
    struct Local {
        static unsigned twice(unsigned x) {
            return x * 2;
        }
    };
    auto add = [seed](unsigned x) {
        return x + seed;
    };
    return add(Local::twice(sink));
}

namespace {

struct Hidden {
    unsigned get() const;
};

unsigned Hidden::get() const {
    return sink;
}

}

}

extern "C" void start() {
    sink = outer::run(outer::Hidden().get());
}

// Uses each kind of record and member that clang writes.
struct Base { virtual int size() const; static int count; };
struct Other { int bits : 3; };
enum Level : long long { Low = -1, High = 1LL << 40 };
union Either { float real; char bytes[4]; };
struct Shape : Other, virtual Base {
    struct Inner { Level level; } inner;
    void scale(int);
    void scale(Either, int Other::*);
    virtual void draw();
};
int measure(Shape &shape) { return shape.bits; }

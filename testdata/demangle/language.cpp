// One use of each language feature that has a mangling of its own.
#include <compare>
#include <cstddef>
#include <iosfwd>
#include <new>
#include <typeinfo>

template <class...> struct List {};
template <auto...> struct Values {};
struct Point { int x, y; int get() const; int set(int); static int make(); };
enum Colour { red, green };

// Declarators
void types(signed char, unsigned char, short, unsigned short, long long, unsigned long long, __int128,
           unsigned __int128, long double, __float128, wchar_t, char8_t, char16_t, char32_t, decltype(nullptr), ...) {}
void pointers(void (*)(int), void (**)(), void (*const&)(), void (*(*)(int))(char), void (&(*)(int))(char)) {}
void arrays(int (*)[3], const char (&)[2][3], void (*(&)[4])(), int (*(*)())[5], int (&&)[]) {}
void members(int Point::*, int (Point::*)() const, void (Point::*const*)() &&, int (Point::*)[2],
             void (*Point::*)(), int* (Point::*)() const volatile & noexcept) {}
void bare(List<void(), int[2], void (*(int))(char), void() const, int* (), void (*)() noexcept, int* __restrict>) {}
void extended(_Complex double, float __attribute__((vector_size(16))), std::ostream&, std::istream*, std::iostream&) {}
template <class T> void (*returnsFunction(T))(T) { return nullptr; }
template <class T> T (&returnsArray(T (&a)[2]))[2] { return a; }
template <class T> void qualified(const T&, const volatile T*) {}
template <class T> void constant(const T&) {}
template <class T> void collapsed(T&&, T&) {}
template <class... T> void pack(T&&...) {}
template <class... T> void packFirst(T..., int) {}
template <class... T> void packInside(List<List<T>...>, List<List<int>, T...>, List<T..., int>) {}
template <template <class...> class C, class T> void templateTemplate(C<T>, C<int, T>) {}
void plain();
void useDeclarators(int (&a)[2]) {
    returnsFunction(1); returnsArray(a); qualified<const int>(1, nullptr); constant(plain); constant(a);
    collapsed<int&>(a[0], a[1]); collapsed<int&&>(1, a[1]); pack(); pack(1, a, "text", plain); packFirst<>(1);
    packInside<>({}, {}, {}); packInside<int, char>({}, {}, {}); templateTemplate<List, char>({}, {});
}

// Operators and special members
struct Operators {
    Operators(); ~Operators();
    void operator+(int); void operator-(); void operator<<=(int); void operator()(int) const&; void operator[](int);
    void operator->*(int); void operator,(int); void operator++(int); int operator<=>(int); void operator co_await();
    static void* operator new[](std::size_t); static void operator delete(void*);
    operator bool() const; template <class T> operator T*(); template <class T> operator List<T>();
    template <class T> void operator<(T); template <class T> void operator<<(T); template <class T> Operators(T, T);
};
int operator""_km(unsigned long long);
void useOperators() {
    Operators o, p(1, 2); o + 1; -o; o <<= 1; o(1); o[1]; o->*1; o, 1; o++; o <=> 1; o.operator co_await();
    delete new Operators[1]; o.operator bool(); o.operator char*(); o.operator List<int>(); o < 'c'; o << 1.0; 1_km;
}

// Special names
struct Base { Base(int); virtual Base* clone(); virtual ~Base(); };
struct Left : virtual Base { Left(); Left* clone() override; };
struct Other { virtual void run(); };
struct Diamond : Left, Other { Diamond(); void run() override; };
struct Heir : Base { using Base::Base; };
Left* Left::clone() { return new Left; }
Diamond::Diamond() : Base(1) { Heir heir(1); }
void Diamond::run() {}
thread_local Operators perThread;
const int& temporary = Point::make();
auto [first, second] = Point{Point::make(), 2};
Operators* tls() { return &perThread; }

// Local and unnamed entities
namespace { struct Hidden { void run() {} }; }
static void internal() { Hidden().run(); }
struct [[gnu::abi_tag("v2", "x")]] Tagged { Tagged(); template <class T> [[gnu::abi_tag("t")]] Tagged(T); };
Tagged tagged() { internal(); return Point::make() ? Tagged() : Tagged(1); }
struct Outer { struct { void run() {} } a; struct { Operators o; } b; void f(int = [] { return 1; }()); };
inline auto inVariable = [](int) { return 1; };
template <class T> int locals(T) {
    static int counter = Point::make();
    { static int counter = Point::make(); }
    struct Local { Local() {} static void run(T) {} };
    Local().run({}); pack(Local());
    [](auto x, auto&... rest) { pack(x); }(1, counter, counter);
    []<class U, int N>(U (&)[N]) {}("ab");
    []<class... U>(U...) {}(1, 'c');
    [] { [](T*) mutable {}(nullptr); }();
    return counter;
}
void useLocals() { locals('c'); Outer o; o.a.run(); o.f(); inVariable(1); pack(o.a); }

// Literals
int global;
void literals(Values<1, -2, 3u, 4l, 5ul, 6ll, 7ull, true, false, 'c', short(-8), green, nullptr, (int*)nullptr>) {}
void addresses(Values<&global, plain, &Point::x, &Point::get, &Point::set, &Point::make>) {}
void objects(Values<1.5f, -0.1, Point{1, 2}>) {}
struct Text { char bytes[6]; };
void text(Values<Text{"a\n\"\1f"}>) {}
template <Point P> const Point* object() { return &P; }
const Point* useObject() { return object<Point{3, 4}>(); }

// Expressions
#define EXPRESSION(name, ...) \
    template <class T, class... P> auto name(T t, Point p, P... ps) -> List<decltype(__VA_ARGS__)> { return {}; } \
    void name##Use() { name(1, {}, 2, 3L); }
template <class T> struct Trait { static const int value = 1; struct Inner { static const int value = 2; };
                                  template <class> static int get(); };
int callee(...);
EXPRESSION(arithmetic, (t + 1) * t - t / (2 % t))
EXPRESSION(comparison, t > 1 && (t >> 1 <= 2 || !t))
EXPRESSION(assignment, t = t += ~t ^ -t)
EXPRESSION(increment, ++t + t--)
EXPRESSION(conditional, t ? &t : (t, &*&t))
EXPRESSION(subscript, (&t)[t])
EXPRESSION(member, (t, p).x + (t, &p)->y + (t, p).get())
EXPRESSION(call, callee(t, ps...))
EXPRESSION(qualifiedCall, ::callee(t) + Trait<T>::template get<T>())
EXPRESSION(casts, static_cast<long>(t) + (char)t + T() + *reinterpret_cast<T*>(t) + *const_cast<T*>(&t))
EXPRESSION(sizes, sizeof(T) + sizeof t + alignof(T) + sizeof...(P))
EXPRESSION(parameterCount, sizeof...(ps))
EXPRESSION(allocation, new T(t))
EXPRESSION(placement, ::new (&t) T)
EXPRESSION(deletion, delete[] &t)
EXPRESSION(braces, T{t} + Point{t, 1}.x)
EXPRESSION(designators, Point{.x = t, .y = 2})
EXPRESSION(throwing, t ? throw t : throw)
EXPRESSION(folds, (ps + ...) + (... * ps) + (t - ... - ps) + (ps | ... | 1))
EXPRESSION(typeFold, (sizeof(P) + ...))
EXPRESSION(scopes, Trait<T>::value + Trait<T>::Inner::value)
EXPRESSION(destructor, t.~T())
EXPRESSION(string, callee("text", t, 1.5, nullptr))
template <int N> void bounds(int (&)[N + 1], Values<(N > 1), N < 2>) {}
template <bool B> void throws(void (*)() noexcept(B)) {}
void useBounds(int (&a)[2]) { bounds<1>(a, {}); throws<true>(nullptr); }

// Constraints
template <class T> concept Small = sizeof(T) < 8;
template <Small T> void constrained(T) {}
template <class T> void trailing(T) requires Small<T> && (sizeof(T) > 1) {}
template <class T> requires requires(T t) { t + 1; typename List<T>; { t } noexcept -> Small; requires Small<T>; }
void required(T) {}
template <auto V, class T, T W> void deduced() {}
template <class T> struct Befriended { friend void visit(Befriended) requires Small<T> {} };
void useConstraints() { constrained(1); trailing(1); required(1); deduced<1, char, 'c'>(); visit(Befriended<int>()); }

#ifdef __clang__
struct Explicit { void run(this Explicit&, int) {} };
EXPRESSION(nothrow, noexcept(t + 1))
EXPRESSION(identity, typeid(T) == typeid(t))
void clangOnly(_BitInt(7), _Float16, __attribute__((address_space(1))) const int*, int, Explicit e) { e.run(1); }
void enabled(int n) __attribute__((enable_if(n > 0, ""))) {}
#endif

// Names that c++filt misreads; see corrections.tsv.
struct Holder { struct {} unnamed; };
void afterUnnamed(decltype(Holder::unnamed), Point*, Point*) {}
template <class F> void take(F&) {}
template <class T> void give(T&) { auto lambda = [] {}; take(lambda); }
void useMisread() { give(global); }

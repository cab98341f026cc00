// Constraints, lambdas and objects as arguments in depth, and C++23 to C++26. For Clang only.
#include <compare>
#include <coroutine>
#include <initializer_list>
#include <typeinfo>
#include <new>
template <class...> struct List {};
template <auto...> struct Values {};
template <class T> concept Small = sizeof(T) < 8;
template <class T, class U> concept Like = sizeof(T) == sizeof(U);
template <class... T> concept All = (Small<T> && ...);
struct Point { int x, y; };
struct Base { int b; }; struct Derived : Base { int d[3]; };
union Either { int i; float f; };
struct Anon { union { int a; char b; }; };
Derived derived; int array[4];
template <class... T> int sink(T...) { return 0; }
// Abbreviated templates and constraints
void terse(Small auto, Like<int> auto&, auto...) {}
template <Small... T> void packed(T...) {}
template <Small auto V> void value() {}
template <Like<int> auto... V> void values() {}
template <template <Small> class C> void wrapper() {}
template <template <class, auto...> class... C> void wrappers() {}
template <class, auto...> struct Mixed {};
template <Small> struct Box {};
template <class... T> requires (Small<T> && ...) void folded(T...) {}
template <class... T> void foldedAfter(T...) requires (Small<T> && ...) && (sizeof...(T) > 1) {}
template <class... T> void allOf(T...) requires All<T...> {}
template <class T> Small auto constrainedReturn(T) { return 1; }
template <class T> decltype(auto) declReturn(T) { return 1; }
template <class T> struct Holder {
  void plain() requires Small<T> {}
  template <class U> void both(U) requires Like<T, U> {}
  template <class U> requires Like<T, U> void head(U) {}
  template <Like<T> U> void param(U) {}
  template <class U> Holder(U) requires Like<U, T> {}
  Holder() requires Small<T> {}
  ~Holder() requires Small<T> {}
  template <class U> friend void visit(Holder, U) requires Like<T, U> {}
  friend bool operator==(Holder, Holder) requires Small<T> { return true; }
  template <Small U> operator U() { return {}; }
  template <class U> void needs(U u) requires requires(T t) { t + u; { u } -> Like<T>; } {}
  template <class U> static inline int var = [] { return 1; }();
  int field = [](auto x) { return x; }(1);
  template <T V> void typed() {}
  template <class... U> void many(U...) requires (Like<T, U> && ...) {}
};
template <class... T> struct Pack { template <class U> void f(U) requires (Like<T, U> && ...) {} void g() requires All<T...> {} };
void useConstraints() {
  int i; terse(1, i, 2.0, 'c'); packed(1, 'c'); packed(); value<1>(); values<1, 2u>(); wrapper<Box>(); wrappers<Mixed, Mixed>();
  folded(1, 'c'); foldedAfter(1, 'c'); allOf(1, 'c'); constrainedReturn(1); declReturn(1);
  Holder<int> h, g(1u); h.plain(); h.both(1.f); h.head(1.f); h.param(1.f); visit(h, 1.f); (void)(h == h); h.operator char(); h.needs(1.f); sink(h.var<char>); h.typed<3>(); h.many(1u, 1.f);
  Pack<int, float> p; p.f(1u); p.g();
}
// Lambdas
template <class T> void lambdas(T) {
  []<Small U>(U) {}(1);
  []<class U> requires Small<U> (U) {}(1);
  [](Small auto x) requires Like<decltype(x), T> {}(1);
  []<class U>(U, auto, T) { [](auto, U) {}(1.0, {}); []<class V>(V, U) {}('c', {}); }(1, 2L, {});
  []<auto N, template <class...> class C, class... A>(Values<N>, C<A...>) {}(Values<1>{}, List<int, char>{});
  []<int... N>(Values<N...>) {}(Values<1, 2>{});
  [](auto... a) { sink([=] { return a; }()...); }(1, 'c');
  auto ret = [](auto a) -> decltype(a + 1) { return a; }; ret(1);
  int (*f)(int) = [](auto a) { return a; }; f(1);
  auto g = [](auto&& a, auto&&... b) noexcept {}; g(1, f, 'c'); sink(g);
}
void useLambdas() { lambdas(1u); }
template <class T> auto unevaluated(T) -> List<decltype([] {})> { return {}; }
template <auto F = [] {}> void defaulted() {}
template <class T> inline auto perType = [](T, auto) {};
void useMore() { defaulted(); perType<int>(1, 'c'); static auto [a, b] = Point{(int)(long)&array, 1}; }
// Objects as arguments
template <unsigned N> struct Fixed { char s[N]; constexpr Fixed(const char (&t)[N]) { for (unsigned i = 0; i < N; i++) s[i] = t[i]; } };
template <Fixed F> void named() {}
template <Fixed F> int operator""_f() { return 0; }
template <char...> int operator""_c() { return 0; }
struct Wide { char16_t s[3]; double d; const int* p; int Point::*m; bool b; };
void useObjects() { named<"hello">(); named<"">(); "xy"_f; 12_c; sink(Values<Either{.f = 1}, Derived{{1}, {2, 3}}, Anon{}>{});
  sink(Values<Wide{u"ab", -0.0, &array[0], &Point::y, true}>{}); sink(Values<1.0L, 2.5, u8'a', U'b', L'c', (__int128)1 << 70, (int Point::*)nullptr>{}); 
  sink(Values<&array[1], &derived.d[1], (int Derived::*)&Base::b, &array[4], (Base*)&derived>{});
  sink(Values<(_Complex double){1, 2}>{});
}
// Coroutines
struct Task { struct promise_type { Task get_return_object() { return {}; } std::suspend_never initial_suspend() { return {}; } std::suspend_never final_suspend() noexcept { return {}; } void return_void() {} void unhandled_exception() {} }; };
template <class T> Task coroutine(T) { co_await std::suspend_always{}; }
void useCoroutine() { coroutine(1); [](auto) -> Task { co_return; }(1); }
// C++23
struct Self { template <class S> void get(this S&&) {} void operator()(this auto, int) {} static void operator[](int, int) {} operator int(this Self) { return 0; } };
void useSelf() { Self s; s.get(); s(1); s[1, 2]; (void)(int)s; [](this auto self, int) {}(1); []() static {}(); sink(Values<&Self::get<Self>>{}); }
#define EXPRESSION(name, ...) template <class T, class... P> auto name(T t, Point p, P... ps) -> List<decltype(__VA_ARGS__)> { return {}; } void name##Use() { name(1, {}, 2, 3L); }
EXPRESSION(decayCopy, auto(t))
EXPRESSION(decayBraces, auto{t})
EXPRESSION(threeWay, t <=> t)
EXPRESSION(newArray, new T[t])
EXPRESSION(newBraces, new T{t})
EXPRESSION(newAuto, new auto(t))
EXPRESSION(newEmpty, new T())
EXPRESSION(globalDelete, ::delete &t)
EXPRESSION(conceptId, Small<T> + Like<T, int>)
EXPRESSION(sizeofValue, alignof(T) + sizeof(P...[0]))
EXPRESSION(negative, -(-t) - -1 + +t)
EXPRESSION(memberPointer, (t, p).*(t, &Point::x))
EXPRESSION(explicitOperator, (t, std::strong_ordering::less) == 0)
EXPRESSION(initList, sink<std::initializer_list<T>>({t, t}))
EXPRESSION(nestedExpansion, sink(sink(ps..., ps)...))
template <class... T> void indexType(T...[0], T...[1]) {}
template <int I, class... T> void indexBy(T...[I]) {}
template <int... N> void indexValue(Values<N...[1]>) {}
void useIndex() { indexType<int, char>(1, 'c'); indexBy<1, int, char>('c'); indexValue<4, 5>({}); }
template <class T> struct Deduced { Deduced(T); };
template <Deduced D> void placeholder() {}
EXPRESSION(deduction, Deduced(t))
template <class T> void trait(List<__remove_cvref(T), __decay(T), __underlying_type(T)>, Values<__is_same(T, int)>) {}
enum E : char {}; void useTrait() { trait<E>({}, {}); }
template <class T> void typeOf(__typeof__(T()) *) {}
typedef float M __attribute__((matrix_type(2, 3))); void matrix(M, _Atomic(int)*, __bf16, unsigned _BitInt(9), float __attribute__((ext_vector_type(4))), void (__attribute__((ms_abi)) *)()) {}
template <int N> void bits(_BitInt(N), int __attribute__((vector_size(N)))) {} void useBits() { bits<16>({}, {}); }
int __attribute__((target_clones("avx2", "default"))) cloned(int) { return 1; } int useCloned() { return cloned(1); }
void block(void (^b)(int)) { ^{ static int x; sink(&x); }(); }

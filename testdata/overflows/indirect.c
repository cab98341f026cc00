/* References that a linker sends through the PLT or the GOT, or rewrites. */
extern int imported(int);
extern int imported_data;
extern __thread int imported_local;
extern int absent(void) __attribute__((weak));

__thread int general;
static __thread int local_one, local_two;
__thread int initial __attribute__((tls_model("initial-exec")));
int data = 1;

static int plain(void) { return data; }
static void *choose(void) { return plain; }
int chosen(void) __attribute__((ifunc("choose")));

__attribute__((noinline)) int preemptible(int x) { return x + local_one++ + local_two++; }

int _start(void) {
    return imported(imported_data) + imported_local + general + initial + chosen() + preemptible(data) +
           (absent ? absent() : 0);
}

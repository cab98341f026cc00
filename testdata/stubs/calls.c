/* Calls through each kind of stub. */
int puts(const char *);
int atoi(const char *);
void release(void *);
int _ZN4util5parseEi(int);

/* A function whose address is taken too is called through .plt.got by some linkers. */
void *taken(void) { return release; }

#ifdef __ELF__
static int plain(void) { return 1; }
static void *volatile best = plain;
static void *choose(void) { return best; }
static int chosen(void) __attribute__((ifunc("choose")));
#else
#define chosen() 1
#endif

int report(const char *text) {
    puts(text);
    release(0);
    return atoi(text) + chosen() + _ZN4util5parseEi(2);
}

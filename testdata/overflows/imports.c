int imported_data;
__thread int imported_local;

int imported(int x) { return x; }
void *__tls_get_addr(void *index) { return index; }

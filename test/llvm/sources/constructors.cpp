// Constructors and destructors whose priorities are out of order, and a section that is walked by its bounds.
volatile int state;

__attribute__((constructor(300))) void second() { state = 2; }
__attribute__((constructor)) void last() { state = 4; }
__attribute__((constructor(1000))) void third() { state = 3; }
__attribute__((constructor(200))) void first() { state = 1; }
__attribute__((destructor(200))) void finish() { state = 0; }

__attribute__((section("table"), used)) int entry = 1;
extern int __start_table[], __stop_table[];

extern "C" __attribute__((amdgpu_kernel)) void count(long *out) { *out = __stop_table - __start_table; }

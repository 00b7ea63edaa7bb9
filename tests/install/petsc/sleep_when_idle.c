// A waiting rank yields its core. On a busy machine that gives a whole time slice to another program for each
// message, and a run of a second takes many minutes. A short sleep does not.
#include <sched.h>
#include <time.h>

int sched_yield(void) { return nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL); }

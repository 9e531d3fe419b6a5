// The library that Playproof preloads into Godot on Linux. It replaces functions of the C library,
// to do what a script can't: virtual time, snapshots by fork, and guards. Each part stays out of the
// way until the addon calls for it, so a wrapper script that starts Godot isn't affected.
#pragma once
#define _GNU_SOURCE

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>

// Marks a replacement.
#define EXPORT __attribute__((visibility("default")))

// The function that `name` replaces.
#define REAL(name) \
  ({ \
    static __typeof__(name) *real; \
    real ? real : (real = (__typeof__(name) *)dlsym(RTLD_NEXT, #name)); \
  })

// threads.c
void threads_follow(void);
bool threads_adopt(void);
void threads_catch_up(void);
bool threads_allow_fork(void);
void threads_forget(void);
bool threads_sleep(int64_t microseconds);

// clock.c
void clock_start(void);
void clock_pass(int64_t microseconds);
void clock_align(int64_t ticks);
void clock_set_date(int64_t seconds);
int64_t clock_now(void);

// forks.c
bool forks_start(const char *folder);
const char *forks_save(const char *name);
void forks_restore(const char *name, const char *note);
void forks_free(const char *name);
int forks_try_exit(void);

// files.c
void files_guard(const char *scratch, const char *overlay);

// outside.c
void outside_guard(const char *what);
void outside_forget_sockets(void);
bool outside_has_sockets(void);
bool outside_was_refused(void);

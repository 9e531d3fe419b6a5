// The virtual clock. Godot's ticks, its date and `randomize()` all come from these functions.
#include "native.h"

#include <stdatomic.h>
#include <sys/time.h>
#include <time.h>

#define SECOND 1000000

static bool is_virtual;
// In microseconds. `origin` is the real clock at the start, and the others count from there.
static int64_t origin, frame_began, date = -1;
static _Atomic int64_t now;

void clock_start(void) {
  struct timespec real;
  REAL(clock_gettime)(CLOCK_MONOTONIC_RAW, &real);
  origin = real.tv_sec * (int64_t)SECOND + real.tv_nsec / 1000;
  is_virtual = true;
}

// Given the engine's last reading, makes its ticks start at the same number in each run.
void clock_align(int64_t ticks) {
  origin += now - ticks + SECOND / 2;
  now = frame_began = 0;
}

// Ends a frame of this length. One that has slept for longer takes that long.
void clock_pass(int64_t microseconds) {
  frame_began += microseconds;
  now = frame_began = now > frame_began ? now : frame_began;
}

void clock_set_date(int64_t seconds) { date = seconds * SECOND; }

int64_t clock_now(void) { return now; }

// Each reading takes a microsecond, so that a loop that waits for the clock ends, and two
// generators that are seeded in one frame differ.
EXPORT int clock_gettime(clockid_t clock, struct timespec *time) {
  if (!is_virtual || clock != CLOCK_MONOTONIC_RAW) return REAL(clock_gettime)(clock, time);
  int64_t reading = origin + ++now;
  *time = (struct timespec){reading / SECOND, reading % SECOND * 1000};
  return 0;
}

EXPORT int gettimeofday(struct timeval *restrict time, void *restrict zone) {
  if (date < 0) return REAL(gettimeofday)(time, zone);
  int64_t reading = date + ++now;
  *time = (struct timeval){reading / SECOND, reading % SECOND};
  return 0;
}

EXPORT time_t time(time_t *result) {
  if (date < 0) return REAL(time)(result);
  time_t reading = (date + ++now) / SECOND;
  return result ? *result = reading : reading;
}

EXPORT int nanosleep(const struct timespec *time, struct timespec *left) {
  int64_t microseconds = time->tv_sec * (int64_t)SECOND + time->tv_nsec / 1000;
  if (threads_sleep(microseconds)) return 0;
  if (!is_virtual) return REAL(nanosleep)(time, left);
  now += microseconds;
  threads_catch_up();
  return 0;
}

// Keeps Godot's other threads in step with the main one.
//
// A thread that waits or sleeps parks here, on a semaphore of its own. Between frames the main thread
// waits until all have parked, so their work ends in the same frame in each run. The audio mixer is
// one that sleeps, which makes sounds last for virtual time.
//
// A fork has no threads but the main one. The engine's own keep nothing on their stacks while they
// idle, so a fork starts each from the top when it is next woken.
#include "native.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define MILLISECOND 1000000L
// A thread that hasn't parked is left to run free if it is blocked after this long, as when it reads
// a socket, or is still busy after the longer time.
#define BLOCKED (250 * MILLISECOND)
#define BUSY (4000 * MILLISECOND)

enum state { RUNNING, FREE, PARKED, ENDED };

struct thread {
  struct thread *next;
  void *(*routine)(void *), *argument;
  // What its creator knows it by, and what runs it in this process, if `is_here`.
  pthread_t name, runner;
  _Atomic pid_t task;
  enum state state;
  bool is_of_engine, is_here, is_being_joined;
  // While it is parked: what it waits for, or else until when it sleeps.
  pthread_cond_t *condition;
  int64_t alarm;
  // How deep its stack is now, and was when it first idled.
  char *top;
  long depth, idle_depth;
  sem_t wakeup;
};

static bool is_following, has_adopted;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
// The newest first.
static struct thread *threads;
static int running;
static bool is_awaited;
static sem_t all_parked;
static __thread __attribute__((tls_model("initial-exec"))) struct thread *self;

#define EACH(it) for (struct thread *it = threads; it; it = it->next)

static int64_t read_clock(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000 * MILLISECOND + time.tv_nsec;
}

static bool wait_for(sem_t *semaphore, int64_t nanoseconds) {
  int64_t end = read_clock(CLOCK_REALTIME) + nanoseconds;
  struct timespec deadline = {end / (1000 * MILLISECOND), end % (1000 * MILLISECOND)};
  int result;
  while ((result = sem_timedwait(semaphore, &deadline)) && errno == EINTR) {}
  return !result;
}

// This and `wake` need the lock.
static void set_state(struct thread *thread, enum state state) {
  running += (state == RUNNING) - (thread->state == RUNNING);
  thread->state = state;
  if (!running && is_awaited) {
    is_awaited = false;
    sem_post(&all_parked);
  }
}

static void *run(void *thread) {
  self = thread;
  self->task = syscall(SYS_gettid);
  self->top = __builtin_frame_address(0);
  void *result = self->routine(self->argument);
  pthread_mutex_lock(&lock);
  set_state(self, ENDED);
  pthread_mutex_unlock(&lock);
  self = NULL;
  return result;
}

static void wake(struct thread *thread) {
  set_state(thread, RUNNING);
  if (thread->is_here) {
    sem_post(&thread->wakeup);
    return;
  }
  thread->is_here = true;
  thread->task = 0;
  sem_init(&thread->wakeup, 0, 0);
  if (REAL(pthread_create)(&thread->runner, NULL, run, thread)) abort();
}

static void park(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t alarm) {
  pthread_mutex_lock(&lock);
  self->condition = condition;
  self->alarm = alarm;
  self->depth = self->top - (char *)__builtin_frame_address(0);
  // In this order, no signal is missed, and no fork sees it parked and still holding the mutex.
  if (mutex) pthread_mutex_unlock(mutex);
  set_state(self, PARKED);
  pthread_mutex_unlock(&lock);
}

// On a busy machine a thread may get no turn for long, which is not the same.
static bool is_blocked(const struct thread *thread) {
  char text[128] = "";
  snprintf(text, sizeof text, "/proc/self/task/%d/stat", thread->task);
  int file = open(text, O_RDONLY);
  ssize_t length = read(file, text, sizeof text - 1);
  close(file);
  return length > 0 && strstr(text, ") S ");
}

void threads_follow(void) {
  sem_init(&all_parked, 0, 0);
  is_following = true;
}

void threads_catch_up(void) {
  if (self || !is_following) return;
  pthread_mutex_lock(&lock);
  EACH(it) {
    if (it->state == PARKED && !it->condition && it->alarm <= clock_now()) wake(it);
  }
  for (int64_t waited = 0; running; waited += BLOCKED) {
    is_awaited = true;
    pthread_mutex_unlock(&lock);
    int64_t used = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    bool has_parked = wait_for(&all_parked, BLOCKED);
    bool is_stuck = !has_parked && read_clock(CLOCK_PROCESS_CPUTIME_ID) - used < MILLISECOND;
    pthread_mutex_lock(&lock);
    EACH(it) is_stuck = is_stuck && (it->state != RUNNING || is_blocked(it));
    EACH(it) {
      if ((is_stuck || waited >= BUSY) && it->state == RUNNING) set_state(it, FREE);
    }
    is_awaited = false;
    while (!sem_trywait(&all_parked)) {}
  }
  pthread_mutex_unlock(&lock);
}

// Takes the threads that there are now for the engine's.
bool threads_adopt(void) {
  if (!is_following) return false;
  has_adopted = true;
  threads_catch_up();
  pthread_mutex_lock(&lock);
  EACH(it) {
    it->is_of_engine = true;
    it->idle_depth = it->depth;
  }
  pthread_mutex_unlock(&lock);
  return true;
}

bool threads_allow_fork(void) {
  threads_catch_up();
  bool is_idle = has_adopted;
  pthread_mutex_lock(&lock);
  EACH(it) {
    bool can_restart = it->is_of_engine && it->state == PARKED && it->depth == it->idle_depth;
    is_idle &= can_restart || it->state == ENDED;
  }
  pthread_mutex_unlock(&lock);
  return is_idle;
}

// For a fork to call.
void threads_forget(void) {
  EACH(it) it->is_here = false;
}

// Tells whether this is a thread that has now slept. One of the game's also wakes by the real clock,
// since the main thread may be waiting for it.
bool threads_sleep(int64_t microseconds) {
  if (!self) return false;
  if (self->is_being_joined) return true;
  // The mixer is woken only between frames, and must not fall behind by that each time.
  park(NULL, NULL, (self->is_of_engine ? self->alarm : clock_now()) + microseconds);
  while (!wait_for(&self->wakeup, (microseconds + 1000) * 1000 + (self->is_of_engine ? BUSY : 0))) {
    pthread_mutex_lock(&lock);
    if (self->state == PARKED && !self->is_of_engine) wake(self);
    pthread_mutex_unlock(&lock);
  }
  return true;
}

EXPORT int pthread_create(pthread_t *restrict name, const pthread_attr_t *restrict attributes,
                          void *(*routine)(void *), void *restrict argument) {
  struct thread *thread = is_following ? calloc(1, sizeof *thread) : NULL;
  if (!thread) return REAL(pthread_create)(name, attributes, routine, argument);
  *thread = (struct thread){.routine = routine, .argument = argument, .state = ENDED, .is_here = true};
  sem_init(&thread->wakeup, 0, 0);
  pthread_mutex_lock(&lock);
  int error = REAL(pthread_create)(name, attributes, run, thread);
  if (!error) {
    thread->name = thread->runner = *name;
    thread->next = threads;
    threads = thread;
    set_state(thread, RUNNING);
  }
  pthread_mutex_unlock(&lock);
  if (error) free(thread);
  return error;
}

EXPORT int pthread_join(pthread_t name, void **result) {
  pthread_mutex_lock(&lock);
  struct thread **link = &threads;
  while (*link && ((*link)->name != name || (*link)->is_being_joined)) link = &(*link)->next;
  struct thread *thread = *link;
  if (thread) {
    thread->is_being_joined = true;
    if (thread->state == PARKED) wake(thread);
  }
  pthread_mutex_unlock(&lock);
  if (!thread) return REAL(pthread_join)(name, result);
  int error = thread->is_here ? REAL(pthread_join)(thread->runner, result) : 0;
  pthread_mutex_lock(&lock);
  set_state(thread, ENDED);
  for (link = &threads; *link != thread;) link = &(*link)->next;
  *link = thread->next;
  pthread_mutex_unlock(&lock);
  free(thread);
  return error;
}

// Where glibc has two versions of these, `dlsym` may give the obsolete one.
#define REAL_CONDITION(name) \
  ({ \
    static __typeof__(name) *current; \
    if (!current) current = (__typeof__(name) *)dlvsym(RTLD_NEXT, #name, "GLIBC_2.3.2"); \
    current ? current : (current = REAL(name)); \
  })

// Nothing is left in the condition itself, where a fork would find waiters that no longer exist.
EXPORT int pthread_cond_wait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex) {
  if (!self) return REAL_CONDITION(pthread_cond_wait)(condition, mutex);
  park(condition, mutex, 0);
  while (sem_wait(&self->wakeup)) {}
  return pthread_mutex_lock(mutex);
}

static void notify(pthread_cond_t *condition) {
  if (!is_following) return;
  pthread_mutex_lock(&lock);
  EACH(it) {
    if (it->state == PARKED && it->condition == condition) wake(it);
  }
  pthread_mutex_unlock(&lock);
}

// Waking more threads than was asked for is allowed.
EXPORT int pthread_cond_signal(pthread_cond_t *condition) {
  notify(condition);
  return REAL_CONDITION(pthread_cond_signal)(condition);
}

EXPORT int pthread_cond_broadcast(pthread_cond_t *condition) {
  notify(condition);
  return REAL_CONDITION(pthread_cond_broadcast)(condition);
}

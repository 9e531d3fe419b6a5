// How the addon calls this library: `OS.get_environment("playproof CALL\tARGUMENT...")`. Where the
// library is missing, no such variable is set, and so the answer is "".
#include "native.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PREFIX "playproof "

static char *variable(const char *name) {
  size_t length = strlen(name);
  for (char **entry = environ; entry && *entry; entry++) {
    if (!strncmp(*entry, name, length) && (*entry)[length] == '=') return *entry + length + 1;
  }
  return NULL;
}

// Without a dummy audio driver and a fixed frame rate, the game runs by the real clock.
__attribute__((constructor)) static void load(int count, char **args) {
  int flags = 0;
  for (int place = 1; place < count; place++) {
    if (!strcmp(args[place], "--headless") || !strcmp(args[place], "Dummy")) flags |= 1;
    if (!strcmp(args[place], "--fixed-fps")) flags |= 2;
  }
  if (flags == 3 && variable("PLAYPROOF_CONNECT")) threads_follow();
  if (variable("PLAYPROOF_OFFLINE")) outside_guard("network");
}

static const char *answer(const char *call, const char *first, const char *second) {
  static char number[16];
  if (!strcmp(call, "pass")) {
    clock_pass(atoll(first));
    threads_catch_up();
  } else if (!strcmp(call, "start")) {
    if (!threads_adopt()) return NULL;
    clock_start();
  } else if (!strcmp(call, "align")) {
    clock_align(atoll(first));
  } else if (!strcmp(call, "date")) {
    clock_set_date(atoll(first));
  } else if (!strcmp(call, "guard")) {
    outside_guard(first);
  } else if (!strcmp(call, "guard files")) {
    files_guard(first, second);
  } else if (!strcmp(call, "was refused")) {
    return outside_was_refused() ? "yes" : NULL;
  } else if (!strcmp(call, "start forks")) {
    outside_forget_sockets();
    return threads_allow_fork() && forks_start(first) ? "yes" : NULL;
  } else if (!strcmp(call, "save")) {
    return threads_allow_fork() && !outside_has_sockets() ? forks_save(first) : NULL;
  } else if (!strcmp(call, "restore")) {
    forks_restore(first, second);
  } else if (!strcmp(call, "free")) {
    forks_free(first);
  } else if (!strcmp(call, "try exit")) {
    int status = threads_allow_fork() ? forks_try_exit() : 0;
    snprintf(number, sizeof number, "%d", status);
    return number;
  } else if (!strcmp(call, "exit")) {
    fflush(NULL);
    _exit(0);
  }
  return "yes";
}

EXPORT char *getenv(const char *name) {
  if (strncmp(name, PREFIX, strlen(PREFIX))) return variable(name);
  char line[8192], *rest = line;
  snprintf(line, sizeof line, "%s\t\t", name + strlen(PREFIX));
  const char *call = strsep(&rest, "\t"), *first = strsep(&rest, "\t"), *second = strsep(&rest, "\t");
  return second ? (char *)answer(call, first, second) : NULL;
}

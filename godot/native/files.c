// Sends what the game writes outside its scratch folder to an overlay inside it, where the game
// reads it back. Games save under `res://`, which all episodes share, and beside the executable.
#include "native.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch[PATH_MAX], overlay[PATH_MAX];

void files_guard(const char *scratch_folder, const char *overlay_folder) {
  snprintf(scratch, sizeof scratch, "%s/", scratch_folder);
  snprintf(overlay, sizeof overlay, "%s", overlay_folder);
}

static bool starts_with(const char *text, const char *start) {
  return !strncmp(text, start, strlen(start));
}

// Puts the path's place in the overlay into `moved`, unless it is one to leave alone.
static bool is_guarded(const char *path, char moved[PATH_MAX]) {
  char here[PATH_MAX] = "";
  if (!*overlay || !path || (*path != '/' && !getcwd(here, sizeof here))) return false;
  if (snprintf(moved, PATH_MAX, "%s%s%s%s", overlay, here, *here ? "/" : "", path) >= PATH_MAX) return false;
  const char *whole = moved + strlen(overlay);
  return !starts_with(whole, scratch) && !starts_with(whole, "/dev/") && !starts_with(whole, "/proc/");
}

static bool exists(const char *path) { return !REAL(access)(path, F_OK); }

static const char *for_reading(const char *path, char moved[PATH_MAX]) {
  return is_guarded(path, moved) && exists(moved) ? moved : path;
}

static void copy(const char *from, const char *to) {
  FILE *source = REAL(fopen64)(from, "rb"), *target = source ? REAL(fopen64)(to, "wb") : NULL;
  char bytes[1 << 14];
  for (size_t count; target && (count = fread(bytes, 1, sizeof bytes, source));) {
    fwrite(bytes, 1, count, target);
  }
  if (source) fclose(source);
  if (target) fclose(target);
}

// Makes those of its folders that really exist, so that a write fails where it really would.
static const char *for_writing(const char *path, char moved[PATH_MAX], bool keeps_content) {
  if (!is_guarded(path, moved)) return path;
  char *whole = moved + strlen(overlay);
  for (char *slash = whole; slash; slash = strchr(slash + 1, '/')) {
    *slash = 0;
    if (slash == whole || exists(whole)) REAL(mkdir)(moved, 0700);
    *slash = '/';
  }
  if (keeps_content && !exists(moved)) copy(path, moved);
  return moved;
}

EXPORT FILE *fopen64(const char *restrict path, const char *restrict mode) {
  char moved[PATH_MAX];
  bool writes = strpbrk(mode, "wa+");
  return REAL(fopen64)(writes ? for_writing(path, moved, *mode != 'w') : for_reading(path, moved), mode);
}

EXPORT FILE *fopen(const char *restrict path, const char *restrict mode) { return fopen64(path, mode); }

EXPORT int access(const char *path, int mode) {
  char moved[PATH_MAX];
  return REAL(access)(for_reading(path, moved), mode);
}

// Godot calls one of these, by the age of the glibc that it was built with.
#define REPLACE_STAT(name, status_type) \
  EXPORT int name(const char *restrict path, status_type *restrict status) { \
    char moved[PATH_MAX]; \
    return REAL(name)(for_reading(path, moved), status); \
  } \
  EXPORT int __x##name(int version, const char *path, status_type *status) { \
    (void)version; \
    return name(path, status); \
  }
#if __GLIBC_PREREQ(2, 33)
REPLACE_STAT(stat, struct stat)
REPLACE_STAT(stat64, struct stat64)
#endif

EXPORT int mkdir(const char *path, mode_t mode) {
  char moved[PATH_MAX];
  if (*overlay && exists(path)) return errno = EEXIST, -1;
  return REAL(mkdir)(for_writing(path, moved, false), mode);
}

EXPORT int rename(const char *from, const char *to) {
  char source[PATH_MAX], target[PATH_MAX];
  return REAL(rename)(for_writing(from, source, true), for_writing(to, target, false));
}

// A real file stays, and the game is told that all went well.
#define REPLACE_CHANGE(name, parameters, ...) \
  EXPORT int name parameters { \
    char moved[PATH_MAX]; \
    if (is_guarded(path, moved)) { \
      if (!exists(moved) && exists(path)) return 0; \
      path = moved; \
    } \
    return REAL(name)(__VA_ARGS__); \
  }
REPLACE_CHANGE(unlink, (const char *path), path)
REPLACE_CHANGE(remove, (const char *path), path)
REPLACE_CHANGE(rmdir, (const char *path), path)
REPLACE_CHANGE(chmod, (const char *path, mode_t mode), path, mode)

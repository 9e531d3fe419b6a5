// Snapshots of the whole process. One process plays at a time. A snapshot is a fork that waits at a
// named pipe. To be restored it forks a new player, and the old one exits.
#include "native.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// The status of a process that has left the game to another. Any other status ends the game.
#define HANDED_OVER 113
#define MOST_FILES 256
#define NOTE_SIZE 256

static char folder[PATH_MAX / 2];
// It closes when the game has ended.
static int lifeline = -1;

static _Noreturn void end_as(int status) {
  if (WIFSIGNALED(status)) {
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
  }
  _exit(WEXITSTATUS(status));
}

static bool has_handed_over(int status) {
  return WIFEXITED(status) && WEXITSTATUS(status) == HANDED_OVER;
}

static pid_t fork_game(void) {
  fflush(NULL);
  pid_t child = fork();
  if (!child) threads_forget();
  return child;
}

// Forking costs the kernel some work per ancestor for each mapping that has been written to. Most
// are libraries' data, written once as they load. Backed by a file, they count as unwritten again.
static void back_library_data(void) {
  FILE *mappings = fopen("/proc/self/maps", "r");
  int copies = memfd_create("library data", MFD_CLOEXEC);
  char *list = NULL, *rest, *line;
  size_t size = 0;
  off_t offset = 0;
  bool is_read = mappings && copies >= 0 && getdelim(&list, &size, 0, mappings) > 0;
  for (rest = list; is_read && (line = strsep(&rest, "\n"));) {
    char *start, *end, mode[5];
    size_t place;
    if (sscanf(line, "%p-%p %4s %zx", (void **)&start, (void **)&end, mode, &place) != 4) continue;
    // These may change while they are being copied.
    bool is_busy = strstr(line, "/ld-") || strstr(line, "/libc.") || strstr(line, "/libc-") ||
                   strstr(line, "/libpthread") || strstr(line, "/libplayproof");
    // The part that the loader has filled in and made read-only comes just before the writable one.
    bool is_writable = !strcmp(mode, "rw-p");
    bool is_filled_in = !strcmp(mode, "r--p") && place && rest && memmem(rest, strcspn(rest, "\n"), " rw-p ", 6);
    if (is_busy || !strchr(line, '/') || !(is_writable || is_filled_in)) continue;
    if (write(copies, start, end - start) != end - start) break;
    int access = PROT_READ | (is_writable ? PROT_WRITE : 0);
    mmap(start, end - start, access, MAP_PRIVATE | MAP_FIXED, copies, offset);
    offset += end - start;
  }
  free(list);
  if (mappings) fclose(mappings);
  close(copies);
}

// Returns in a child. This process stays to stand for the game, and adopts all the others.
bool forks_start(const char *mailboxes) {
  int ends[2], status = 0;
  snprintf(folder, sizeof folder, "%s", mailboxes);
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) || pipe2(ends, O_CLOEXEC)) return false;
  pid_t player = fork_game();
  if (player < 0) return false;
  if (!player) {
    close(ends[1]);
    lifeline = ends[0];
    back_library_data();
    return true;
  }
  while (wait(&status) < 0 ? errno == EINTR : has_handed_over(status)) {}
  close(ends[1]);
  // The snapshots end now. Their time stays on the books only if they are waited for.
  alarm(WIFEXITED(status) && !WEXITSTATUS(status) ? 0 : 5);
  while (wait(NULL) > 0) {}
  end_as(status);
}

static const char *mailbox_path(const char *name) {
  static char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return path;
}

// Forks share the offsets of open files, so each new player has to put them back.
static int read_offsets(int files[], off_t offsets[]) {
  int count = 0;
  DIR *listing = opendir("/proc/self/fd");
  for (struct dirent *entry; listing && count < MOST_FILES && (entry = readdir(listing));) {
    int file = atoi(entry->d_name);
    struct stat status;
    if (file > 2 && !fstat(file, &status) && S_ISREG(status.st_mode)) {
      files[count] = file;
      offsets[count++] = lseek(file, 0, SEEK_CUR);
    }
  }
  if (listing) closedir(listing);
  return count;
}

// Waits as a snapshot, and returns only in new players.
static void park(int mailbox, char note[NOTE_SIZE]) {
  for (;;) {
    struct pollfd waits[] = {{mailbox, POLLIN, 0}, {lifeline, POLLIN, 0}};
    if (poll(waits, 2, -1) < 0) continue;
    if (waits[1].revents || read(mailbox, note, NOTE_SIZE) != NOTE_SIZE || !*note) _exit(HANDED_OVER);
    pid_t player = fork();
    if (!player) return;
    if (player < 0) {
      perror("playproof: can't restore a snapshot");
      _exit(1);
    }
    int status;
    while (waitpid(player, &status, 0) < 0) {}
    if (!has_handed_over(status)) end_as(status);
  }
}

// Gives "saved" now, and the note of each later restore in a new process. It gives nothing if it fails.
const char *forks_save(const char *name) {
  static char note[NOTE_SIZE];
  // Snapshots that have been freed.
  while (waitpid(-1, NULL, WNOHANG) > 0) {}
  int files[MOST_FILES];
  off_t offsets[MOST_FILES];
  fflush(NULL);
  int count = read_offsets(files, offsets);
  const char *path = mailbox_path(name);
  int mailbox = mkfifo(path, 0600) ? -1 : open(path, O_RDWR | O_CLOEXEC);
  pid_t snapshot = mailbox < 0 ? -1 : fork_game();
  if (!snapshot) park(mailbox, note);
  close(mailbox);
  if (snapshot < 0) unlink(path);
  if (snapshot) return snapshot > 0 ? "saved" : NULL;
  while (count--) lseek(files[count], offsets[count], SEEK_SET);
  return note;
}

static bool send_note(const char *name, const char *text) {
  char note[NOTE_SIZE] = {0};
  snprintf(note, sizeof note, "%s", text);
  int mailbox = open(mailbox_path(name), O_WRONLY | O_NONBLOCK);
  bool is_sent = mailbox >= 0 && write(mailbox, note, sizeof note) == sizeof note;
  close(mailbox);
  return is_sent;
}

// Returns only if there is no such snapshot.
void forks_restore(const char *name, const char *note) {
  fflush(NULL);
  if (send_note(name, note)) _exit(HANDED_OVER);
}

void forks_free(const char *name) {
  send_note(name, "");
  unlink(mailbox_path(name));
}

// Lets a fork go on to exit, unheard, and gives the status with which it does. The fork gets -1.
int forks_try_exit(void) {
  int status = 0;
  pid_t child = fork_game();
  if (child) {
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {}
    return WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  }
  int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  alarm(5);
  return -1;
}

// Keeps the game from starting programs, a browser among them, and from reaching any server but
// its own. This stops accidents, not malice.
#include "native.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static bool guards_network, guards_programs, guards_browser, has_sockets, was_refused;
static bool is_own_port[1 << 16];

void outside_guard(const char *what) {
  guards_network |= !strcmp(what, "network");
  guards_programs |= !strcmp(what, "programs");
  guards_browser |= !strcmp(what, "browser");
}

// The tester's own connection is shared by all forks.
void outside_forget_sockets(void) { has_sockets = false; }

bool outside_has_sockets(void) { return has_sockets; }

bool outside_was_refused(void) { return was_refused; }

// Godot opens a link with the first of these that works.
static bool may_start(const char *command) {
  static const char *const openers[] = {"xdg-open", "gio", "gvfs-open", "kde-open", "kde-open5"};
  const char *program = command + (*command == '"');
  size_t length = strcspn(program, "\" ");
  bool is_opener = false;
  for (size_t place = 0; place < sizeof openers / sizeof *openers; place++) {
    is_opener |= strlen(openers[place]) == length && !strncmp(program, openers[place], length);
  }
  if (!(is_opener ? guards_browser : guards_programs)) return true;
  dprintf(STDERR_FILENO, "playproof: the game may not start %.*s\n", (int)length, program);
  return false;
}

EXPORT int execvp(const char *program, char *const args[]) {
  if (!may_start(program)) _exit(0);
  return REAL(execvp)(program, args);
}

EXPORT FILE *popen(const char *command, const char *mode) {
  return REAL(popen)(may_start(command) ? command : ":", mode);
}

static bool is_internet(const struct sockaddr *address) {
  return address && (address->sa_family == AF_INET || address->sa_family == AF_INET6);
}

// Both families keep it in the same place.
static uint16_t port_of(const struct sockaddr *address) {
  return ((const struct sockaddr_in *)address)->sin_port;
}

static bool is_loopback(const struct sockaddr *address) {
  if (address->sa_family == AF_INET) {
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
  }
  const struct in6_addr *host = &((const struct sockaddr_in6 *)address)->sin6_addr;
  return IN6_IS_ADDR_LOOPBACK(host) || (IN6_IS_ADDR_V4MAPPED(host) && host->s6_addr[12] == IN_LOOPBACKNET);
}

static bool may_reach(const struct sockaddr *address) {
  if (!guards_network || !is_internet(address)) return true;
  if (is_loopback(address) && is_own_port[port_of(address)]) return true;
  if (!was_refused) dprintf(STDERR_FILENO, "playproof: the game is offline\n");
  was_refused = true;
  errno = ENETUNREACH;
  return false;
}

static void note_port(int socket) {
  struct sockaddr_in6 own;
  socklen_t size = sizeof own;
  if (getsockname(socket, (struct sockaddr *)&own, &size)) return;
  is_own_port[own.sin6_port] = has_sockets = true;
}

EXPORT int connect(int socket, __CONST_SOCKADDR_ARG address, socklen_t size) {
  if (!may_reach(address.__sockaddr__)) return -1;
  has_sockets |= is_internet(address.__sockaddr__);
  return REAL(connect)(socket, address, size);
}

EXPORT ssize_t sendto(int socket, const void *bytes, size_t count, int flags,
                      __CONST_SOCKADDR_ARG address, socklen_t size) {
  if (!may_reach(address.__sockaddr__)) return count;
  ssize_t sent = REAL(sendto)(socket, bytes, count, flags, address, size);
  if (guards_network && is_internet(address.__sockaddr__)) note_port(socket);
  return sent;
}

EXPORT ssize_t sendmsg(int socket, const struct msghdr *message, int flags) {
  if (!may_reach(message->msg_name)) return -1;
  ssize_t sent = REAL(sendmsg)(socket, message, flags);
  if (guards_network && is_internet(message->msg_name)) note_port(socket);
  return sent;
}

// The game's own server listens on loopback alone.
EXPORT int bind(int socket, __CONST_SOCKADDR_ARG given, socklen_t size) {
  const struct sockaddr *address = given.__sockaddr__;
  has_sockets |= is_internet(address);
  if (!guards_network || !is_internet(address)) return REAL(bind)(socket, given, size);
  struct sockaddr_in four = {AF_INET, port_of(address), {htonl(INADDR_LOOPBACK)}, {0}};
  struct sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_port = port_of(address)};
  int is_only_six = 0;
  getsockopt(socket, IPPROTO_IPV6, IPV6_V6ONLY, &is_only_six, &(socklen_t){sizeof is_only_six});
  inet_pton(AF_INET6, is_only_six ? "::1" : "::ffff:127.0.0.1", &six.sin6_addr);
  if (!is_loopback(address)) address = address->sa_family == AF_INET ? (void *)&four : (void *)&six;
  int result = REAL(bind)(socket, address, size);
  if (!result) note_port(socket);
  return result;
}

EXPORT int getaddrinfo(const char *restrict host, const char *restrict service,
                       const struct addrinfo *restrict hints, struct addrinfo **restrict found) {
  if (!guards_network || !host || !strcmp(host, "localhost")) {
    return REAL(getaddrinfo)(host, service, hints, found);
  }
  was_refused = true;
  return EAI_AGAIN;
}

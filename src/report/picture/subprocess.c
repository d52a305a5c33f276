#include "report/picture/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* One socket is both its input and its output: unlike a pipe, it can be written without SIGPIPE. */
typedef struct {
    pid_t id; /* 0: not running */
    int socket;
} Child;

/* Whether it ended well. A host that ignores SIGCHLD leaves no status, which counts as well. */
static bool reap(Child *child)
{
    int status = 0;
    while (waitpid(child->id, &status, 0) < 0 && errno == EINTR)
        continue;
    child->id = 0;
    return status == 0;
}

static void dismiss(void *resource)
{
    Child *child = resource;
    if (child->id > 0) {
        kill(child->id, SIGKILL);
        reap(child);
    }
    if (child->socket >= 0)
        close(child->socket);
    child->socket = -1;
}

/* Returns 0 or an errno. */
static int spawn(Child *child, char *const arguments[])
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    child->socket = ends[0];
    posix_spawn_file_actions_t actions;
    int error = ENOMEM;
    if (posix_spawn_file_actions_init(&actions) == 0) {
        if (!posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO) &&
            !posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) &&
            !posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0))
            error = posix_spawnp(&child->id, arguments[0], &actions, nullptr, arguments, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    close(ends[1]);
    if (error)
        child->id = 0;
    return error;
}

static FilterStatus converse(Child *child, const char *input, double deadline, Text *output)
{
    enum { POLL_MILLISECONDS = 50 };
    for (size_t unsent = strlen(input); budget_clock() < deadline;) {
        budget_poll(arena_budget(output->arena));
        if (unsent == 0)
            shutdown(child->socket, SHUT_WR);
        struct pollfd wanted = {child->socket, unsent ? POLLIN | POLLOUT : POLLIN, 0};
        if (poll(&wanted, 1, POLL_MILLISECONDS) <= 0)
            continue;
        ssize_t sent = unsent ? send(child->socket, input, unsent, MSG_DONTWAIT | MSG_NOSIGNAL) : 0;
        if (sent > 0) {
            input += sent;
            unsent -= (size_t)sent;
        }
        char bytes[4096];
        ssize_t received = recv(child->socket, bytes, sizeof bytes, MSG_DONTWAIT);
        if (received > 0)
            text_add_bytes(output, bytes, (size_t)received);
        else if (received == 0)
            return reap(child) ? FILTER_DONE : FILTER_FAILED;
        else if (errno != EAGAIN && errno != EINTR)
            return FILTER_FAILED;
    }
    return FILTER_TOO_SLOW;
}

FilterStatus subprocess_filter(char *const arguments[], const char *input, double seconds,
                               Text *output)
{
    Child *child = ARENA_NEW(output->arena, Child);
    child->socket = -1;
    arena_defer(output->arena, dismiss, child);
    int error = spawn(child, arguments);
    FilterStatus status = error == ENOENT ? FILTER_MISSING
                          : error ? FILTER_FAILED
                                  : converse(child, input, budget_clock() + seconds, output);
    dismiss(child);
    return status;
}

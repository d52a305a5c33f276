/* Output files, which are replaced whole or not at all. */
#include "api/job.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    troth_job *job;
    const char *path;
    const char *text;
} Output;

static bool is_same_file(const struct stat *left, const struct stat *right)
{
    return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

static bool is_input(const troth_job *job, const struct stat *target)
{
    const StringList *inputs = &job->diagnostics.files_read;
    struct stat input;
    for (size_t i = 0; i < inputs->count && S_ISREG(target->st_mode); i++)
        if (stat(inputs->items[i], &input) == 0 && is_same_file(&input, target))
            return true;
    return false;
}

/* A device, a pipe, or the file behind /dev/stdout can be written to but not replaced. */
static bool is_stream(const struct stat *target)
{
    struct stat standard;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &standard) == 0 && is_same_file(&standard, target))
            return true;
    return !S_ISREG(target->st_mode);
}

/* This and the next return 0 or an errno. */
static int write_and_close(int file, const char *text, bool must_reach_disk)
{
    if (file < 0)
        return errno;
    int error = 0;
    for (size_t left = strlen(text); left > 0 && !error;) {
        ssize_t written = write(file, text, left);
        if (written < 0 && errno != EINTR)
            error = errno;
        text += written > 0 ? written : 0;
        left -= written > 0 ? (size_t)written : 0;
    }
    if (!error && must_reach_disk && fsync(file) != 0 && errno != EINVAL)
        error = errno;
    return close(file) != 0 && !error ? errno : error;
}

/* `old` is the file that is there, or nullptr. A link keeps leading to it. */
static int replace(const char *path, const struct stat *old, const char *text)
{
    enum { MOST_DRAFTS = 1000 };
    char resolved[PATH_MAX];
    char draft[PATH_MAX + 64];
    if (old && (!realpath(path, resolved) || access(path, W_OK) != 0))
        return errno;
    path = old ? resolved : path;
    int folder_length = strrchr(path, '/') ? (int)(strrchr(path, '/') + 1 - path) : 0;
    int file = -1;
    errno = EEXIST;
    for (int i = 0; file < 0 && errno == EEXIST && i < MOST_DRAFTS; i++) {
        snprintf(draft, sizeof draft, "%.*s.troth-%ld-%d", folder_length, path, (long)getpid(), i);
        file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (file < 0)
        return errno;
    if (old)
        fchmod(file, old->st_mode & 0777);
    int error = write_and_close(file, text, true);
    if (!error && rename(draft, path) != 0)
        error = errno;
    if (error)
        unlink(draft);
    return error;
}

static void write_output(void *context)
{
    const Output *output = context;
    Diagnostics *diagnostics = &output->job->diagnostics;
    const char *path = output->path;
    struct stat target;
    bool exists = stat(path, &target) == 0;
    if (exists && is_input(output->job, &target))
        diagnostics_fail(diagnostics, (Position){}, "name another file",
                         "%s is an input, and will not be overwritten", path);
    int error =
        exists && is_stream(&target)
            ? write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), output->text, false)
            : replace(path, exists ? &target : nullptr, output->text);
    if (!error)
        return;
    char reason[128] = "";
    strerror_r(error, reason, sizeof reason);
    diagnostics_fail(diagnostics, (Position){},
                     "check that the folder exists, can be written to and has room",
                     "cannot write %s: %s", path, reason);
}

troth_status troth_write_file(troth_job *job, const char *path, const char *text)
{
    Stop stop = budget_try(&job->budget, write_output, &(Output){job, path, text});
    job->report.lost_output |= stop == STOP_BAD_INPUT;
    return status_of(stop);
}

#include "oracle/peer.h"

#include "support/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become_mcmas(const char *path, int output)
{
    const char *program = getenv("MCMAS");
    if (program && dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0)
        execlp(program, program, "-atlk", "1", path, (char *)NULL);
    _exit(EXIT_FAILURE);
}

const char *mcmas_output(Arena *arena, const char *model)
{
    const char *folder = getenv("TMPDIR");
    char *path = string_format(arena, "%s/troth-case-XXXXXX", folder ? folder : "/tmp");
    int file = mkstemp(path);
    assert_true(file >= 0);
    assert_int_equal(write(file, model, strlen(model)), strlen(model));
    close(file);

    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0)
        become_mcmas(path, ends[1]);
    close(ends[1]);
    Text output = {.arena = arena};
    char bytes[BUFSIZ];
    for (ssize_t length; (length = read(ends[0], bytes, sizeof bytes)) > 0;)
        text_add_bytes(&output, bytes, (size_t)length);
    close(ends[0]);
    waitpid(child, NULL, 0);
    unlink(path);
    return text_string(&output);
}

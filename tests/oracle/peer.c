#include "oracle/peer.h"

#include "support/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

[[noreturn]] static void become(Arena *arena, const char *const *command, const char *path,
                                int output)
{
    LIST(char *) arguments = {};
    for (; *command; command++)
        LIST_PUSH(arena, &arguments, string_copy(arena, *command));
    LIST_PUSH(arena, &arguments, string_copy(arena, path));
    LIST_PUSH(arena, &arguments, nullptr);
    if (dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0)
        execvp(arguments.items[0], arguments.items);
    _exit(EXIT_FAILURE);
}

static const char *output_for(Arena *arena, const char *const *command, const char *model)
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
        become(arena, command, path, ends[1]);
    close(ends[1]);
    Text output = {.arena = arena};
    char bytes[BUFSIZ];
    for (ssize_t length; (length = read(ends[0], bytes, sizeof bytes)) > 0;)
        text_add_bytes(&output, bytes, (size_t)length);
    close(ends[0]);
    waitpid(child, nullptr, 0);
    unlink(path);
    return text_string(&output);
}

PeerAnswer peer_check(Arena *arena, const char *const *command, const char *model)
{
    PeerAnswer answer = {.output = output_for(arena, command, model)};
    for (const char *at = answer.output; (at = strstr(at, ", is ")); at++)
        LIST_PUSH(arena, &answer.verdicts, string_starts_with(at, ", is TRUE in the model"));
    return answer;
}

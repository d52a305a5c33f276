/* Usage: measure SECONDS OUTPUT COMMAND...
 * Runs a command with its standard output in a file and a limit on its CPU time, and prints the CPU
 * seconds and the peak megabytes of the whole process. A quick command is run several times, and
 * the least time counts. A command that passes the limit gets "-" for its time. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_RUNS = 20, CANNOT_RUN = 127 };

typedef struct {
    double seconds;
    double megabytes;
    bool timed_out;
} Measurement;

[[noreturn]] static void become(char **command, const char *output, rlim_t seconds)
{
    int file = open(output, O_WRONLY | O_CREAT | O_TRUNC, 0644);
    int nowhere = open("/dev/null", O_RDWR);
    if (file >= 0 && nowhere >= 0 && dup2(file, STDOUT_FILENO) >= 0 &&
        dup2(nowhere, STDIN_FILENO) >= 0 && dup2(nowhere, STDERR_FILENO) >= 0 &&
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0 &&
        setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1}) == 0)
        execvp(command[0], command);
    _exit(CANNOT_RUN);
}

static double seconds_in(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static Measurement measure(char **command, const char *output, rlim_t limit)
{
    pid_t child = fork();
    if (child == 0)
        become(command, output, limit);
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 ||
        (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_RUN)) {
        fprintf(stderr, "cannot run %s\n", command[0]);
        exit(EXIT_FAILURE);
    }
    bool timed_out =
        WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGKILL);
    return (Measurement){seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime),
                         (double)usage.ru_maxrss / 1024, timed_out};
}

int main(int count, char **arguments)
{
    const double enough_seconds = 0.3;
    if (count < 4)
        return EXIT_FAILURE;
    rlim_t limit = strtoul(arguments[1], nullptr, 10);
    Measurement best = measure(arguments + 3, arguments[2], limit);
    double spent = best.seconds;
    for (int run = 1; run < MOST_RUNS && spent < enough_seconds; run++) {
        Measurement next = measure(arguments + 3, arguments[2], limit);
        spent += next.seconds;
        best = next.seconds < best.seconds ? next : best;
    }
    if (best.timed_out)
        printf("- %.0f\n", best.megabytes);
    else
        printf("%.4f %.0f\n", best.seconds, best.megabytes);
    return EXIT_SUCCESS;
}

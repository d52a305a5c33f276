#include "api/machine.h"

#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LONGEST_FILE = 2048 };

static size_t lesser(size_t left, size_t right)
{
    return left < right ? left : right;
}

/* The text after the first `label` in a small file, or nullptr. */
static char *read_after(const char *path, const char *label, char text[LONGEST_FILE])
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return nullptr;
    ssize_t length = read(file, text, LONGEST_FILE - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    char *found = strstr(text, label);
    return found ? found + strlen(label) : nullptr;
}

/* The number after a label, in bytes; SIZE_MAX if there is none. */
static size_t read_bytes(const char *path, const char *label, size_t unit)
{
    char text[LONGEST_FILE];
    char *digits = read_after(path, label, text);
    char *end = nullptr;
    unsigned long long number = digits ? strtoull(digits, &end, 10) : 0;
    return end == digits || number > SIZE_MAX / unit ? SIZE_MAX : (size_t)number * unit;
}

/* A group is bound by the limits of all the groups above it. */
static size_t group_limit(const char *label, const char *mount, const char *file)
{
    char text[LONGEST_FILE];
    char *group = read_after("/proc/self/cgroup", label, text);
    size_t limit = SIZE_MAX;
    for (char *end = group ? group + strcspn(group, "\n") : nullptr; end;
         end = strrchr(group, '/')) {
        char path[PATH_MAX];
        *end = '\0';
        snprintf(path, sizeof path, "%s%s/%s", mount, group, file);
        limit = lesser(limit, read_bytes(path, "", 1));
    }
    return limit;
}

static size_t resource_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) != 0 || limit.rlim_cur >= SIZE_MAX ? SIZE_MAX
                                                                          : (size_t)limit.rlim_cur;
}

size_t machine_address_space(void)
{
    return lesser(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA));
}

size_t machine_free_address_space(void)
{
    size_t space = machine_address_space();
    if (space == SIZE_MAX)
        return space;
    size_t mapped = read_bytes("/proc/self/statm", "", (size_t)sysconf(_SC_PAGESIZE));
    size_t data = resource_limit(RLIMIT_DATA);
    size_t whole = resource_limit(RLIMIT_AS);
    return lesser(data, mapped < whole ? whole - mapped : whole / 2);
}

size_t machine_memory(void)
{
    size_t available = read_bytes("/proc/meminfo", "MemAvailable:", 1024);
    if (available == SIZE_MAX)
        available = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return lesser(available, lesser(group_limit("0::", "/sys/fs/cgroup", "memory.max"),
                                    group_limit(":memory:", "/sys/fs/cgroup/memory",
                                                "memory.limit_in_bytes")));
}

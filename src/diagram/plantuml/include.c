#include "diagram/plantuml/include.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Span path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return span_of(slash ? slash + 1 : path);
}

/* With its closing slash, or empty. */
static char *folder_of(Arena *arena, const char *path)
{
    return span_copy(arena, (Span){path, path_file_name(path).start});
}

/* nullptr if there is no such file. */
static char *real_path(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(*path ? path : ".", resolved) ? string_copy(arena, resolved) : nullptr;
}

static const char *project_of(Arena *arena, const char *folder)
{
    char *outer = string_copy(arena, folder);
    for (char *end = outer + strlen(outer); end > outer; end = strrchr(outer, '/')) {
        *end = '\0';
        if (access(string_format(arena, "%s/.git", outer), F_OK) == 0)
            return outer;
    }
    return folder;
}

static void find_roots(Includer *includer)
{
    Arena *arena = includer->scratch;
    const char *folder = real_path(arena, folder_of(arena, includer->model->path));
    if (folder)
        LIST_PUSH(arena, &includer->roots, project_of(arena, folder));
    for (size_t i = 0; i < includer->options->include_folders.count; i++) {
        folder = real_path(arena, includer->options->include_folders.items[i]);
        if (folder)
            LIST_PUSH(arena, &includer->roots, folder);
    }
}

/* Git's own folder is no part of the project: it can hold credentials, and errors quote lines. */
static bool is_allowed(Includer *includer, const char *real)
{
    if (includer->roots.count == 0)
        find_roots(includer);
    for (size_t i = 0; i < includer->roots.count; i++) {
        const char *root = includer->roots.items[i];
        size_t length = string_equal(root, "/") ? 0 : strlen(root);
        if (strncmp(real, root, length) == 0 && real[length] == '/' &&
            !strstr(real + length, "/.git/"))
            return true;
    }
    return false;
}

static bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* The path under which the file is found, or nullptr. Diagrams from Windows have backslashes. */
static const char *locate(Includer *includer, const char *written, Position from)
{
    Arena *arena = includer->scratch;
    char *path = string_copy(arena, written);
    for (char *at = path; (at = strchr(at, '\\')) != nullptr;)
        *at = '/';
    const char *found =
        *path == '/' ? path
                     : string_format(arena, "%s%s", folder_of(arena, from.source->path), path);
    StringList folders = includer->options->include_folders;
    for (size_t i = 0; i < folders.count && !is_regular_file(found); i++)
        found = string_format(arena, "%s/%s", folders.items[i], path);
    return is_regular_file(found) ? found : nullptr;
}

bool include_exists(Includer *includer, const char *path, Position from)
{
    const char *found = locate(includer, path, from);
    const char *real = found ? real_path(includer->scratch, found) : nullptr;
    return real && is_allowed(includer, real);
}

const Source *include_load(Includer *includer, const char *path, Position from)
{
    const char *found = locate(includer, path, from);
    const char *real = found ? real_path(includer->scratch, found) : nullptr;
    if (!real)
        diagnostics_fail(includer->diagnostics, from, "give its path from this file's folder",
                         "there is no file %s to include", path);
    if (!is_allowed(includer, real))
        diagnostics_fail(includer->diagnostics, from,
                         "move it into the project, or allow its folder with --allow-include",
                         "%s is outside this model's project, so it is not read", path);
    if (map_get(&includer->loaded, real) == NONE) {
        const Source *source = source_load(includer->arena, includer->diagnostics, found, from);
        source_require_utf8(source, includer->diagnostics);
        map_put(includer->scratch, &includer->loaded, real, includer->sources.count);
        LIST_PUSH(includer->scratch, &includer->sources, source);
    }
    return includer->sources.items[map_get(&includer->loaded, real)];
}

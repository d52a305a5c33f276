#include "base/source.h"

#include "base/diagnostics.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

static void close_file(void *file)
{
    fclose(file);
}

static bool starts_with_bytes(const Source *source, const char *mark)
{
    return source->byte_count >= strlen(mark) && memcmp(source->bytes, mark, strlen(mark)) == 0;
}

static char *decode_utf16(Arena *arena, Diagnostics *diagnostics, Source *source)
{
    size_t room = 2 * source->byte_count;
    char *text = arena_alloc(arena, room + 1, 1);
    char *input = (char *)source->bytes;
    char *output = text;
    size_t unread = source->byte_count;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        budget_stop(arena_budget(arena), STOP_MEMORY);
    iconv(converter, &input, &unread, &output, &room);
    iconv_close(converter);
    if (unread)
        diagnostics_fail(diagnostics, (Position){source, 1, 1}, "save the file as UTF-8",
                         "the file is marked as UTF-16 but is not valid UTF-16");
    source->length = (size_t)(output - text);
    return text;
}

static void decode(Arena *arena, Diagnostics *diagnostics, Source *source)
{
    char *text;
    if (starts_with_bytes(source, "\xff\xfe") || starts_with_bytes(source, "\xfe\xff")) {
        text = decode_utf16(arena, diagnostics, source);
    } else {
        size_t mark = starts_with_bytes(source, "\xef\xbb\xbf") ? 3 : 0;
        source->length = source->byte_count - mark;
        text = string_slice(arena, source->bytes + mark, source->length);
    }
    size_t length = 0;
    LIST_PUSH(arena, &source->line_starts, 0);
    for (size_t i = 0; i < source->length; i++) {
        if (text[i] == '\r' && text[i + 1] == '\n')
            continue;
        text[length++] = (char)(text[i] == '\r' ? '\n' : text[i]);
        if (text[length - 1] == '\n')
            LIST_PUSH(arena, &source->line_starts, length);
    }
    text[length] = '\0';
    source->text = text;
    source->length = length;
}

const Source *source_from_bytes(Arena *arena, Diagnostics *diagnostics, const char *path,
                                const char *bytes, size_t byte_count)
{
    Source *source = ARENA_NEW(arena, Source);
    source->path = string_copy(arena, path);
    if (byte_count > SOURCE_MAX_BYTES)
        diagnostics_fail(diagnostics, (Position){.source = source}, "split the model",
                         "the file is larger than the limit of %d MiB", SOURCE_MAX_BYTES >> 20);
    source->bytes = string_slice(arena, bytes, byte_count);
    source->byte_count = byte_count;
    decode(arena, diagnostics, source);
    return source;
}

const Source *source_load(Arena *arena, Diagnostics *diagnostics, const char *path,
                          Position wanted_at)
{
    Arena *scratch = arena_new(arena);
    Text content = {.arena = scratch};
    FILE *file = fopen(path, "rbe");
    int error = file ? 0 : errno;
    if (file) {
        arena_defer(scratch, close_file, file);
        char chunk[1 << 14];
        while (!feof(file) && !error && content.length <= SOURCE_MAX_BYTES) {
            size_t length = fread(chunk, 1, sizeof chunk, file);
            error = ferror(file) ? errno : 0;
            text_add_bytes(&content, chunk, length);
        }
    }
    if (error) {
        char reason[128] = "";
        strerror_r(error, reason, sizeof reason);
        diagnostics_fail(diagnostics, wanted_at, "check the path", "cannot read %s: %s", path,
                         reason);
    }
    const Source *source =
        source_from_bytes(arena, diagnostics, path, text_string(&content), content.length);
    arena_free(scratch);
    LIST_PUSH(diagnostics->arena, &diagnostics->files_read, string_copy(diagnostics->arena, path));
    return source;
}

void source_require_utf8(const Source *source, Diagnostics *diagnostics)
{
    size_t valid = utf8_valid_prefix(source->text, source->length);
    if (valid < source->length)
        diagnostics_fail(diagnostics, source_position(source, valid), "save the file as UTF-8",
                         "byte 0x%02x is not UTF-8 text", (unsigned char)source->text[valid]);
}

const char *source_name(Arena *arena, const Source *source)
{
    const char *slash = strrchr(source->path, '/');
    const char *name = slash ? slash + 1 : source->path;
    const char *dot = strrchr(name, '.');
    return string_slice(arena, name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
}

Position source_position(const Source *source, size_t offset)
{
    size_t low = 0;
    size_t high = source->line_starts.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (source->line_starts.items[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    size_t start = source->line_starts.items[low];
    size_t column = 1 + utf8_count(source->text + start, offset - start);
    return (Position){source, (uint32_t)low + 1, (uint32_t)column};
}

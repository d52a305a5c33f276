/* `troth export`. */
#include "console.h"

#include <stdlib.h>
#include <strings.h>

static const char *const format_names[] = {
    [TROTH_EXPORT_ISPL] = "ispl", [TROTH_EXPORT_DOT] = "dot", [TROTH_EXPORT_SVG] = "svg"};
enum { FORMAT_COUNT = sizeof format_names / sizeof *format_names };

int run_export(Console *console)
{
    const char *name = arguments_value(console->arguments, OPTION_TO);
    int format = 0;
    while (name && format < FORMAT_COUNT && strcasecmp(name, format_names[format]) != 0)
        format++;
    if (!name || format == FORMAT_COUNT)
        return usage_error("`troth export` needs --to with one of: %s", options[OPTION_TO].help);
    troth_model *model = console_load_one(console);
    const char *text;
    if (!model || !console_expect(console, troth_export(model, (troth_export_format)format, &text)))
        return EXIT_SUCCESS;
    const char *path = arguments_value(console->arguments, OPTION_OUTPUT);
    if (path)
        console_write_file(console, path, text);
    else
        console_print(console, text);
    return EXIT_SUCCESS;
}
